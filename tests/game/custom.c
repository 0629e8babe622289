/* Custom commands, and the groups of a flush. */
#include "fixture.h"

KEEL_COMMAND(Clone, (keel_entity, source));
KEEL_COMMAND(Echo, (int32_t, times));
KEEL_TAG(Ping);

static keel_entity latest_clone;

static void clone(keel_game *game, const void *payload)
{
    keel_world *world = keel_game_world(game);
    keel_entity source = ((const Clone *)payload)->source;
    Health health;
    latest_clone = keel_get(world, source, Health, &health)
                       ? keel_spawn(world, KEEL_VALUE_FROM(Health, &health))
                       : KEEL_NULL_ENTITY;
    note("%s", latest_clone ? "cloned" : "gone");
}

GAME_TEST(custom, sees_the_commands_before_it_and_none_after)
{
    keel_add_command(builder, Clone, clone);
    keel_commands *commands = keel_game_commands(start());
    keel_entity source = keel_cmd_spawn(commands, KEEL_VALUE(Health, 1));
    keel_cmd_set_field(commands, source, Health, most, 2);
    keel_cmd_custom(commands, Clone, source);
    keel_cmd_despawn(commands, source);
    tick(1);
    assert_entity(latest_clone, "Health{points: 1, most: 2}");
    assert_entity(source, "dead");
}

GAME_TEST(custom, still_runs_when_an_entity_in_its_payload_has_died)
{
    keel_add_command(builder, Clone, clone);
    keel_commands *commands = keel_game_commands(start());
    keel_entity source = keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_cmd_despawn(commands, source);
    keel_cmd_custom_from(commands, Clone, &(Clone){source});
    tick(1);
    assert_notes("gone");
    cr_assert(keel_world_count(test.world) == 0 && keel_game_skipped_commands(test.game) == 0);
}

static void echo(keel_game *game, const void *payload)
{
    int32_t times = ((const Echo *)payload)->times;
    keel_edit_state(game, Score)->points++;
    if (times > 1)
        keel_cmd_custom(keel_game_commands(game), Echo, times - 1);
    note("%d", (int)times);
}

GAME_TEST(custom, what_it_records_is_the_next_group_of_the_same_flush)
{
    keel_add_state(builder, Score);
    keel_add_command(builder, Echo, echo);
    keel_commands *commands = keel_game_commands(start());
    keel_cmd_custom(commands, Echo, 3);
    keel_cmd_custom(commands, Echo, 2);
    tick(1);
    assert_notes("3 2 2 1 1");
}

GAME_TEST(custom, groups_past_the_limit_wait_for_the_next_flush)
{
    keel_add_state(builder, Score);
    keel_add_command(builder, Echo, echo);
    keel_commands *commands = keel_game_commands(start());
    const Score *score = keel_state(test.game, Score);
    keel_cmd_custom(commands, Echo, (2 * KEEL_MAX_COMMAND_GROUPS));
    assert_fails(keel_game_flush(test.game), LIMIT, "after 64 groups");
    cr_assert_eq(score->points, KEEL_MAX_COMMAND_GROUPS);
    flush();
    cr_assert_eq(score->points, 2 * KEEL_MAX_COMMAND_GROUPS);
}

static void freeze(const keel_notice *notice, void *context)
{
    cr_assert(keel_cmd_add(context, notice->entity, Frozen));
}

GAME_TEST(custom, what_a_listener_records_is_applied_in_the_same_flush)
{
    keel_add_module(builder, keel_commands_module);
    keel_commands *commands = keel_game_commands(start());
    keel_listener_create(test.world, &(keel_listener_desc){.component = KEEL_TYPE(Target),
                                                           .on = KEEL_NOTICE_ADDED,
                                                           .notice = freeze,
                                                           .context = commands});
    keel_entity entity = keel_cmd_spawn(commands, KEEL_DEFAULT(Target));
    tick(1);
    cr_assert(keel_has(test.world, entity, Frozen));
}

static void note_owned(keel_game *game, const void *payload)
{
    (void)game;
    note("%d", (int)*((const Owned *)payload)->number);
}

GAME_TEST(custom, its_payload_is_destroyed_after_the_handler)
{
    keel_add_command(builder, Owned, note_owned);
    Owned payload = owned(8);
    keel_commands_custom(keel_game_commands(start()), KEEL_TYPE(Owned), &payload);
    flush();
    assert_notes("8");
    cr_assert_eq(test.owned, 0);
}

static void reenter(keel_game *game, const void *payload)
{
    (void)payload;
    assert_fails(keel_game_flush(game), LIFECYCLE, "inside a flush");
    assert_fails(keel_game_update(game), LIFECYCLE, "cannot update");
    cr_assert_not(keel_game_destroy(game));
    assert_reported(LIFECYCLE, "cannot destroy");
    note("refused");
}

GAME_TEST(custom, a_handler_cannot_flush_tick_or_destroy)
{
    keel_add_command(builder, Ping, reenter);
    cr_assert(keel_commands_custom(keel_game_commands(start()), KEEL_TYPE(Ping), NULL));
    tick(1);
    assert_notes("refused");
}

GAME_TEST(custom, needs_exactly_one_handler)
{
    assert_fails(keel_add_command(builder, Clone, NULL), ARGUMENT, "Clone needs a handler");
    keel_add_command(builder_on(1), Clone, clone);
    keel_add_command(test.builder, Clone, echo);
    assert_fails(try_finish(), DUPLICATE, "Clone has two handlers");

    keel_add_command(builder_on(1), Clone, clone);
    keel_commands *commands = keel_game_commands(start());
    assert_refused(keel_cmd_custom(commands, Echo, 1), NOT_FOUND, "Echo has no handler", "keel_add_command");
}

KEEL_COMMAND(Mutiny, (int32_t, unused));

static void mutiny(keel_game *game, const void *payload)
{
    (void)payload;
    assert_fails(keel_game_update(game), LIFECYCLE, "update the game", "from inside");
    cr_assert_not(keel_game_destroy(game));
    assert_reported(LIFECYCLE, "destroy the game", "from inside");
    keel_spawn(test.world);
}

static void hear_mutiny(keel_game *game, const void *event, void *context)
{
    (void)context;
    mutiny(game, event);
}

GAME_TEST(custom, code_that_the_host_sets_off_cannot_tick_or_destroy_the_game)
{
    keel_add_module(builder, keel_event_module);
    keel_add_command(builder, Mutiny, mutiny);
    keel_game *game = start();
    cr_assert(keel_subscribe(game, Mutiny, hear_mutiny, NULL) && keel_emit(game, Mutiny, 0));
    cr_assert(keel_cmd_custom(keel_game_commands(game), Mutiny, 0) && keel_game_flush(game));
    cr_assert_eq(keel_world_count(test.world), 2);
    tick(1);
}
