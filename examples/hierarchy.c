/* A ship with parts, a missile that follows one of them, and a pilot who gets out in time. Prints:
 *   ship: turret barrel pilot
 *   the missile follows the barrel
 *   pilot: parachute
 *   the missile follows nothing, and 3 entities are left
 */
#include <keel/game.h>
#include <keel/modules/hierarchy.h>
#include <stdio.h>

KEEL_RELATION(Follows, Followers);

static keel_entity add_part(keel_game *game, const char *name, keel_entity parent)
{
    keel_entity part = keel_spawn(keel_game_world(game));
    keel_entity_set_name(keel_game_world(game), part, name);
    keel_set_parent(game, part, parent);
    return part;
}

static void print_tree(const keel_links *hierarchy, keel_entity root)
{
    const keel_world *world = keel_links_world(hierarchy);
    printf("%s:", keel_entity_name(world, root));
    for (keel_entity part = root; (part = keel_links_walk(hierarchy, root, part));)
        printf(" %s", keel_entity_name(world, part));
    printf("\n");
}

KEEL_SYSTEM(abandon_ship, (links, keel_parent, hierarchy), (commands, commands))
{
    keel_entity ship = keel_links_find(hierarchy, KEEL_NULL_ENTITY, "ship");
    if (!ship)
        return;
    /* Links change before the despawn cascades, so the pilot lives. */
    keel_cmd_despawn(commands, ship);
    keel_cmd_unlink(commands, keel_links_find(hierarchy, ship, "pilot"), keel_parent);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_hierarchy_module);
    keel_add_relation(builder, Follows);
    keel_add_system(builder, KEEL_UPDATE, abandon_ship);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    const keel_links *hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    const keel_links *follows = keel_game_links(game, KEEL_TYPE(Follows));
    keel_entity ship = add_part(game, "ship", KEEL_NULL_ENTITY);
    add_part(game, "barrel", add_part(game, "turret", ship));
    keel_entity pilot = add_part(game, "pilot", ship);
    print_tree(hierarchy, ship);

    keel_entity missile = keel_spawn(world);
    keel_link(game, missile, Follows, keel_links_find(hierarchy, ship, "turret/barrel"));
    printf("the missile follows the %s\n", keel_entity_name(world, keel_links_target(follows, missile)));

    keel_game_update(game);
    add_part(game, "parachute", pilot);
    print_tree(hierarchy, pilot);
    printf("the missile follows %s, and %d entities are left\n",
           keel_has(world, missile, Follows) ? "something" : "nothing", (int)keel_world_count(world));
    keel_game_destroy(game);
    return 0;
}
