/* Every macro of prefabs and transforms, with positional values, in what C11 and C++17 have in common.
 *
 * Prints:
 *   entities 10, points 90, armour 2
 *   flat at 5 2, deep at 1 2 3
 *   clones: points 5, flagged 1
 */
#include <keel/game.h>
#include <keel/modules/prefab.h>
#include <keel/modules/transform.h>
#include <stdio.h>

KEEL_COMPONENT(Health, (int32_t, points), (int32_t, armour));
KEEL_TAG(Flag);

KEEL_SYSTEM(launch, (commands, commands))
{
    keel_cmd_instantiate(commands, "ship", KEEL_VALUE(Health, 1, 1), KEEL_WITHOUT(Flag));
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_prefab_module);
    keel_add_module(builder, keel_transform_module);
    keel_add_system(builder, KEEL_UPDATE, launch);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_entity ship = keel_define_prefab(game, "ship", KEEL_VALUE(Health, 30, 2), KEEL_AT2(0, 0));
    keel_define_child(game, ship, "turret", KEEL_AT2(1, 0), KEEL_AT3(1, 2, 3));
    keel_define_variant(game, "flagship", "ship", KEEL_WITH_FIELD(Health, points, 90), KEEL_DEFAULT(Flag));
    keel_entity flagship =
        keel_instantiate(game, "flagship", KEEL_WITH_FIELD(keel_transform2, position, {4, 2}));
    keel_instantiate(game, "ship", KEEL_AT2(1, 2));
    keel_instantiate_many(game, "ship", NULL, 2, KEEL_AT2(7, 7));
    keel_game_update(game);

    keel_world *world = keel_game_world(game);
    keel_entity turret = keel_links_find(keel_game_links(game, KEEL_TYPE(keel_parent)), flagship, "turret");
    Health health;
    keel_pose2 flat;
    keel_pose3 deep;
    if (!keel_get(world, flagship, Health, &health) || !keel_get(world, turret, keel_pose2, &flat) ||
        !keel_get(world, turret, keel_pose3, &deep))
        return 1;
    printf("entities %d, points %d, armour %d\n", (int)keel_world_count(world), (int)health.points,
           (int)health.armour);
    printf("flat at %g %g, deep at %g %g %g\n", flat.current.position.raw[0], flat.current.position.raw[1],
           deep.current.position.raw[0], deep.current.position.raw[1], deep.current.position.raw[2]);

    keel_get(world, keel_clone_tree(game, flagship, KEEL_VALUE(Health, 5, 6)), Health, &health);
    keel_entity later = keel_cmd_clone_tree(keel_game_commands(game), flagship);
    keel_game_flush(game);
    printf("clones: points %d, flagged %d\n", (int)health.points, keel_has(world, later, Flag));
    keel_game_destroy(game);
    return 0;
}
