/* The simulation's module: its parameters, and its references as state. For each asset that it holds, in
 * order of handle, the store has the key under the type's name, then the count, and then any pins. */
#include "asset.h"

/* A service apart from the table, since even an empty store changes a game's hash. */
typedef struct keel_asset_store {
    keel_asset_table *table;
} keel_asset_store;
KEEL_SERVICE(keel_asset_store);

static keel_assets *simulation_of(const keel_game *game)
{
    const keel_asset_store *store = keel_service(game, keel_asset_store);
    return store && store->table ? &store->table->simulation : NULL;
}

const keel_assets *keel_game_assets_read(const keel_game *game)
{
    return simulation_of(game);
}

keel_assets *keel_game_assets(keel_game *game)
{
    if (!keel_game_check_exclusive(game, "use the simulation's assets"))
        return NULL;
    keel_assets *assets = simulation_of(game);
    if (assets)
        return assets;
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND,
                      "cannot use the simulation's assets: add keel_asset_module to the builder");
    return NULL;
}

static bool bind_simulation(keel_binding *binding, const keel_parameter *parameter, void *store,
                            void **argument)
{
    keel_call *call = keel_binding_call(binding);
    if (keel_call_renders(call))
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "`%s` is the simulation's; RENDER uses `view_assets`", parameter->kind);
    keel_assets *assets = keel_binding_allocate(binding, sizeof *assets, WORD_ALIGNMENT);
    if (!assets)
        return false;
    *assets = (keel_assets){.table = ((keel_asset_store *)store)->table, .call = call};
    *argument = assets;
    bool writes = strcmp(parameter->kind, "assets") == 0;
    return keel_binding_access(binding, writes ? KEEL_ACCESS_WRITE : KEEL_ACCESS_READ, "assets", NULL);
}

static void write_references(const void *store, keel_section *section)
{
    ARRAY_EACH(slot, ((const keel_asset_store *)store)->table->slots) {
        asset_entry *entry = slot->entry;
        if (!entry->simulation)
            continue;
        keel_write_record(section, entry->type_name, char, &entry->key[0], strlen(entry->key));
        keel_write_record(section, "references", uint64_t, &entry->simulation, 1);
        if (entry->pins)
            keel_write_record(section, "pins", uint32_t, &entry->pins, 1);
    }
}

static bool read_reference(keel_asset_table *table, const keel_record *key, keel_section *section,
                           asset_entry **read)
{
    if (keel_type_key(key->type) != keel_type_key(KEEL_TYPE(char)) || !key->count ||
        memchr(key->values, 0, key->count))
        return keel_section_fail(section, KEEL_ERROR_TYPE, "its record %s is not an asset's key", key->label);
    asset_name name = {key->label, key->values, key->count};
    int shown = key->count < MESSAGE_CAPACITY ? (int)key->count : MESSAGE_CAPACITY;
    const uint64_t *count = keel_read_record(section, "references", uint64_t, NULL);
    if (!count)
        return false;

    asset_entry *entry = kg_asset_find(table, kg_asset_handle(name));
    if (entry && !kg_asset_is_named(entry, name))
        return keel_section_fail(section, KEEL_ERROR_DUPLICATE,
                                 "%s \"%.*s\" has the same handle as " ENTRY_FORMAT "; rename one", name.type,
                                 shown, name.key, ENTRY_PARTS(entry));
    if (!*count || *count > INT64_MAX || (entry && entry->simulation))
        return keel_section_fail(section, KEEL_ERROR_ARGUMENT,
                                 "%s \"%.*s\" is listed twice, or with an impossible count", name.type, shown,
                                 name.key);
    entry = entry ? entry : kg_asset_create(table, name);
    if (!entry)
        return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory for %s \"%.*s\"", name.type,
                                 shown, name.key);
    entry->simulation = *count;
    kg_asset_enqueue(table, UNSETTLED, entry);
    *read = entry;
    return true;
}

static bool is_pins(const keel_record *record)
{
    return strcmp(record->label, "pins") == 0 && record->count == 1 &&
           keel_type_key(record->type) == keel_type_key(KEEL_TYPE(uint32_t));
}

/* Nothing is loaded or freed here, so reading back the former counts undoes it, and cannot fail. */
static bool read_references(void *store, keel_section *section)
{
    keel_asset_table *table = ((keel_asset_store *)store)->table;
    ARRAY_EACH(slot, table->slots) {
        if (slot->entry->simulation)
            kg_asset_enqueue(table, UNSETTLED, slot->entry);
        slot->entry->simulation = 0;
        slot->entry->pins = 0;
    }
    asset_entry *latest = NULL;
    for (keel_record record; keel_section_next(section, &record);) {
        if (latest && is_pins(&record))
            latest->pins = *(const uint32_t *)record.values;
        else if (!read_reference(table, &record, section, &latest))
            return false;
    }
    return true;
}

KEEL_SERVICE_INIT(keel_asset_store_init, keel_asset_store, store, (service_write, keel_asset_table, table))
{
    store->table = table;
    return true;
}

static void install(keel_builder *builder)
{
    static const keel_parameter_kind writing_kind = {.name = "assets",
                                                     .service = KEEL_TYPE(keel_asset_store),
                                                     .injectable = true,
                                                     .bind = bind_simulation};
    static const keel_parameter_kind reading_kind = {.name = "assets_read",
                                                     .service = KEEL_TYPE(keel_asset_store),
                                                     .per_lane = true,
                                                     .injectable = true,
                                                     .bind = bind_simulation};

    keel_add_module(builder, keel_view_asset_module);
    keel_add_service(builder, keel_asset_store, .size = sizeof(keel_asset_store),
                     .init = KEEL_FUNCTION(keel_asset_store_init),
                     .store = {.write = write_references, .read = read_references});
    keel_builder_add_parameter_kind(builder, &writing_kind);
    keel_builder_add_parameter_kind(builder, &reading_kind);
}

const keel_module keel_asset_module = {.name = "keel.asset", .install = install};
