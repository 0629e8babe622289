/* All of a save as JSON, with a line for each entity and each record. */
#include "save.h"

#include <stdlib.h>

typedef struct dump {
    json *out;
    const keel_snapshot *save;
    const keel_world *world;
    keel_entity *handles; /* room for one from each slot */
    size_t slot_count;
    void *value; /* room for any component */
    bool ok;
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
            json_key(dump->out, "off");
            json_open(dump->out, '[', JSON_INLINE);
        }
        any = true;
        json_string(dump->out, types[index]->name);
    }
    if (any)
        json_close(dump->out, ']');
}

static void write_entity(dump *dump, keel_entity entity)
{
    json *out = dump->out;
    json_open(out, '{', JSON_INLINE);
    json_key(out, "entity");
    json_entity(out, entity);
    if (keel_entity_name(dump->world, entity)) {
        json_key(out, "name");
        json_string(out, keel_entity_name(dump->world, entity));
    }

    size_t count = 0;
    const keel_type *const *types = keel_entity_components(dump->world, entity, &count);
    json_key(out, "components");
    json_open(out, '{', JSON_INLINE);
    for (size_t index = 0; dump->ok && index < count; index++) {
        json_key(out, types[index]->name);
        dump->ok = keel_entity_get(dump->world, entity, types[index], dump->value) &&
                   json_value(out, types[index], dump->value);
    }
    json_close(out, '}');
    write_switched_off(dump, entity, types, count);
    json_close(out, '}');
}

static void write_entities(dump *dump)
{
    size_t count = keel_world_entities(dump->world, dump->handles, dump->slot_count);
    json_key(dump->out, "entities");
    json_open(dump->out, '[', JSON_LINES);
    for (size_t index = 0; dump->ok && index < count; index++)
        write_entity(dump, dump->handles[index]);
    json_close(dump->out, ']');
}

static void write_handles(const dump *dump, const char *key, size_t count)
{
    json_key(dump->out, key);
    json_open(dump->out, '[', JSON_INLINE);
    for (size_t index = 0; index < count; index++)
        json_entity(dump->out, dump->handles[index]);
    json_close(dump->out, ']');
}

static void write_watches(const dump *dump)
{
    json_key(dump->out, "watches");
    json_open(dump->out, '{', JSON_LINES);
    for (size_t index = 0; keel_snapshot_watch_at(dump->save, index); index++) {
        const char *name = keel_snapshot_watch_at(dump->save, index);
        write_handles(dump, name, keel_snapshot_watched(dump->save, name, dump->handles, dump->slot_count));
    }
    json_close(dump->out, '}');
}

static bool write_records(void *owner, keel_section *section)
{
    dump *dump = owner;
    json *out = dump->out;
    for (keel_record record; dump->ok && keel_section_next(section, &record);) {
        json_open(out, '{', JSON_INLINE);
        json_key(out, "label");
        json_string(out, record.label);
        json_key(out, "type");
        json_string(out, record.type->name);
        if (record.unhashed) {
            json_key(out, "unhashed");
            json_bool(out, true);
        }
        json_key(out, "values");
        dump->ok = json_values(out, record.type, record.values, record.count);
        json_close(out, '}');
    }
    return true;
}

static void write_sections(dump *dump)
{
    json_key(dump->out, "sections");
    json_open(dump->out, '{', JSON_LINES);
    for (size_t index = 0; keel_snapshot_section_at(dump->save, index); index++) {
        const char *name = keel_snapshot_section_at(dump->save, index);
        json_key(dump->out, name);
        json_open(dump->out, '[', JSON_LINES);
        keel_snapshot_read(dump->save,
                           &(keel_section_desc){.name = name, .read = write_records, .owner = dump});
        json_close(dump->out, ']');
    }
    json_close(dump->out, '}');
}

bool save_write_members(json *out, const keel_snapshot *save)
{
    dump dump = {.out = out, .save = save, .world = keel_snapshot_world(save)};
    dump.slot_count = keel_world_entities(dump.world, NULL, 0);
    for (keel_vacancy vacancy = 0; vacancy <= KEEL_VACANCY_RETIRED; vacancy++)
        dump.slot_count += keel_snapshot_vacancies(save, vacancy, NULL, 0);
    dump.handles = calloc(dump.slot_count + 1, sizeof(keel_entity));
    dump.value = malloc(KEEL_MAX_TYPE_SIZE);
    dump.ok = dump.handles && dump.value;

    if (dump.ok) {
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
    return dump.ok;
}
