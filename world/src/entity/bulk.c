/* Spawning, setting and removing by array. Each call first makes room in every table that it will reach and
 * runs every copy hook, so that what remains cannot fail. */
#include "entity/entity.h"
#include "storage/rows.h"

bool kw_all_alive(const keel_world *world, const keel_entity *entities, size_t count, action action)
{
    if (count && !entities) {
        kw_report_refused(world, KEEL_ERROR_ARGUMENT, ACTION(action.verb, action.component),
                          "`entities` is NULL");
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        if (index_find(&world->index, entities[index]) & VACANT) {
            action.entity = entities[index];
            kw_report_dead(world, action);
            return false;
        }
    }
    return true;
}

static const void *value_at(keel_value value, size_t index)
{
    return value.data ? (const unsigned char *)value.data + index * value.stride : NULL;
}

/* Values with lists, and one with hooks that is given for many entities, become an array of copies in the
 * staging area. */
static bool needs_copies(keel_value value)
{
    return value.type->hooks ? !value.data || !value.stride : type_has_lists(value.type);
}

static bool is_handed_over(keel_value value)
{
    return value.type->hooks && value.data;
}

static size_t staged_size(keel_value value, size_t count)
{
    size_t size = 0;
    if (needs_copies(value) && __builtin_mul_overflow(count, value.type->size, &size))
        return SIZE_MAX / 4;
    return align_up(size, KEEL_MAX_ALIGNMENT);
}

/* A value that was handed over is the first of the array, and so is not among the copies. */
static void discard_copies(keel_world *world, keel_value original, const unsigned char *staged, size_t count)
{
    const component *component = kw_component_require(world, original.type);
    for (size_t index = is_handed_over(original); needs_copies(original) && index < count; index++)
        kw_component_discard(world, component, staged + index * original.type->size);
}

static bool make_copies(keel_world *world, keel_value *value, unsigned char *staged, size_t count)
{
    const component *component = kw_component_require(world, value->type);
    size_t size = value->type->size;
    for (size_t index = 0; index < count; index++) {
        if (index == 0 && is_handed_over(*value)) {
            memcpy(staged, value->data, size);
        } else if (!kw_component_copy(world, component, staged + index * size, value_at(*value, index))) {
            discard_copies(world, *value, staged, index);
            return false;
        }
    }
    if (count == 0 && is_handed_over(*value))
        kw_component_discard(world, component, value->data);
    *value = (keel_value){value->type, staged, size};
    return true;
}

/* Fills `staged` with `values`, restated so that each of `count` entities has its own. */
static bool stage(keel_world *world, const keel_value *values, keel_value *staged, size_t value_count,
                  size_t count)
{
    size_t size = 0;
    for (size_t index = 0; index < value_count; index++)
        size = smaller(size + staged_size(values[index], count), SIZE_MAX / 4);
    if (!kw_staging_reserve(world, size))
        return false;

    unsigned char *next = world->scratch.staging;
    for (size_t index = 0; index < value_count; index++) {
        staged[index] = values[index];
        if (!needs_copies(values[index]))
            continue;
        if (!make_copies(world, &staged[index], next, count)) {
            while (index-- > 0)
                discard_copies(world, values[index], staged[index].data, count);
            return false;
        }
        next = count ? next + staged_size(values[index], count) : next;
    }
    return true;
}

static table *table_of(keel_world *world, const keel_value *values, size_t count)
{
    scratch *scratch = &world->scratch;
    scratch->components.count = 0;
    if (!array_reserve(&world->allocator, &scratch->components, count) ||
        !array_reserve(&world->allocator, &scratch->values, count)) {
        (void)OUT_OF_MEMORY(world, "spawning entities");
        return NULL;
    }
    for (size_t index = 0; index < count; index++) {
        component *component = kw_component_require(world, values[index].type);
        if (!component || !UNMANAGED(world, component->type, "spawn entities with", NULL))
            return NULL;
        ARRAY_EACH(earlier, scratch->components) {
            if (*earlier == component) {
                (void)FAIL(world, ARGUMENT, "cannot spawn entities: %s is given twice",
                           component->type->name);
                return NULL;
            }
        }
        array_append(&scratch->components, component);
    }
    return kw_table_after(world, NULL, scratch->components.items, count, 0);
}

bool keel_entities_spawn(keel_world *world, keel_entity *spawned, size_t count, const keel_value *values,
                         size_t value_count)
{
    if (!MAY_RESTRUCTURE(world, "spawn entities"))
        return false;
    if (value_count && !values)
        return REFUSE(world, ARGUMENT, "`values` is NULL", "spawn entities");
    table *table = table_of(world, values, value_count);
    keel_value *staged = world->scratch.values.items;
    /* In this order, both limits are checked before any memory is taken. */
    if (!table || !kw_index_admits(world, count) || !table_reserve(world, table, count) ||
        !kw_index_reserve(world, count) || !stage(world, values, staged, value_count, count))
        return false;

    for (size_t done = 0; done < count;) {
        size_t rows = smaller(count - done, table->capacity - place_at(table, table->count).row);
        place at = kw_rows_push(world, table, rows);
        kw_index_take_all(&world->index, entity_at(at), (uint32_t)rows, location_of(at),
                          world_version(world));
        for (size_t index = 0; index < value_count; index++)
            kw_rows_fill(at, rows, table_part(table, type_key(staged[index].type)), staged[index], done);
        if (spawned)
            memcpy(spawned + done, entity_at(at), rows * sizeof *spawned);
        done += rows;
    }
    for (uint32_t row = table->count - (uint32_t)count; world->listeners.count && row < table->count; row++)
        kw_notify_spawn(world, *entity_at(place_at(table, row)), table);
    return true;
}

/* Makes room for each entity that will gain the component, or lose it. `moving` counts them. */
static bool reserve_moves(keel_world *world, const keel_entity *entities, size_t count, component *component,
                          bool gains, size_t *moving)
{
    bool ok = true;
    for (size_t index = 0; ok && index < count; index++) {
        const table *from = place_of(world, entities[index]).table;
        if (!table_part(from, component->key) != gains)
            continue;
        ok = MAY_RESTRUCTURE(world, gains ? "add" : "remove", component->type, gains ? "to" : "from",
                             entities[index]) &&
             kw_table_expect(world, kw_table_after(world, from, &component, gains, !gains), 1);
        ++*moving;
    }
    return kw_tables_settle(world, ok);
}

static bool store_many(keel_world *world, const keel_entity *entities, size_t count, keel_value given,
                       bool replace)
{
    action action = {replace ? "set" : "add", given.type, replace ? "on" : "to", KEEL_NULL_ENTITY};
    if (!MAY_SET(world, action.verb, given.type) || !UNMANAGED(world, given.type, action.verb, NULL) ||
        !kw_all_alive(world, entities, count, action))
        return false;
    component *component = kw_component_require(world, given.type);
    size_t moving = 0;
    keel_value value;
    if (!component || !reserve_moves(world, entities, count, component, true, &moving) ||
        !stage(world, &given, &value, 1, replace ? count : moving))
        return false;

    size_t used = 0;
    for (size_t index = 0; index < count; index++) {
        place at = place_of(world, entities[index]);
        const part *part = table_part(at.table, component->key);
        table *to = part ? NULL : map_get(&world->tables_by_signature, at.table->signature + component->key);
        if (to)
            attach(world, entities[index], at, to, table_part(to, component->key), value_at(value, used++));
        else if (replace)
            overwrite(world, entities[index], at, part, value_at(value, used++));
    }
    /* An entity that was listed twice was counted twice. */
    for (; !replace && used < moving; used++)
        kw_component_discard(world, component, value_at(value, used));
    return true;
}

bool keel_entities_set(keel_world *world, const keel_entity *entities, size_t count, keel_value value)
{
    return store_many(world, entities, count, value, true);
}

bool keel_entities_add(keel_world *world, const keel_entity *entities, size_t count, const keel_type *type)
{
    return store_many(world, entities, count, (keel_value){type, NULL, 0}, false);
}

bool keel_entities_remove(keel_world *world, const keel_entity *entities, size_t count, const keel_type *type)
{
    component *component = NULL;
    size_t moving = 0;
    if (!MAY_RESTRUCTURE(world, "remove", type) || !UNMANAGED(world, type, "remove", NULL) ||
        !kw_all_alive(world, entities, count, ACTION("remove", type, "from")) ||
        !kw_component_find(world, type, &component))
        return false;
    if (!component)
        return true;
    if (!reserve_moves(world, entities, count, component, false, &moving))
        return false;

    for (size_t index = 0; index < count; index++) {
        place at = place_of(world, entities[index]);
        const part *part = table_part(at.table, component->key);
        if (part)
            detach(world, entities[index], at,
                   map_get(&world->tables_by_signature, at.table->signature - component->key), part);
    }
    return true;
}
