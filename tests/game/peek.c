/* Reading back what has been recorded. */
#include "fixture.h"

static keel_entity subject;

static void assert_peek(keel_commands *commands, keel_recorded expected, int32_t points, int32_t most)
{
    Health health = {1, 2};
    cr_assert_eq(keel_commands_peek(commands, subject, KEEL_TYPE(Health), NULL), expected);
    cr_assert_eq(keel_cmd_peek(commands, subject, Health, &health), expected);
    cr_assert(expected > KEEL_RECORDED_PRESENT || (health.points == points && health.most == most),
              "found %d and %d", (int)health.points, (int)health.most);
}

static keel_commands *start_with_subject(void)
{
    keel_add_module(test.builder, keel_commands_module);
    subject = keel_spawn(keel_game_world(start()), KEEL_VALUE(Health, 1, 2));
    return keel_game_commands(test.game);
}

GAME_TEST(peek, plays_the_commands_onto_the_present_value)
{
    keel_commands *commands = start_with_subject();
    keel_cmd_add(commands, subject, Frozen);
    assert_peek(commands, KEEL_RECORDED_NOTHING, 1, 2);
    keel_cmd_add(commands, subject, Health);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 1, 2);
    keel_cmd_set_field(commands, subject, Health, most, 5);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 1, 5);
    keel_cmd_set(commands, subject, Health, 7);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 7, 0);
    keel_cmd_remove(commands, subject, Health);
    assert_peek(commands, KEEL_RECORDED_REMOVED, 0, 0);
    keel_cmd_set_field(commands, subject, Health, most, 6);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 80, 6);
    keel_cmd_despawn(commands, subject);
    keel_cmd_set(commands, subject, Health, 9);
    assert_peek(commands, KEEL_RECORDED_DESPAWNED, 0, 0);

    flush();
    assert_peek(commands, KEEL_RECORDED_NOTHING, 1, 2);
    subject = keel_cmd_spawn(commands);
    keel_cmd_add(commands, subject, Health);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 80, 100);
    assert_refused(keel_commands_peek(commands, subject, KEEL_TYPE(float), NULL), TYPE, "float");
}

KEEL_SYSTEM(set_by_batch, (batch, Healths, batch), (commands, commands))
{
    assert_peek(commands, KEEL_RECORDED_NOTHING, 1, 2);
    keel_cmd_set_field(commands, subject, Health, most, batch.health.points[0]);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 1, batch.health.points[0]);
}

KEEL_SYSTEM(set_once, (commands, commands))
{
    assert_peek(commands, KEEL_RECORDED_NOTHING, 1, 2);
    keel_cmd_set_field(commands, subject, Health, points, 30);
    assert_peek(commands, KEEL_RECORDED_PRESENT, 30, 2);
}

GAME_TEST(peek, sees_only_this_run_of_this_system_and_this_batch)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        keel_add_system(builder_on(threads), KEEL_UPDATE, set_by_batch);
        keel_add_system(test.builder, KEEL_UPDATE, set_once);
        start_with_subject();
        spawn_batches(100, NULL);
        keel_game_enable(test.game, KEEL_FLUSH, false);
        tick(2);
        flush();
        assert_entity(subject, "Health{points: 30, most: 99}");
    }
}

KEEL_SYSTEM(use_both, (commands, own), (game, game))
{
    keel_commands *hosts = keel_game_commands(game);
    keel_cmd_set_field(own, subject, Health, most, 6);
    for (int round = 0; round < 2; round++) {
        assert_peek(hosts, KEEL_RECORDED_PRESENT, 5, 6);
        assert_peek(own, KEEL_RECORDED_PRESENT, 1, 6);
    }
    flush();
    assert_peek(own, KEEL_RECORDED_NOTHING, 1, 2);
}

GAME_TEST(peek, the_host_sees_the_whole_queue_without_disturbing_a_systems_view)
{
    keel_add_system(builder, KEEL_UPDATE, use_both);
    keel_commands *commands = start_with_subject();
    keel_cmd_set_field(commands, subject, Health, points, 5);
    tick(1);
    assert_entity(subject, "Health{points: 5, most: 6}");
}
