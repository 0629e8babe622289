/* A reactive system keeps a health bar up to date, and an observer drops loot when its owner dies. Prints:
 *   tick 1: show a bar of 2
 *   tick 2: hide the bar
 *   tick 2: show a bar of 1
 *   tick 4: drop 30 coins
 *   tick 5: hide the bar
 */
#include <keel/game.h>
#include <keel/modules/reaction.h>
#include <stdio.h>

KEEL_COMPONENT(Health, (int32_t, points));
KEEL_COMPONENT(Purse, (int32_t, coins));
KEEL_COMPONENT(Loot, (int32_t, coins));

KEEL_SYSTEM(show_bar, (change, change), (lookup, Health, healths), (time, time))
{
    Health health;
    if (keel_read(healths, change->entity, Health, &health))
        printf("tick %d: show a bar of %d\n", (int)time->tick, (int)health.points);
}

KEEL_SYSTEM(hide_bar, (time, time))
{
    printf("tick %d: hide the bar\n", (int)time->tick);
}

/* The entity is still whole while its observers run. */
KEEL_SYSTEM(drop_loot, (notice, notice), (lookup, Purse, purses), (commands, commands), (time, time))
{
    Purse purse = {0};
    keel_read(purses, notice->entity, Purse, &purse);
    keel_cmd_spawn(commands, KEEL_VALUE(Loot, purse.coins));
    printf("tick %d: drop %d coins\n", (int)time->tick, (int)purse.coins);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_core_module);
    keel_add_reactive(builder, KEEL_UPDATE, show_bar, KEEL_TYPE(Health), .cleanup = KEEL_FUNCTION(hide_bar));
    keel_add_observer(builder, drop_loot, KEEL_TYPE(Purse), KEEL_NOTICE_DESPAWNING);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_entity goblin = keel_spawn(world, KEEL_VALUE(Health, 2), KEEL_VALUE(Purse, 30));
    keel_game_update(game);
    keel_set(world, goblin, Health, 1);
    keel_game_update(game);
    /* The same value again is no change. */
    keel_set(world, goblin, Health, 1);
    keel_game_update(game);
    keel_cmd_despawn(keel_game_commands(game), goblin);
    keel_game_update(game);
    keel_game_update(game);
    keel_game_destroy(game);
    return 0;
}
