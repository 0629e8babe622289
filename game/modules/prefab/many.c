/* Many instances of one template: a single bulk spawn where they are all alike, and otherwise a copy each. */
#include "prefab.h"

typedef struct self_search {
    keel_entity self;
    bool found;
} self_search;

static keel_entity notice_self(keel_entity entity, void *context)
{
    self_search *search = context;
    search->found |= entity == search->self;
    return entity;
}

static bool has_links_or_name(const keel_prefab_shelf *shelf, keel_entity root)
{
    keel_relation_info relation;
    for (size_t index = 0; keel_game_relation_at(shelf->game, index, &relation); index++)
        if (keel_links_target(relation.links, root) || keel_links_sources(relation.links, root).count)
            return true;
    return keel_entity_name(shelf->world, root);
}

static bool is_given(const keel_type *type, const keel_value *values, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (keel_type_key(values[index].type) == keel_type_key(type))
            return true;
    return false;
}

/* Fills `values` for one bulk spawn, if every instance is a lone entity with the same plain values. */
static bool list_for_bulk(keel_prefab_shelf *shelf, keel_entity root, const keel_value *values,
                          size_t value_count)
{
    size_t type_count = 0;
    const keel_type *const *types = keel_entity_components(shelf->world, root, &type_count);
    shelf->values.count = 0;
    for (size_t index = 0; index < value_count; index++)
        array_append(&shelf->values, values[index]);

    self_search search = {root, has_links_or_name(shelf, root)};
    for (const keel_type *const *type = types; !search.found && type < types + type_count; type++) {
        if (!is_copied(*type, MAKE_VISIBLE))
            continue;
        if ((*type)->hooks || !keel_entity_enabled(shelf->world, root, *type))
            return false;
        if (is_given(*type, values, value_count))
            continue;
        if ((*type)->flags & KEEL_TYPE_DERIVED) {
            array_append(&shelf->values, ((keel_value){*type, NULL, 0}));
            continue;
        }
        void *value = buffer_append(&shelf->bytes, (*type)->size, (*type)->alignment);
        keel_entity_get(shelf->world, root, *type, value);
        keel_value_remap(*type, value, notice_self, &search);
        array_append(&shelf->values, ((keel_value){*type, value, 0}));
    }
    return !search.found;
}

static void restate(keel_prefab_shelf *shelf, const keel_value *values, size_t value_count, size_t instance)
{
    shelf->overrides.count = 0;
    for (const keel_value *value = values; value && value < values + value_count; value++)
        array_append(
            &shelf->overrides,
            ((keel_edit){KEEL_EDIT_SET, 0, value->type,
                         value->data ? (const char *)value->data + instance * value->stride : NULL}));
}

/* The world would find out too, but only after all the memory for the copies before. */
static bool check_count(const keel_prefab_shelf *shelf, keel_entity root, size_t count)
{
    size_t parts = 1;
    for (keel_entity part = root; (part = keel_links_walk(shelf->hierarchy, root, part));)
        parts++;
    return count <= (KEEL_MAX_ENTITIES - keel_world_count(shelf->world)) / parts ||
           keel_error_report(shelf->on_error, KEEL_ERROR_LIMIT,
                             "cannot make %zu instances of %zu entities each: a world has at most %u", count,
                             parts, KEEL_MAX_ENTITIES);
}

static bool copy_each(keel_prefab_shelf *shelf, keel_entity root, size_t count, const keel_value *values,
                      size_t value_count)
{
    shelf->roots.count = 0;
    if (!array_reserve(shelf->allocator, &shelf->roots, count))
        return out_of_memory(shelf);
    for (keel_entity copy = root; copy && shelf->roots.count < count;) {
        restate(shelf, values, value_count, shelf->roots.count);
        copy =
            kg_prefab_copy(shelf, root, KEEL_NULL_ENTITY, MAKE_VISIBLE, shelf->overrides.items, value_count);
        if (copy)
            array_append(&shelf->roots, copy);
    }
    if (shelf->roots.count < count) {
        ARRAY_EACH(copy, shelf->roots)
            kg_prefab_undo(shelf, *copy);
        return false;
    }

    /* One value for all is handed over once. */
    for (size_t instance = 0; instance < count || instance == 0; instance++) {
        restate(shelf, values, value_count, instance);
        for (size_t index = 0; index < value_count; index++)
            if (values[index].stride ? instance < count : instance == 0)
                kg_prefab_consume(&shelf->overrides.items[index], 1);
    }
    return true;
}

static bool check_distinct(const keel_prefab_shelf *shelf, const keel_value *values, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (is_given(values[index].type, values, index))
            return keel_error_report(shelf->on_error, KEEL_ERROR_ARGUMENT,
                                     "cannot instantiate a prefab: %s is given twice",
                                     values[index].type->name);
    return true;
}

bool kg_prefab_copy_many(keel_prefab_shelf *shelf, keel_entity root, size_t count, keel_entity *roots,
                         const keel_value *values, size_t value_count)
{
    if (value_count && !values)
        return keel_error_report(shelf->on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot instantiate a prefab: `values` is NULL");
    size_t type_count = 0;
    const keel_type *const *types = keel_entity_components(shelf->world, root, &type_count);
    shelf->values.count = shelf->overrides.count = 0;
    if (!array_reserve(shelf->allocator, &shelf->values, type_count + value_count) ||
        !array_reserve(shelf->allocator, &shelf->overrides, value_count))
        return out_of_memory(shelf);
    restate(shelf, values, value_count, 0);
    if (!kg_prefab_check_overrides(shelf, shelf->overrides.items, value_count) ||
        !check_distinct(shelf, values, value_count) ||
        !kg_prefab_make_room(shelf, types, type_count, NULL, 0))
        return false;

    if (list_for_bulk(shelf, root, values, value_count))
        return keel_entities_spawn(shelf->world, roots, count, shelf->values.items, shelf->values.count);
    if (!check_count(shelf, root, count) || !copy_each(shelf, root, count, values, value_count))
        return false;
    if (roots && count)
        memcpy(roots, shelf->roots.items, count * sizeof *roots);
    return true;
}
