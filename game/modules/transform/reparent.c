/* Giving an entity another parent without moving it. */
#include "affine.h"
#include "transform.h"

static bool local_of(const keel_world *world, keel_entity entity, bool deep, keel_affine3 *local)
{
    keel_transform2 flat;
    keel_transform3 full;
    if (deep ? !keel_get(world, entity, keel_transform3, &full)
             : !keel_get(world, entity, keel_transform2, &flat))
        return false;
    *local = deep ? affine3_of(full.position, full.rotation, full.scale)
                  : kg_affine_lift(affine2_of(flat.position, flat.rotation, flat.scale));
    return true;
}

#define SQUASHED "the parent is squashed flat by a scale of zero, or placed by numbers that are out of range"

/* Poses pass over hidden entities, but a hidden child, as in a prefab, belongs with them. */
static bool ancestor_of(const keel_world *world, keel_entity child, keel_entity entity, bool deep,
                        keel_affine3 *local)
{
    return (keel_has(world, child, keel_hidden) || !keel_has(world, entity, keel_hidden)) &&
           local_of(world, entity, deep, local);
}

/* From the transforms, since poses are as old as the last tick. Each is inverted alone, because rounding can
 * hide a scale of zero in their product. */
static bool relative_to(const keel_links *hierarchy, keel_entity child, keel_entity parent, bool deep,
                        keel_affine3 *relative)
{
    const keel_world *world = keel_links_world(hierarchy);
    keel_affine3 own = {.x = {{1, 0, 0}}, .y = {{0, 1, 0}}, .z = {{0, 0, 1}}};
    keel_affine3 inward = own;
    keel_affine3 local;
    for (keel_entity above = child; ancestor_of(world, child, above, deep, &local);
         above = keel_links_target(hierarchy, above))
        own = affine3_then(&own, &local);
    for (keel_entity above = parent; ancestor_of(world, child, above, deep, &local);
         above = keel_links_target(hierarchy, above)) {
        keel_affine3 inverse;
        if (!kg_affine_invert(&local, &inverse))
            return false;
        inward = affine3_then(&inverse, &inward);
    }
    *relative = affine3_then(&own, &inward);
    return true;
}

/* A child's transforms, of either sort. */
typedef struct placement {
    bool has_flat;
    bool has_full;
    keel_transform2 flat;
    keel_transform3 full;
} placement;

static placement placement_of(const keel_world *world, keel_entity child)
{
    placement place = {0};
    place.has_flat = keel_get(world, child, keel_transform2, &place.flat);
    place.has_full = keel_get(world, child, keel_transform3, &place.full);
    return place;
}

static bool find_placement(const keel_links *hierarchy, keel_entity child, keel_entity parent,
                           placement *place)
{
    bool changes = keel_links_target(hierarchy, child) != parent;
    *place = changes ? placement_of(keel_links_world(hierarchy), child) : (placement){0};

    keel_affine3 relative;
    if (place->has_flat) {
        if (!relative_to(hierarchy, child, parent, false, &relative))
            return false;
        kg_affine_split2(&relative, &place->flat);
    }
    if (place->has_full) {
        if (!relative_to(hierarchy, child, parent, true, &relative))
            return false;
        kg_affine_split3(&relative, &place->full);
    }
    return true;
}

static void write_unheard(keel_world *world, keel_entity child, const placement *place)
{
    if (place->has_flat)
        keel_entity_write(world, child, KEEL_TYPE(keel_transform2), KEEL_WHOLE, &place->flat);
    if (place->has_full)
        keel_entity_write(world, child, KEEL_TYPE(keel_transform3), KEEL_WHOLE, &place->full);
}

/* Observers hear of a new link once it is made, and of a lost one while it lasts. Either way they find the
 * transform that goes with it. */
static bool move(keel_game *game, keel_entity child, keel_entity parent, const placement *place)
{
    keel_world *world = keel_game_world(game);
    const placement old = placement_of(world, child);
    write_unheard(world, child, parent ? place : &old);
    if (!keel_set_parent(game, child, parent)) {
        write_unheard(world, child, &old);
        return false;
    }
    return (!place->has_flat || keel_set_from(world, child, keel_transform2, &place->flat)) &&
           (!place->has_full || keel_set_from(world, child, keel_transform3, &place->full));
}

bool keel_game_reparent_in_place(keel_game *game, keel_entity child, keel_entity parent)
{
    const keel_links *hierarchy = keel_game_check_exclusive(game, "change a parent")
                                      ? keel_game_links(game, KEEL_TYPE(keel_parent))
                                      : NULL;
    if (!hierarchy)
        return false;
#define REFUSE(code, reason)                                                                         \
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_##code,                              \
                      "cannot keep entity " KEEL_ENTITY_FORMAT " in place under " KEEL_ENTITY_FORMAT \
                      ": " reason,                                                                   \
                      KEEL_ENTITY_PARTS(child), KEEL_ENTITY_PARTS(parent))
    if (keel_world_locked(keel_game_world(game)))
        return REFUSE(LOCKED, "a loop is open or a notice is running; do it afterwards, or record a command");
    placement place;
    return find_placement(hierarchy, child, parent, &place) ? move(game, child, parent, &place)
                                                            : REFUSE(ARGUMENT, SQUASHED);
#undef REFUSE
}

bool keel_commands_reparent_in_place(keel_commands *commands, keel_entity child, keel_entity parent)
{
    if (commands && !keel_service(keel_commands_game(commands), keel_pose_keeper))
        return keel_commands_fail(commands, KEEL_ERROR_NOT_FOUND,
                                  "cannot record a change of parent in place: add keel_transform_module");
    return keel_cmd_custom(commands, reparent_command, child, parent);
}

void kg_reparent_apply(keel_game *game, const void *payload)
{
    const reparent_command *command = payload;
    const keel_world *world = keel_game_world(game);
    const keel_links *hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    const keel_error obstacle = keel_links_obstacle(hierarchy, command->child, command->parent);
    placement place;
    if (!keel_alive(world, command->child))
        keel_game_drop_command(game, command->child, KEEL_ERROR_DEAD, "the entity is not alive");
    else if (command->parent && !keel_alive(world, command->parent))
        keel_cmd_set_parent(keel_game_commands(game), command->child, command->parent);
    else if (obstacle.message)
        keel_game_drop_command(game, command->child, obstacle.code, obstacle.message);
    else if (!find_placement(hierarchy, command->child, command->parent, &place))
        keel_game_drop_command(game, command->child, KEEL_ERROR_ARGUMENT, SQUASHED);
    else if (!move(game, command->child, command->parent, &place))
        keel_game_invalidate(game);
}
