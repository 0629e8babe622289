#include "selection.h"

#define NO_MEMORY(chosen) OUTPUT_FAIL((chosen)->out, MEMORY, "out of memory")

static bool enrol(const selection *chosen, roster *roster, const char *name, uint64_t number,
                  const void *item)
{
    return kj_roster_add(chosen->out->allocator, roster, name, number, item) || NO_MEMORY(chosen);
}

static const char *prefab_name(const selection *chosen, keel_entity entity)
{
    keel_prefab prefab;
    return chosen->hierarchy && keel_get(chosen->world, entity, keel_prefab, &prefab) ? prefab.name.text
                                                                                      : NULL;
}

static bool add_tree(selection *chosen, keel_entity root, const char *prefab)
{
    for (keel_entity entity = root; entity;
         entity = chosen->hierarchy ? keel_links_walk(chosen->hierarchy, root, entity) : KEEL_NULL_ENTITY) {
        if (chosen->members.count == KEEL_JSON_MAX_ENTITIES)
            return OUTPUT_FAIL(chosen->out, LIMIT, "a scene may have at most %u entities",
                               KEEL_JSON_MAX_ENTITIES);
        if (!array_reserve(chosen->out->allocator, &chosen->members, 1))
            return NO_MEMORY(chosen);
        array_append(&chosen->members, ((member){.entity = entity,
                                                 .prefab_root = prefab ? root : KEEL_NULL_ENTITY,
                                                 .prefab = entity == root ? prefab : NULL,
                                                 .is_root = entity == root}));
    }
    return true;
}

static bool add_every_tree(selection *chosen)
{
    const keel_allocator *allocator = chosen->out->allocator;
    ARRAY(keel_entity) all = {0};
    roster roots = {0};
    size_t count = keel_world_entities(chosen->world, NULL, 0);
    bool ok = array_reserve(allocator, &all, count) || NO_MEMORY(chosen);
    all.count = ok ? keel_world_entities(chosen->world, all.items, count) : 0;
    ARRAY_EACH(entity, all) {
        const char *prefab = prefab_name(chosen, *entity);
        if (prefab || !chosen->hierarchy || !keel_links_target(chosen->hierarchy, *entity))
            ok = ok && enrol(chosen, &roots, prefab ? prefab : "", keel_index(*entity), entity);
    }
    kj_roster_sort(&roots);
    ARRAY_EACH(root, roots)
        ok = ok && (!root->name[0] || add_tree(chosen, *(const keel_entity *)root->item, root->name));
    ARRAY_EACH(root, roots)
        ok = ok && (root->name[0] || add_tree(chosen, *(const keel_entity *)root->item, NULL));
    array_release(allocator, &roots);
    array_release(allocator, &all);
    return ok;
}

/* With `only` NULL, all that are the user's. */
static bool add_states(selection *chosen, const keel_type *only)
{
    keel_data_info data;
    for (size_t index = 0; keel_game_data_at(chosen->game, index, &data); index++) {
        bool wanted = data.role == KEEL_DATA_STATE && is_content(data.type) &&
                      (!only || keel_type_key(only) == keel_type_key(data.type)) &&
                      is_written(&(keel_field){.type = written_type(data.type)});
        if (wanted && !enrol(chosen, &chosen->states, data.type->name, index, data.value))
            return false;
    }
    kj_roster_sort(&chosen->states);
    return !only || chosen->states.count ||
           OUTPUT_FAIL(chosen->out, NOT_FOUND, "the game has no state %s that a scene could hold",
                       only->name ? only->name : "of that type");
}

static bool add_named(selection *chosen, const keel_json_save_desc *desc)
{
    if (!chosen->game && (desc->prefab || desc->state))
        return OUTPUT_FAIL(chosen->out, ARGUMENT,
                           "a bare world has no prefabs or states; use keel_json_save_game");
    keel_entity prefab = desc->prefab ? keel_prefab_find(chosen->game, desc->prefab) : KEEL_NULL_ENTITY;
    if (desc->prefab && !prefab)
        return OUTPUT_FAIL(chosen->out, NOT_FOUND, "there is no prefab \"%s\"", desc->prefab);
    if (desc->root && !keel_entity_alive(chosen->world, desc->root))
        return OUTPUT_FAIL(chosen->out, DEAD, "the root, " KEEL_ENTITY_FORMAT ", is not alive",
                           KEEL_ENTITY_PARTS(desc->root));
    return (!prefab || add_tree(chosen, prefab, desc->prefab)) &&
           (!desc->root || add_tree(chosen, desc->root, prefab_name(chosen, desc->root))) &&
           (!desc->state || add_states(chosen, desc->state));
}

static bool index_members(selection *chosen)
{
    roster names = {0};
    bool ok = true;
    ARRAY_EACH(member, chosen->members) {
        const char *name = keel_entity_name(chosen->world, member->entity);
        ok = ok && enrol(chosen, &chosen->by_handle, "", member->entity, member) &&
             (!name || enrol(chosen, &names, name, member->entity, member));
    }
    kj_roster_sort(&chosen->by_handle);
    kj_roster_sort(&names);
    for (size_t index = 0; ok && index < names.count; index++) {
        const entry *named = &names.items[index];
        ((member *)named->item)->has_unique_name =
            is_utf8(named->name) && (index == 0 || !same_text(named[-1].name, named->name)) &&
            (index + 1 == names.count || !same_text(named[1].name, named->name));
    }
    array_release(chosen->out->allocator, &names);
    for (size_t index = 1; ok && index < chosen->by_handle.count; index++)
        if (chosen->by_handle.items[index - 1].number == chosen->by_handle.items[index].number)
            return OUTPUT_FAIL(chosen->out, ARGUMENT, "an entity is both in a prefab and under another root");
    return ok;
}

bool kj_select(selection *chosen, const keel_json_save_desc *desc)
{
    keel_relation_info relation;
    for (size_t index = 0; chosen->game && keel_game_relation_at(chosen->game, index, &relation); index++)
        if (same_text(relation.link->name, KEEL_TYPE(keel_parent)->name))
            chosen->hierarchy = relation.links;
    bool everything = !desc->root && !desc->prefab && !desc->state;
    return (everything ? add_every_tree(chosen) && add_states(chosen, NULL) : add_named(chosen, desc)) &&
           index_members(chosen);
}

void kj_selection_release(selection *chosen)
{
    array_release(chosen->out->allocator, &chosen->members);
    array_release(chosen->out->allocator, &chosen->by_handle);
    array_release(chosen->out->allocator, &chosen->states);
}
