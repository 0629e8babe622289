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

/* From the transforms, since poses are as old as the last tick. */
static keel_affine3 whereabouts(const keel_links *hierarchy, keel_entity entity, bool deep)
{
    keel_affine3 total = {.x = {{1, 0, 0}}, .y = {{0, 1, 0}}, .z = {{0, 0, 1}}};
    for (keel_affine3 local; local_of(keel_links_world(hierarchy), entity, deep, &local);
         entity = keel_links_target(hierarchy, entity))
        total = affine3_then(&total, &local);
    return total;
}

static bool relative_to(const keel_links *hierarchy, keel_entity child, keel_entity parent, bool deep,
                        keel_affine3 *relative)
{
    const keel_affine3 own = whereabouts(hierarchy, child, deep);
    const keel_affine3 outer = whereabouts(hierarchy, parent, deep);
    keel_affine3 inverse;
    if (!kg_affine_invert(&outer, &inverse))
        return false;
    *relative = affine3_then(&own, &inverse);
    return true;
}

bool keel_game_reparent_in_place(keel_game *game, keel_entity child, keel_entity parent)
{
    const keel_links *hierarchy = keel_game_check_exclusive(game, "change a parent")
                                      ? keel_game_links(game, KEEL_TYPE(keel_parent))
                                      : NULL;
    if (!hierarchy)
        return false;
    keel_world *world = keel_game_world(game);
    keel_transform2 flat;
    keel_transform3 full;
    bool changes = keel_links_target(hierarchy, child) != parent;
    bool has_flat = changes && keel_get(world, child, keel_transform2, &flat);
    bool has_full = changes && keel_get(world, child, keel_transform3, &full);
    keel_affine3 relative[2];
    if ((has_flat && !relative_to(hierarchy, child, parent, false, &relative[0])) ||
        (has_full && !relative_to(hierarchy, child, parent, true, &relative[1])))
        return keel_error_report(keel_game_error_handler(game), KEEL_ERROR_ARGUMENT,
                                 "cannot keep entity " KEEL_ENTITY_FORMAT
                                 " in place under " KEEL_ENTITY_FORMAT
                                 ": that has a scale of zero, or one that is not a number",
                                 KEEL_ENTITY_PARTS(child), KEEL_ENTITY_PARTS(parent));
    if (!keel_set_parent(game, child, parent))
        return false;

    if (has_flat) {
        kg_affine_split2(&relative[0], &flat);
        keel_set_from(world, child, keel_transform2, &flat);
    }
    if (has_full) {
        kg_affine_split3(&relative[1], &full);
        keel_set_from(world, child, keel_transform3, &full);
    }
    return true;
}

bool keel_commands_reparent_in_place(keel_commands *commands, keel_entity child, keel_entity parent)
{
    return keel_cmd_custom(commands, reparent_command, child, parent);
}

void kg_reparent_apply(keel_game *game, const void *payload)
{
    const reparent_command *command = payload;
    const keel_world *world = keel_game_world(game);
    if (!keel_alive(world, command->child))
        keel_game_drop_command(game, command->child, KEEL_ERROR_DEAD, "the entity is not alive");
    else if (command->parent && !keel_alive(world, command->parent))
        keel_cmd_set_parent(keel_game_commands(game), command->child, command->parent);
    else
        keel_game_reparent_in_place(game, command->child, command->parent);
}
