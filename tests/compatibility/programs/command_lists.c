/* Lists of commands that a service keeps in the game's state, custom spawns, and an early flush. Prints:
 *   after a restore the list gives 2 more coins, and the purse 9
 *   minted a coin of 50, which the same tick sees among 4
 *   has 1, enabled 1; 2 bells dropped
 *   skipped 1, refused 1
 */
#include <keel/game.h>
#include <stdio.h>

KEEL_COMPONENT(Coin, (int32_t, value), toggleable);
KEEL_QUERY(Coins, (read, Coin, coin));
KEEL_COMMAND(Mint, (int32_t, value));
KEEL_COMMAND(Melt, (keel_entity, coin));
KEEL_STATE(Treasury, (keel_entity, minted));
KEEL_TAG(Bell);

typedef struct keel_commands Macro;
KEEL_SERVICE(Macro);

static void *create_macro(keel_game *game, void *context)
{
    (void)context;
    return keel_commands_create(game);
}

static void dispose_macro(void *list)
{
    keel_commands_destroy(list);
}

static void write_macro(const void *list, keel_section *section)
{
    keel_commands_write(list, section);
}

static bool read_macro(void *list, keel_section *section)
{
    return keel_commands_read(list, section);
}

static keel_entity swap(keel_entity entity, void *pair)
{
    const keel_entity *entities = pair;
    return entity == entities[0] ? entities[1] : entity;
}

static void replay_a_list(keel_game *game)
{
    keel_world *world = keel_game_world(game);
    keel_entity purses[] = {keel_spawn(world), keel_spawn(world)};
    keel_commands *list = keel_service(game, Macro);
    keel_cmd_spawn(list, KEEL_VALUE(Coin, 1));
    keel_cmd_set(list, purses[0], Coin, 9);
    keel_commands_remap(list, swap, purses);

    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_game_capture(game, snapshot);
    keel_commands_clear(list);
    keel_game_restore(game, snapshot);
    keel_snapshot_destroy(snapshot);

    keel_commands_submit(keel_game_commands(game), list);
    keel_commands_submit(keel_game_commands(game), list);
    Coin coin;
    if (keel_game_flush(game) && keel_get(world, purses[1], Coin, &coin))
        printf("after a restore the list gives %zu more coins, and the purse %d\n",
               keel_world_count(world) - 2, (int)coin.value);
}

static bool mint(keel_game *game, const void *payload, keel_entity entity, const keel_edit *edits,
                 size_t count)
{
    keel_world *world = keel_game_world(game);
    return keel_entity_spawn_reserved(world, entity, edits, count) &&
           keel_set(world, entity, Coin, ((const Mint *)payload)->value);
}

static void melt(keel_game *game, const void *payload)
{
    keel_game_drop_command(game, ((const Melt *)payload)->coin, KEEL_ERROR_DEAD, "it was spent");
}

KEEL_SYSTEM(order, (commands, commands), (write, Treasury, treasury), (event_writer, Bell, bells))
{
    treasury->minted = keel_commands_custom_spawn(commands, KEEL_TYPE(Mint), &(Mint){50});
    keel_cmd_custom(commands, Melt, treasury->minted);
    if (keel_game_tick(keel_commands_game(commands)) == 1)
        keel_commands_fail(commands, KEEL_ERROR_LIMIT, "only %d a day", 1);
    for (int i = 0; i < 5; i++)
        keel_send(bells, Bell);
}

KEEL_SYSTEM(weigh, (query, Coins, coins), (lookup, Coin, scales), (read, Treasury, treasury),
            (event_reader, Bell, bells))
{
    Coin coin;
    if (keel_read(scales, treasury->minted, Coin, &coin))
        printf("minted a coin of %d, which the same tick sees among %zu\n", (int)coin.value,
               keel_query_count(coins));
    printf("has %d, enabled %d; %d bells dropped\n", keel_lookup_has(scales, treasury->minted),
           keel_lookup_enabled(scales, treasury->minted), (int)keel_event_dropped(bells));
}

static void count(const keel_error *error, void *context)
{
    (void)error;
    ++*(int *)context;
}

int main(void)
{
    int refusals = 0;
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.on_error = {count, &refusals}});
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_commands_config, .strict = false);
    keel_add_state(builder, Treasury);
    keel_add_event(builder, Bell, .capacity = 3);
    keel_add_command(builder, Mint, .spawn = mint);
    keel_add_command(builder, Melt, .handler = melt);
    keel_add_service(builder, Macro, .create = create_macro, .dispose = dispose_macro,
                     .store = {.write = write_macro, .read = read_macro});
    keel_add_system(builder, KEEL_UPDATE, order);
    keel_add_system(builder, KEEL_UPDATE, keel_flush, .name = "early_flush");
    keel_add_system(builder, KEEL_UPDATE, weigh, .after = "early_flush");
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    replay_a_list(game);
    keel_game_update(game);
    printf("skipped %d, refused %d\n", (int)keel_game_skipped_commands(game), refusals);
    keel_game_destroy(game);
    return 0;
}
