/* Copying a tree of entities. Handles are reserved first, so that each copy is spawned whole, with its entity
 * fields already remapped; notices are held until the links are made too. */
#include "prefab.h"

#include "support/sort.h"

#include <stdlib.h>

bool kg_prefab_gather(keel_prefab_shelf *shelf, keel_entity root)
{
    shelf->tree.count = 0;
    for (keel_entity entity = root; entity; entity = keel_links_walk(shelf->hierarchy, root, entity)) {
        if (!array_reserve(shelf->allocator, &shelf->tree, 1))
            return out_of_memory(shelf);
        array_append(&shelf->tree, entity);
    }
    return true;
}

static int compare_twins(const void *a, const void *b)
{
    keel_entity first = ((const twin *)a)->original;
    keel_entity second = ((const twin *)b)->original;
    return (first > second) - (first < second);
}

/* Any entity outside the tree stands for itself. */
static keel_entity copy_of(keel_entity entity, void *context)
{
    const keel_prefab_shelf *shelf = context;
    const twin *found = bsearch(&(twin){.original = entity}, shelf->twins.items, shelf->twins.count,
                                sizeof(twin), compare_twins);
    return found ? found->copy : entity;
}

static bool reserve_handles(keel_prefab_shelf *shelf, keel_entity handle)
{
    shelf->twins.count = 0;
    if (!array_reserve(shelf->allocator, &shelf->twins, shelf->tree.count))
        return out_of_memory(shelf);
    ARRAY_EACH(original, shelf->tree) {
        keel_entity copy =
            handle && original == shelf->tree.items ? handle : keel_entity_reserve(shelf->world);
        if (!copy)
            return false;
        array_append(&shelf->twins, ((twin){*original, copy}));
    }
    sort_in_place(shelf->twins.items, shelf->twins.count, sizeof(twin), compare_twins);
    return true;
}

static bool is_whole_value(const keel_edit *edit)
{
    return edit->kind == KEEL_EDIT_SET && edit->value;
}

bool kg_prefab_make_room(keel_prefab_shelf *shelf, const keel_type *const *types, size_t type_count,
                         const keel_edit *overrides, size_t count)
{
    size_t size = 0;
    size_t alignment = 1;
    for (size_t index = 0; index < type_count + count; index++) {
        const keel_type *type = index < type_count ? types[index] : overrides[index - type_count].component;
        size += type->size + type->alignment;
        alignment = type->alignment > alignment ? type->alignment : alignment;
    }
    shelf->bytes.size = shelf->edits.count = 0;
    return (buffer_reserve(shelf->allocator, &shelf->bytes, size, alignment) &&
            array_reserve(shelf->allocator, &shelf->edits, 2 * type_count + count)) ||
           out_of_memory(shelf);
}

/* Appends an edit that sets a value of its own, made from one that is lent, and returns that value. */
static void *append_copy(keel_prefab_shelf *shelf, const keel_type *type, const void *lent)
{
    void *value = buffer_append(&shelf->bytes, type->size, type->alignment);
    if (!keel_value_copy(type, value, lent, keel_game_heap(shelf->game))) {
        keel_value_report_uncopied(type, lent, shelf->on_error);
        return NULL;
    }
    array_append(&shelf->edits, ((keel_edit){KEEL_EDIT_SET, 0, type, value}));
    return value;
}

static bool append_value_of(keel_prefab_shelf *shelf, keel_entity original, const keel_type *type)
{
    unsigned char room[KEEL_MAX_HOOKED_SIZE + KEEL_MAX_ALIGNMENT];
    /* A value without hooks is copied onto itself, and may be of any size. */
    void *lent = type->hooks ? room + (-(uintptr_t)room & (type->alignment - 1))
                             : shelf->bytes.bytes + align_up(shelf->bytes.size, type->alignment);
    keel_entity_get(shelf->world, original, type, lent);
    void *value = append_copy(shelf, type, lent);
    if (value)
        keel_value_remap(type, value, copy_of, shelf);
    return value;
}

static bool append_component(keel_prefab_shelf *shelf, keel_entity original, const keel_type *type)
{
    if (type->flags & KEEL_TYPE_DERIVED)
        array_append(&shelf->edits, ((keel_edit){KEEL_EDIT_SET, 0, type, NULL}));
    else if (!append_value_of(shelf, original, type))
        return false;
    if ((type->flags & KEEL_TYPE_TOGGLEABLE) && !keel_entity_enabled(shelf->world, original, type))
        array_append(&shelf->edits, ((keel_edit){KEEL_EDIT_DISABLE, 0, type, NULL}));
    return true;
}

/* Fills `edits` with all that makes a copy. Every whole value in it is its own. */
static bool list_edits(keel_prefab_shelf *shelf, keel_entity original, visibility visibility,
                       const keel_edit *overrides, size_t count)
{
    size_t type_count = 0;
    const keel_type *const *types = keel_entity_components(shelf->world, original, &type_count);
    bool ok = kg_prefab_make_room(shelf, types, type_count, overrides, count);
    for (size_t index = 0; ok && index < type_count; index++)
        ok = !is_copied(types[index], visibility) || append_component(shelf, original, types[index]);
    for (size_t index = 0; ok && index < count; index++) {
        if (is_whole_value(&overrides[index]))
            ok = append_copy(shelf, overrides[index].component, overrides[index].value);
        else
            array_append(&shelf->edits, overrides[index]);
    }
    return ok;
}

/* The world takes over what hooks own, and copies lists. */
static void discard_edits(keel_prefab_shelf *shelf, bool stored)
{
    ARRAY_EACH(edit, shelf->edits)
        if (is_whole_value(edit) && !(stored && edit->component->hooks))
            keel_value_destroy(edit->component, (void *)edit->value);
    shelf->edits.count = 0;
}

static bool spawn_copy(keel_prefab_shelf *shelf, keel_entity original, visibility visibility,
                       const keel_edit *overrides, size_t count)
{
    keel_entity copy = copy_of(original, shelf);
    bool stored = list_edits(shelf, original, visibility, overrides, count) &&
                  keel_entity_spawn_reserved(shelf->world, copy, shelf->edits.items, shelf->edits.count);
    discard_edits(shelf, stored);
    const char *name = keel_entity_name(shelf->world, original);
    return stored && (!name || keel_entity_set_name(shelf->world, copy, name));
}

static bool link_copy(keel_prefab_shelf *shelf, const keel_relation_info *relation, keel_entity source,
                      keel_entity target)
{
    if (keel_game_link(shelf->game, source, relation->link, target, KEEL_NULL_ENTITY))
        return true;
    shelf->refused = keel_links_obstacle(relation->links, source, target).message;
    return false;
}

/* Links within the tree are made target by target, which keeps the order of their sources. */
static bool copy_links(keel_prefab_shelf *shelf, const keel_relation_info *relation)
{
    bool ok = true;
    ARRAY_EACH(original, shelf->tree) {
        keel_entity copy = copy_of(*original, shelf);
        KEEL_SOURCES(source, relation->links, *original)
            if (ok && copy_of(source, shelf) != source)
                ok = link_copy(shelf, relation, copy_of(source, shelf), copy);
        keel_entity target = keel_links_target(relation->links, *original);
        if (ok && target && copy_of(target, shelf) == target)
            ok = link_copy(shelf, relation, copy, target);
    }
    return ok;
}

void kg_prefab_undo(keel_prefab_shelf *shelf, keel_entity entity)
{
    if (keel_entity_reserved(shelf->world, entity))
        keel_entity_unreserve(shelf->world, entity);
    else if (keel_alive(shelf->world, entity) && !keel_despawn(shelf->world, entity))
        keel_game_invalidate(shelf->game);
}

bool kg_prefab_check_overrides(const keel_prefab_shelf *shelf, const keel_edit *overrides, size_t count)
{
    if (count && !overrides)
        return keel_error_report(shelf->on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot make %zu overrides: the list is NULL", count);
    for (size_t index = 0; index < count; index++)
        if (!keel_edit_check(&overrides[index], shelf->on_error) ||
            !keel_world_register(shelf->world, overrides[index].component))
            return false;
    return true;
}

keel_entity kg_prefab_copy(keel_prefab_shelf *shelf, keel_entity root, keel_entity handle,
                           visibility visibility, const keel_edit *overrides, size_t count)
{
    shelf->refused = false;
    if (!kg_prefab_check_overrides(shelf, overrides, count) || !kg_prefab_gather(shelf, root))
        return KEEL_NULL_ENTITY;

    keel_world_hold_notices(shelf->world);
    bool ok = reserve_handles(shelf, handle);
    ARRAY_EACH(original, shelf->tree)
        ok = ok && spawn_copy(shelf, *original, visibility, overrides, *original == root ? count : 0);
    keel_relation_info relation;
    for (size_t index = 0; ok && keel_game_relation_at(shelf->game, index, &relation); index++)
        ok = copy_links(shelf, &relation);
    keel_world_release_notices(shelf->world);

    if (ok)
        return copy_of(root, shelf);
    ARRAY_EACH(twin, shelf->twins)
        kg_prefab_undo(shelf, twin->copy);
    return KEEL_NULL_ENTITY;
}

void kg_prefab_consume(const keel_edit *overrides, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const keel_type *type = overrides[index].component;
        unsigned char room[KEEL_MAX_HOOKED_SIZE + KEEL_MAX_ALIGNMENT];
        if (is_whole_value(&overrides[index]) && type->hooks)
            keel_value_destroy(type, memcpy(room + (-(uintptr_t)room & (type->alignment - 1)),
                                            overrides[index].value, type->size));
    }
}
