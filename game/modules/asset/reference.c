/* Holding assets and reading them, for either side. */
#include "asset.h"

#include <inttypes.h>

asset_entry *kg_asset_obtain(const keel_assets *assets, const keel_type *type, const char *key)
{
    keel_asset_table *table = assets->table;
    if (!keel_type_key(type) || !key || !*key) {
        kg_assets_fail(assets, KEEL_ERROR_ARGUMENT,
                       "cannot acquire an asset: it needs a well-formed type, and a key that is not empty");
        return NULL;
    }
    if (assets->view && !kg_asset_loader(table, type->name)) {
        kg_assets_fail(assets, KEEL_ERROR_NOT_FOUND,
                       "cannot acquire " ENTRY_FORMAT
                       ": its type has no loader; add one with keel_add_loader",
                       type->name, key);
        return NULL;
    }
    if (table->depth >= KEEL_MAX_ASSET_DEPTH) {
        kg_assets_fail(assets, KEEL_ERROR_LIMIT,
                       "cannot acquire " ENTRY_FORMAT ": %d loaders are running inside one another already",
                       type->name, key, KEEL_MAX_ASSET_DEPTH);
        return NULL;
    }

    asset_name name = {type->name, key, strlen(key)};
    asset_entry *entry = kg_asset_find(table, kg_asset_handle(name));
    if (entry && !kg_asset_is_named(entry, name)) {
        kg_assets_fail(assets, KEEL_ERROR_DUPLICATE,
                       "cannot acquire " ENTRY_FORMAT ": " ENTRY_FORMAT " has the same handle; rename one",
                       type->name, key, ENTRY_PARTS(entry));
        return NULL;
    }
    entry = entry ? entry : kg_asset_create(table, name);
    if (!entry) {
        table->starved = true;
        kg_assets_fail(assets, KEEL_ERROR_MEMORY, "out of memory acquiring " ENTRY_FORMAT, type->name, key);
    }
    return entry;
}

static uint64_t *count_of(const keel_assets *assets, asset_entry *entry)
{
    return assets->view ? &entry->view : &entry->simulation;
}

static void count_changed(const keel_assets *assets, asset_entry *entry)
{
    keel_asset_table *table = assets->table;
    if (!assets->view) {
        kg_asset_enqueue(table, UNSETTLED, entry);
        if (keel_game_turn(table->game) != KEEL_TURN_SYSTEMS)
            kg_assets_settle(table);
    } else if (is_held(entry)) {
        kg_asset_load(table, entry);
    } else {
        kg_asset_enqueue(table, RELEASED, entry);
    }
}

keel_asset keel_asset_acquire(keel_assets *assets, const keel_type *type, const char *key)
{
    asset_entry *entry =
        kg_assets_may_add(assets, "acquire an asset") ? kg_asset_obtain(assets, type, key) : NULL;
    if (!entry)
        return 0;
    ++*count_of(assets, entry);
    count_changed(assets, entry);
    return entry->handle;
}

static bool refuse_unheld(const keel_assets *assets, keel_asset asset, const char *verb)
{
    const asset_entry *entry = kg_asset_find(assets->table, asset);
    if (!entry)
        return kg_assets_fail(assets, KEEL_ERROR_NOT_FOUND,
                              "cannot %s the asset %016" PRIx64 ": nothing holds it; acquire it by its key",
                              verb, asset);
    bool other_side = assets->view ? entry->simulation : entry->view;
    return kg_assets_fail(assets, KEEL_ERROR_NOT_FOUND,
                          "cannot %s " ENTRY_FORMAT ": the %s holds no reference to it%s", verb,
                          ENTRY_PARTS(entry), assets->view ? "view" : "simulation",
                          other_side ? "; those of the other side do not count" : "");
}

bool keel_asset_retain(keel_assets *assets, keel_asset asset)
{
    if (!kg_assets_may_add(assets, "retain an asset"))
        return false;
    asset_entry *entry = kg_asset_find(assets->table, asset);
    if (!entry || !(assets->view || entry->simulation || entry->admitted))
        return !asset || refuse_unheld(assets, asset, "retain");
    ++*count_of(assets, entry);
    count_changed(assets, entry);
    return true;
}

bool keel_asset_release(keel_assets *assets, keel_asset asset)
{
    if (!kg_assets_may_change(assets, "release an asset"))
        return false;
    asset_entry *entry = kg_asset_find(assets->table, asset);
    if (!entry || !*count_of(assets, entry))
        return !asset || refuse_unheld(assets, asset, "release");
    if (!assets->view && entry->pins && entry->simulation == 1)
        return kg_assets_fail(assets, KEEL_ERROR_ACCESS,
                              "cannot release " ENTRY_FORMAT
                              ": it is only pinned, as by a scene; use keel_assets_unpin",
                              ENTRY_PARTS(entry));
    --*count_of(assets, entry);
    count_changed(assets, entry);
    return true;
}

static bool is_simulation(const keel_assets *assets, const char *doing)
{
    return !assets->view || kg_assets_fail(assets, KEEL_ERROR_ACCESS,
                                           "cannot %s for the view; use `assets` or keel_game_assets", doing);
}

bool keel_asset_pin(keel_assets *assets, keel_asset asset, uint32_t groups)
{
    if (!kg_assets_may_add(assets, "pin an asset") || !is_simulation(assets, "pin an asset"))
        return false;
    asset_entry *entry = kg_asset_find(assets->table, asset);
    if (!entry || !(entry->simulation || entry->admitted))
        return !asset || refuse_unheld(assets, asset, "pin");
    entry->simulation += !entry->pins;
    entry->pins |= groups ? groups : 1;
    count_changed(assets, entry);
    return true;
}

/* Settling may run loaders, which may add slots, so it waits for the end. */
bool keel_assets_unpin(keel_assets *assets, uint32_t groups)
{
    if (!kg_assets_may_change(assets, "unpin assets") || !is_simulation(assets, "unpin assets"))
        return false;
    asset_entry *last = NULL;
    ARRAY_EACH(slot, assets->table->slots) {
        uint32_t before = slot->entry->pins;
        slot->entry->pins &= ~(groups ? groups : 1);
        if (before && !slot->entry->pins) {
            last = slot->entry;
            last->simulation--;
            kg_asset_enqueue(assets->table, UNSETTLED, last);
        }
    }
    if (last)
        count_changed(assets, last);
    return true;
}

static asset_entry *find_visible(const keel_assets *assets, keel_asset asset, const char *doing)
{
    asset_entry *entry = kg_assets_may_read(assets, doing) ? kg_asset_find(assets->table, asset) : NULL;
    return entry && (assets->view || entry->reach || entry->simulation) ? entry : NULL;
}

const void *keel_asset_data_of(const keel_assets *assets, const keel_type *type, keel_asset asset)
{
    const asset_entry *entry = find_visible(assets, asset, "read an asset");
    if (!entry || !kg_asset_has_type(assets, entry, type, "read"))
        return NULL;
    if (!assets->view && !entry->reach) {
        kg_assets_fail(assets, KEEL_ERROR_LIFECYCLE,
                       "cannot read " ENTRY_FORMAT " until the next tick; to read it at once, acquire it in "
                       "an exclusive system",
                       ENTRY_PARTS(entry));
        return NULL;
    }
    if (!assets->view && entry->state == KEEL_ASSET_LOADING)
        kg_assets_fail(assets, KEEL_ERROR_LIFECYCLE,
                       "the simulation read " ENTRY_FORMAT " before it had arrived, and so depends on "
                       "timing; stall the ticks while keel_assets_loading is not 0",
                       ENTRY_PARTS(entry));
    return entry->data;
}

const char *keel_asset_key(const keel_assets *assets, keel_asset asset)
{
    const asset_entry *entry = find_visible(assets, asset, "get an asset's key");
    return entry ? entry->key : NULL;
}

const char *keel_asset_type_name(const keel_assets *assets, keel_asset asset)
{
    const asset_entry *entry = find_visible(assets, asset, "get an asset's type");
    return entry ? entry->type_name : NULL;
}

uint64_t keel_asset_references(const keel_assets *assets, keel_asset asset)
{
    asset_entry *entry = find_visible(assets, asset, "count an asset's references");
    return entry ? *count_of(assets, entry) : 0;
}

keel_asset_status keel_asset_status_of(const keel_assets *assets, keel_asset asset)
{
    const asset_entry *entry =
        kg_assets_is_view(assets, "get an asset's status") ? kg_asset_find(assets->table, asset) : NULL;
    return entry ? entry->state : KEEL_ASSET_ABSENT;
}

uint64_t keel_asset_version(const keel_assets *assets, keel_asset asset)
{
    const asset_entry *entry =
        kg_assets_is_view(assets, "get an asset's version") ? kg_asset_find(assets->table, asset) : NULL;
    return entry ? entry->version : 0;
}

size_t keel_assets_loading(const keel_assets *assets)
{
    if (!kg_assets_is_view(assets, "count the assets that are loading"))
        return 0;
    size_t count = 0;
    ARRAY_EACH(slot, assets->table->slots)
        count += slot->entry->state == KEEL_ASSET_LOADING && is_held(slot->entry);
    return count;
}
