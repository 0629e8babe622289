/* The game's state outside its world, as sections: the tick and the disabled systems, each state and local,
 * and each store. Nothing that RENDER owns is among them. */
#include "service.h"
#include "system.h"

static void write_core(const void *owner, keel_section *section)
{
    const keel_game *game = owner;
    keel_write_record(section, "tick", uint64_t, &game->tick, 1);
    ARRAY_EACH(system, game->systems)
        if (!(*system)->enabled && !(*system)->body.renders)
            keel_write_record(section, "disabled", char, (*system)->desc.name, strlen((*system)->desc.name));
}

static system_entry *find_system(const keel_game *game, const keel_record *name)
{
    ARRAY_EACH(system, game->systems)
        if (strlen((*system)->desc.name) == name->count &&
            memcmp((*system)->desc.name, name->values, name->count) == 0)
            return (*system)->body.renders ? NULL : *system;
    return NULL;
}

static void set_enabled(keel_game *game, system_entry *system, bool enabled)
{
    if (system->enabled != enabled && !system->body.renders)
        system->enabled = keel_scheduler_enable(game->scheduler, system->desc.name, enabled) == enabled;
}

static bool read_core(void *owner, keel_section *section)
{
    keel_game *game = owner;
    const uint64_t *tick = keel_read_record(section, "tick", uint64_t, NULL);
    if (!tick)
        return false;
    game->tick = *tick;

    ARRAY_EACH(system, game->systems)
        set_enabled(game, *system, true);
    for (keel_record name; keel_section_next(section, &name);) {
        if (name.type->kind != KEEL_KIND_TEXT)
            return keel_section_fail(section, KEEL_ERROR_TYPE, "its record %s is not a system's name",
                                     name.label);
        /* A system that this game lacks is as good as disabled. */
        system_entry *system = find_system(game, &name);
        if (system)
            set_enabled(game, system, false);
    }
    return true;
}

/* A value that owns memory is copied before the old one is destroyed, in case the copy fails. */
static bool read_value(keel_section *section, const char *label, const keel_type *type, void *value,
                       const keel_heap *heap)
{
    const void *stored = keel_section_read(section, label, type, NULL);
    if (!stored || !(type->hooks || keel_type_has_lists(type)))
        return stored && keel_value_copy(type, value, stored, heap);

    unsigned char room[KEEL_MAX_HOOKED_SIZE + KEEL_MAX_ALIGNMENT];
    void *copy = room + (-(uintptr_t)room & (type->alignment - 1));
    if (!keel_value_copy(type, copy, stored, heap))
        return keel_value_report_uncopied(type, stored, keel_section_error_handler(section));
    keel_value_destroy(type, value);
    memcpy(value, copy, type->size);
    return true;
}

static void write_datum(const void *owner, keel_section *section)
{
    const datum *datum = owner;
    keel_section_write(section, "value", datum->type, datum->value, 1);
    /* What the host has set for the next tick is no part of this one, but playing on needs it. */
    if (datum->pending)
        keel_section_write_unhashed(section, "next", datum->type, datum->pending, 1);
}

static bool read_datum(void *owner, keel_section *section)
{
    const datum *datum = owner;
    return read_value(section, "value", datum->type, datum->value, datum->heap) &&
           (!datum->pending || read_value(section, "next", datum->type, datum->pending, datum->heap));
}

static void write_local(const void *owner, keel_section *section)
{
    const local *local = owner;
    keel_section_write(section, "value", local->type, local->value, 1);
}

static bool read_local(void *owner, keel_section *section)
{
    const local *local = owner;
    return read_value(section, "value", local->type, local->value, local->heap);
}

static void add_section(keel_game *game, keel_section_desc section)
{
    if (section.name && RESERVE(game, &game->sections))
        array_append(&game->sections, section);
}

static void add_locals(keel_game *game, const routine *routine)
{
    const char *whose = routine == &routine->system->body ? "" : "the condition of ";
    ARRAY_EACH(local, routine->locals)
        if (!routine->renders)
            add_section(game, (keel_section_desc){kg_text(game, "local %s of %s%s%s%s", local->name, whose,
                                                          routine->name, routine->set ? " in " : "",
                                                          routine->set ? routine->set : ""),
                                                  write_local, read_local, local});
}

void kg_sections_create(keel_game *game)
{
    add_section(game, (keel_section_desc){"game", write_core, read_core, game});
    ARRAY_EACH(datum, game->data)
        if (datum->role != KEEL_DATA_RESOURCE)
            add_section(game, (keel_section_desc){kg_text(game, "%s %s", datum->pending ? "input" : "state",
                                                          datum->type->name),
                                                  write_datum, read_datum, datum});
    ARRAY_EACH(system, game->systems) {
        add_locals(game, &(*system)->body);
        ARRAY_EACH(condition, (*system)->conditions)
            add_locals(game, condition);
    }
    ARRAY_EACH(service, game->created) {
        const keel_store *store = &(*service)->desc.store;
        if (store->write)
            add_section(game, (keel_section_desc){kg_text(game, "store %s", (*service)->type->name),
                                                  store->write, store->read, (*service)->instance});
    }
}

uint64_t keel_game_hash(const keel_game *game)
{
    if (!game || (game->turn == KEEL_TURN_SYSTEMS && !keel_game_check_exclusive(game, "hash the game")))
        return 0;
    return keel_world_hash_with(game->world, game->sections.items, game->sections.count);
}
