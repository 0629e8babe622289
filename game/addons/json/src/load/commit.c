/* Carrying out a plan that has been checked. Only memory, a copy hook or a limit of the world can fail here,
 * and then what has been done is undone. */
#include "scene.h"

enum {
    /* One to set each component, one to switch it off, and one to hide the entity. */
    MOST_EDITS = 2 * KEEL_MAX_ENTITY_COMPONENTS + 1
};

static keel_entity to_handle(keel_entity entity, void *context)
{
    const scene *scene = context;
    return actor_of(entity) == NOBODY ? entity : scene->actors.items[actor_of(entity)].handle;
}

static bool reserve_handles(scene *scene)
{
    ARRAY_EACH(actor, scene->actors) {
        actor->handle = actor->borrowed ? actor->handle : keel_entity_reserve(scene->world);
        if (!actor->handle)
            return false;
    }
    return true;
}

/* Storing a value that has hooks hands it over, and the plan's are only lent. */
static bool prepare_value(scene *scene, const actor *actor, part *part)
{
    const keel_type *type = part->known->type;
    keel_value_remap(type, part->value, to_handle, scene);
    if (!type->hooks)
        return true;
    void *copy = kj_take(scene->doc, actor->cause, 1, type->size, type->alignment);
    if (!copy)
        return false;
    if (!keel_value_copy(type, copy, part->value, NULL))
        return REFUSE(scene->doc, actor->cause, CALLBACK, "the copy hook of %.100s failed", type->name);
    part->value = copy;
    return true;
}

static bool spawn(scene *scene, const actor *actor, keel_edit *edits)
{
    size_t count = 0;
    bool ok = true;
    for (uint32_t index = 0; ok && index < actor->part_count; index++) {
        part *part = &actor->parts[index];
        if (!part->known || !part->value)
            continue;
        ok = prepare_value(scene, actor, part);
        if (ok)
            edits[count++] = (keel_edit){KEEL_EDIT_SET, 0, part->known->type, part->value};
        if (ok && part->off)
            edits[count++] = (keel_edit){KEEL_EDIT_DISABLE, 0, part->known->type, NULL};
    }
    if (actor->in_template)
        edits[count++] = (keel_edit){KEEL_EDIT_ADD, 0, KEEL_TYPE(keel_hidden), NULL};
    if (ok && keel_entity_spawn_reserved(scene->world, actor->handle, edits, count))
        return !actor->name || keel_entity_set_name(scene->world, actor->handle, actor->name);

    for (size_t index = 0; index < count; index++)
        if (edits[index].kind == KEEL_EDIT_SET && edits[index].component->hooks)
            keel_value_destroy(edits[index].component, (void *)edits[index].value);
    return false;
}

static bool make_link(const scene *scene, keel_entity source, const keel_type *relation, keel_entity target)
{
    return keel_game_link(scene->game, source, relation, target, KEEL_NULL_ENTITY);
}

static bool link_all(scene *scene)
{
    const actor *actors = scene->actors.items;
    ARRAY_EACH(actor, scene->actors)
        if (!actor->borrowed && actor->parent != NOBODY &&
            !make_link(scene, actor->handle, KEEL_TYPE(keel_parent), actors[actor->parent].handle))
            return false;
    ARRAY_EACH(planned, scene->links)
        if (!make_link(scene, actors[planned->source].handle, planned->part->known->type,
                       to_handle(planned->part->target, scene)))
            return false;
    for (size_t root = scene->first_entity; scene->desc->parent && root < scene->actors.count;
         root = actors[root].end)
        if (!make_link(scene, actors[root].handle, KEEL_TYPE(keel_parent), scene->desc->parent))
            return false;
    return true;
}

static bool make_entities(scene *scene)
{
    keel_edit *edits = TAKE(scene->doc, scene->doc->root, MOST_EDITS, keel_edit);
    if (!edits)
        return false;
    ARRAY_EACH(actor, scene->actors)
        if (!actor->borrowed && !spawn(scene, actor, edits))
            return false;
    if (!link_all(scene))
        return false;
    ARRAY_EACH(entry, scene->prefabs) {
        const prefab *prefab = entry->item;
        if (prefab->source &&
            !keel_prefab_adopt(scene->game, prefab->name, scene->actors.items[prefab->root].handle))
            return false;
    }
    return true;
}

/* Last first, so that the slots will be reused in the order that they had. */
static void undo(const scene *scene)
{
    bool undone = true;
    for (size_t index = scene->actors.count; index-- > 0;) {
        const actor *actor = &scene->actors.items[index];
        if (keel_entity_reserved(scene->world, actor->handle))
            undone &= keel_entity_unreserve(scene->world, actor->handle);
        else if (!actor->borrowed && keel_entity_alive(scene->world, actor->handle))
            undone &= keel_entity_despawn(scene->world, actor->handle);
    }
    if (undone)
        return;
    (void)REFUSE_WHOLE(scene->doc, INCOMPLETE,
                       "a part of it could not be despawned again; restore a snapshot");
    if (scene->game)
        keel_game_invalidate(scene->game);
}

/* Returns how many it has copied. */
static size_t copy_states(scene *scene)
{
    for (size_t index = 0; index < scene->state_count; index++) {
        const planned_state *state = &scene->states[index];
        keel_value_remap(state->type, state->value, to_handle, scene);
        if (!keel_value_copy(state->type, state->stored, state->value, keel_game_heap(scene->game))) {
            keel_value_report_uncopied(state->type, state->value, &scene->doc->on_error);
            return index;
        }
    }
    return scene->state_count;
}

bool kj_commit(scene *scene)
{
    keel_world_hold_notices(scene->world);
    bool ok = reserve_handles(scene);
    size_t copied = ok ? copy_states(scene) : 0;
    ok = ok && copied == scene->state_count && make_entities(scene);

    for (size_t index = 0; index < copied; index++) {
        const planned_state *state = &scene->states[index];
        void *loser = ok ? keel_game_edit_state(scene->game, state->type) : state->stored;
        keel_value_destroy(state->type, loser);
        if (ok)
            memcpy(loser, state->stored, state->type->size);
    }
    if (!ok)
        undo(scene);
    keel_world_release_notices(scene->world);
    return ok;
}
