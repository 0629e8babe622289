/* Every macro of relations, the hierarchy and reactions, in what C11 and C++17 have in common. Prints:
 *   a follower came
 *   a follower came
 *   a parent gained, of 2
 *   a parent gained, of 2
 *   a parent undone
 *   1 child, 0 followers, 1 docked, names up to 255
 */
#include <keel/game.h>
#include <keel/modules/hierarchy.h>
#include <keel/modules/reaction.h>
#include <keel/modules/relation.h>
#include <stdio.h>

KEEL_RELATION(Follows, Followers);
KEEL_RELATION_NAMED(DockedAt, "port.docked_at", Docked, "port.docked");

KEEL_SYSTEM(greet, (notice, notice))
{
    printf("a follower %s\n", notice->kind == KEEL_NOTICE_ADDED ? "came" : "went");
}

KEEL_SYSTEM(adopted, (change, change), (links, keel_parent, hierarchy))
{
    int siblings = 0;
    KEEL_SOURCES(sibling, hierarchy, keel_links_target(hierarchy, change->entity))
        siblings++;
    printf("a parent %s, of %d\n", change->kind == KEEL_GAINED ? "gained" : "changed", siblings);
}

KEEL_SYSTEM(orphaned)
{
    printf("a parent undone\n");
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_hierarchy_module);
    keel_add_relation(builder, Follows);
    keel_add_relation(builder, DockedAt, true, true);
    keel_add_observer(builder, greet, KEEL_TYPE(Follows), KEEL_NOTICE_ADDED);
    keel_add_reactive(builder, KEEL_UPDATE, adopted, KEEL_TYPE(keel_parent), 0, KEEL_FUNCTION(orphaned));
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_commands *commands = keel_game_commands(game);
    keel_entity duck = keel_spawn(world);
    keel_entity first = keel_spawn(world);
    keel_entity second = keel_spawn(world);
    keel_link(game, first, Follows, duck);
    keel_set_parent(game, first, duck);
    keel_cmd_link(commands, second, Follows, duck);
    keel_cmd_link(commands, second, DockedAt, duck);
    keel_cmd_set_parent(commands, second, duck);
    keel_game_flush(game);
    keel_cmd_unlink(commands, second, Follows);
    keel_game_update(game);
    keel_unlink(game, first, Follows);
    keel_unlink(game, first, keel_parent);
    keel_game_update(game);

    keel_children children = {0, 0, 0};
    Docked docked = {0, 0, 0};
    keel_get(world, duck, keel_children, &children);
    keel_get(world, duck, Docked, &docked);
    printf("%d child, %d followers, %d docked, names up to %d\n", (int)children.count,
           (int)keel_has(world, duck, Followers), (int)docked.count, KEEL_MAX_PATH_NAME);
    keel_game_destroy(game);
    return 0;
}
