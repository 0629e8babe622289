/* A ship with a turret is defined once, varied, and spawned singly, in bulk and by command. Prints:
 *   templates count for nothing: 0 entities
 *   flagship: 90 points at 4, 2
 *   its turret belongs to it: yes
 *   with a squadron of three: 8 entities
 *   with the reinforcement: 10 entities
 */
#include <keel/game.h>
#include <keel/modules/prefab.h>
#include <stdio.h>

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Health, (int32_t, points), (int32_t, armour));
KEEL_COMPONENT(Gun, (float, range), (keel_entity, owner));

KEEL_SYSTEM(define_ships, (game, game))
{
    keel_entity ship = keel_define_prefab(game, "ship", KEEL_VALUE(Health, 30, 2), KEEL_DEFAULT(Position));
    keel_define_child(game, ship, "turret", KEEL_VALUE(Gun, .range = 8, .owner = ship));
    keel_define_variant(game, "flagship", "ship", KEEL_WITH_FIELD(Health, points, 90));
}

KEEL_SYSTEM(reinforce, (commands, commands))
{
    keel_entity ship = keel_cmd_instantiate(commands, "ship", KEEL_VALUE(Position, -10, 0));
    keel_cmd_set_field(commands, ship, Health, armour, 5);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_prefab_module);
    keel_add_system(builder, KEEL_STARTUP, define_ships);
    keel_add_system(builder, KEEL_UPDATE, reinforce);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;
    keel_world *world = keel_game_world(game);
    printf("templates count for nothing: %d entities\n", (int)keel_world_count(world));

    keel_entity flagship = keel_instantiate(game, "flagship", KEEL_VALUE(Position, 4, 2));
    keel_entity turret = keel_links_find(keel_game_links(game, KEEL_TYPE(keel_parent)), flagship, "turret");
    Health health;
    Position position;
    Gun gun;
    keel_get(world, flagship, Health, &health);
    keel_get(world, flagship, Position, &position);
    keel_get(world, turret, Gun, &gun);
    printf("flagship: %d points at %g, %g\n", (int)health.points, position.x, position.y);
    printf("its turret belongs to it: %s\n", gun.owner == flagship ? "yes" : "no");

    const Position wedge[] = {{0, 0}, {-1, 1}, {-1, -1}};
    keel_instantiate_many(game, "ship", NULL, 3, KEEL_ARRAY(Position, wedge));
    printf("with a squadron of three: %d entities\n", (int)keel_world_count(world));

    keel_game_update(game);
    printf("with the reinforcement: %d entities\n", (int)keel_world_count(world));
    keel_game_destroy(game);
    return 0;
}
