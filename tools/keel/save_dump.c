/* All of a save as JSON, with a line for each entity and each record. */
#include "save.h"

#include <stdlib.h>

typedef struct dump {
    output *out;
    const keel_snapshot *save;
    const keel_world *world;
    keel_entity *handles; /* room for one from each slot */
    size_t slot_count;
    void *value; /* room for any component */
} dump;

static const char *const vacancy_names[] = {
    [KEEL_VACANCY_FREE] = "free", [KEEL_VACANCY_RESERVED] = "reserved", [KEEL_VACANCY_RETIRED] = "retired"};

static void write_switched_off(const dump *dump, keel_entity entity, const keel_type *const *types,
                               size_t count)
{
    bool any = false;
    for (size_t index = 0; index < count; index++) {
        if (keel_entity_enabled(dump->world, entity, types[index]))
            continue;
        if (!any) {
            kj_key(dump->out, "off");
            kj_open(dump->out, '[', LAYOUT_INLINE);
        }
        any = true;
        kj_string(dump->out, types[index]->name);
    }
    if (any)
        kj_close(dump->out, ']');
}

static void write_entity(dump *dump, keel_entity entity)
{
    output *out = dump->out;
    kj_open(out, '{', LAYOUT_INLINE);
    kj_key(out, "entity");
    kj_handle(out, entity);
    if (keel_entity_name(dump->world, entity)) {
        kj_key(out, "name");
        kj_string(out, keel_entity_name(dump->world, entity));
    }

    size_t count = 0;
    const keel_type *const *types = keel_entity_components(dump->world, entity, &count);
    kj_key(out, "components");
    kj_open(out, '{', LAYOUT_INLINE);
    for (size_t index = 0; !dump->out->failed && index < count; index++) {
        kj_key(out, types[index]->name);
        keel_entity_get(dump->world, entity, types[index], dump->value);
        kj_value(out, types[index], dump->value, LAYOUT_INLINE);
    }
    kj_close(out, '}');
    write_switched_off(dump, entity, types, count);
    kj_close(out, '}');
}

static void write_entities(dump *dump)
{
    size_t count = keel_world_entities(dump->world, dump->handles, dump->slot_count);
    kj_key(dump->out, "entities");
    kj_open(dump->out, '[', LAYOUT_LINES);
    for (size_t index = 0; !dump->out->failed && index < count; index++)
        write_entity(dump, dump->handles[index]);
    kj_close(dump->out, ']');
}

static void write_handles(const dump *dump, const char *key, size_t count)
{
    kj_key(dump->out, key);
    kj_open(dump->out, '[', LAYOUT_INLINE);
    for (size_t index = 0; index < count; index++)
        kj_handle(dump->out, dump->handles[index]);
    kj_close(dump->out, ']');
}

static void write_watches(const dump *dump)
{
    kj_key(dump->out, "watches");
    kj_open(dump->out, '{', LAYOUT_LINES);
    for (size_t index = 0; keel_snapshot_watch_at(dump->save, index); index++) {
        const char *name = keel_snapshot_watch_at(dump->save, index);
        write_handles(dump, name, keel_snapshot_watched(dump->save, name, dump->handles, dump->slot_count));
    }
    kj_close(dump->out, '}');
}

static bool write_records(void *owner, keel_section *section)
{
    dump *dump = owner;
    output *out = dump->out;
    for (keel_record record; !dump->out->failed && keel_section_next(section, &record);) {
        kj_open(out, '{', LAYOUT_INLINE);
        kj_key(out, "label");
        kj_string(out, record.label);
        kj_key(out, "type");
        kj_string(out, record.type->name);
        if (record.unhashed) {
            kj_key(out, "unhashed");
            kj_bool(out, true);
        }
        kj_key(out, "values");
        kj_values(out, record.type, record.values, record.count);
        kj_close(out, '}');
    }
    return true;
}

static void write_sections(dump *dump)
{
    kj_key(dump->out, "sections");
    kj_open(dump->out, '{', LAYOUT_LINES);
    for (size_t index = 0; keel_snapshot_section_at(dump->save, index); index++) {
        const char *name = keel_snapshot_section_at(dump->save, index);
        kj_key(dump->out, name);
        kj_open(dump->out, '[', LAYOUT_LINES);
        keel_snapshot_read(dump->save,
                           &(keel_section_desc){.name = name, .read = write_records, .owner = dump});
        kj_close(dump->out, ']');
    }
    kj_close(dump->out, '}');
}

bool save_write_members(output *out, const keel_snapshot *save)
{
    dump dump = {.out = out, .save = save, .world = keel_snapshot_world(save)};
    dump.slot_count = keel_world_entities(dump.world, NULL, 0);
    for (keel_vacancy vacancy = 0; vacancy <= KEEL_VACANCY_RETIRED; vacancy++)
        dump.slot_count += keel_snapshot_vacancies(save, vacancy, NULL, 0);
    dump.handles = calloc(dump.slot_count + 1, sizeof(keel_entity));
    dump.value = malloc(KEEL_MAX_TYPE_SIZE);
    bool ok = dump.handles && dump.value;

    if (ok) {
        write_entities(&dump);
        for (keel_vacancy vacancy = 0; vacancy <= KEEL_VACANCY_RETIRED; vacancy++)
            write_handles(&dump, vacancy_names[vacancy],
                          keel_snapshot_vacancies(save, vacancy, dump.handles, dump.slot_count));
        write_watches(&dump);
        write_sections(&dump);
    } else {
        complain("out of memory");
    }
    free(dump.handles);
    free(dump.value);
    return ok && !out->failed;
}
