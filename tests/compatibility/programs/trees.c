/* Hierarchies with a rule, clones and prefabs of them, their poses, and their contacts. Prints:
 *   relation keel.parent, acyclic 1: ship mast flag gun, and mast comes before gun
 *   the rule objects 1, a cycle 1
 *   mast at 11 2, halfway 6 1; its point 1 1 is at 12 3
 *   flag stays at 11 5, now 1 3 from the ship; then at 11 5 with no parent
 *   in 3D: 2 3 4, halfway at 0.5, matrix has 3
 *   3 entities, 6 with a clone, 9 with another, 6 once that is a prefab 1
 *   visited 2, 1 contact
 */
#include <keel/modules/prefab.h>
#include <keel/modules/spatial.h>
#include <keel/modules/transform.h>
#include <stdio.h>

KEEL_TAG(Anchor);

static keel_entity ship, mast, flag, gun;

static const char *nothing_on_anchors(const keel_links *links, keel_entity source, keel_entity target,
                                      void *context)
{
    (void)source, (void)context;
    return keel_has(keel_links_world(links), target, Anchor) ? "nothing hangs from an anchor" : NULL;
}

static keel_entity part(keel_game *game, const char *name, keel_entity parent, float x, float y)
{
    keel_entity entity = keel_spawn(keel_game_world(game), KEEL_AT2(x, y));
    keel_entity_set_name(keel_game_world(game), entity, name);
    keel_set_parent(game, entity, parent);
    return entity;
}

static void walk(keel_game *game)
{
    keel_world *world = keel_game_world(game);
    keel_relation_info relation;
    if (!keel_game_relation_at(game, 0, &relation))
        return;
    printf("relation %s, acyclic %d:", relation.link->name, relation.desc.acyclic);
    for (keel_entity entity = ship; entity; entity = keel_links_walk(relation.links, ship, entity))
        printf(" %s", keel_entity_name(world, entity));
    printf(", and %s comes before gun\n", keel_entity_name(world, keel_links_previous(relation.links, gun)));

    keel_entity anchor = keel_spawn(world, KEEL_DEFAULT(Anchor));
    printf("the rule objects %d, a cycle %d\n",
           keel_links_obstacle(relation.links, gun, anchor).code == KEEL_ERROR_ARGUMENT,
           keel_links_obstacle(relation.links, ship, flag).code == KEEL_ERROR_CYCLE);
    keel_despawn(world, anchor);
}

static keel_pose2 pose_after_a_tick(keel_game *game, keel_entity entity)
{
    keel_pose2 pose = {.placed = false};
    keel_game_update(game);
    keel_get(keel_game_world(game), entity, keel_pose2, &pose);
    return pose;
}

static void move(keel_game *game)
{
    keel_world *world = keel_game_world(game);
    keel_game_update(game);
    keel_set(world, ship, keel_transform2, .position = {{10, 2}}, .scale = {{1, 1}});
    keel_pose2 pose = pose_after_a_tick(game, mast);
    vec2s halfway = keel_affine2_blend(pose.previous, pose.current, 0.5f).position;
    vec2s point = keel_affine2_apply(pose.current, (vec2s){{1, 1}});
    printf("mast at %g %g, halfway %g %g; its point 1 1 is at %g %g\n", pose.current.position.x,
           pose.current.position.y, halfway.x, halfway.y, point.x, point.y);

    keel_transform2 local;
    keel_game_reparent_in_place(game, flag, ship);
    vec2s at = pose_after_a_tick(game, flag).current.position;
    if (keel_get(world, flag, keel_transform2, &local))
        printf("flag stays at %g %g, now %g %g from the ship; ", at.x, at.y, local.position.x,
               local.position.y);
    keel_commands_reparent_in_place(keel_game_commands(game), flag, KEEL_NULL_ENTITY);
    at = pose_after_a_tick(game, flag).current.position;
    printf("then at %g %g with no parent\n", at.x, at.y);
    keel_despawn(world, flag);
}

static void in_three_dimensions(void)
{
    keel_affine3 from = {.x = {{1, 0, 0}}, .y = {{0, 1, 0}}, .z = {{0, 0, 1}}}, to = from;
    to.position = (vec3s){{1, 2, 3}};
    vec3s point = keel_affine3_apply(to, (vec3s){{1, 1, 1}});
    float matrix[4][4];
    keel_affine3_matrix(to, matrix);
    printf("in 3D: %g %g %g, halfway at %g, matrix has %g\n", point.x, point.y, point.z,
           keel_affine3_blend(from, to, 0.5f).position.x, matrix[3][2]);
}

static void copy(keel_game *game)
{
    const keel_world *world = keel_game_world(game);
    printf("%zu entities, ", keel_world_count(world));
    keel_game_clone_tree(game, ship, NULL, 0);
    printf("%zu with a clone, ", keel_world_count(world));
    keel_entity model = keel_commands_clone_tree(keel_game_commands(game), ship, NULL, 0);
    keel_game_flush(game);
    printf("%zu with another, ", keel_world_count(world));
    keel_prefab_adopt(game, "ship", model);
    printf("%zu once that is a prefab %d\n", keel_world_count(world),
           keel_prefab_find(game, "ship") == model);
}

static bool go_on(const keel_spatial_hit *hit, void *context)
{
    (void)context;
    return hit->radius == 2;
}

static void touch(keel_game *game)
{
    keel_set(keel_game_world(game), mast, keel_collider, .radius = 2, .contacts = 1);
    keel_set(keel_game_world(game), gun, keel_collider, .radius = 2);
    keel_game_update(game);
    const keel_spatial *spatial = keel_game_spatial(game);
    size_t count, visited = keel_spatial_visit(spatial, &(keel_overlap_desc){.radius = 50}, go_on, NULL);
    const keel_contact *contacts = keel_spatial_contacts(spatial, mast, &count);
    if (contacts && contacts[0].other == gun)
        printf("visited %zu, %zu contact\n", visited, count);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_transform_module);
    keel_add_module(builder, keel_prefab_module);
    keel_add_spatial(builder, .position = KEEL_TYPE(keel_pose2), .fields = "current.position");
    keel_builder_add_link_rule(builder, KEEL_TYPE(keel_parent), nothing_on_anchors, NULL);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    ship = part(game, "ship", KEEL_NULL_ENTITY, 0, 0);
    mast = part(game, "mast", ship, 1, 0);
    flag = part(game, "flag", mast, 0, 3);
    gun = part(game, "gun", ship, -1, 0);
    walk(game);
    move(game);
    in_three_dimensions();
    copy(game);
    touch(game);
    keel_game_destroy(game);
    return 0;
}
