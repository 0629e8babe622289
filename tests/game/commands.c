/* Commands: when they apply, how they merge, and what becomes of those on the dead. */
#include "fixture.h"

KEEL_COMPONENT(OtherHealth, named("Health"), (float, points));

static keel_entity subject;

static keel_commands *start_with_commands(void)
{
    keel_add_module(test.builder, keel_commands_module);
    return keel_game_commands(start());
}

KEEL_SYSTEM(spawn_subject, (commands, commands))
{
    subject = keel_cmd_spawn(commands, KEEL_VALUE(Health, 1, 2), KEEL_DEFAULT(Frozen));
}

KEEL_SYSTEM(census, (world_read, world), (call, call))
{
    note("%s:%zu", keel_call_name(call), keel_world_count(world));
}

GAME_TEST(commands, those_of_startup_apply_in_the_first_ticks_flush)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_system(builder, KEEL_STARTUP, spawn_subject);
    keel_add_system(builder, KEEL_UPDATE_LAST, census, .name = "last");
    keel_add_system(builder, KEEL_UPDATE_POST, census, .name = "after");
    keel_add_system(builder, KEEL_UPDATE_POST, census, .name = "before", .before = KEEL_FLUSH);
    start();
    cr_assert(keel_entity_reserved(test.world, subject));
    tick(1);
    assert_notes("last:0 before:0 after:1");
    assert_entity(subject, "Frozen Health{points: 1, most: 2}");
}

GAME_TEST(commands, those_recorded_after_the_flush_wait_for_the_next_tick)
{
    keel_add_system(builder, KEEL_UPDATE_POST, spawn_subject, .after = KEEL_FLUSH);
    start_with_commands();
    tick(1);
    cr_assert_eq(keel_world_count(test.world), 0);
    tick(1);
    cr_assert_eq(keel_world_count(test.world), 1);
}

KEEL_SYSTEM(spawn_and_flush, (commands, commands), (game, game))
{
    keel_entity entity = keel_cmd_spawn(commands);
    cr_assert(keel_game_flush(game) && keel_alive(test.world, entity));
    cr_assert(keel_cmd_spawn(commands));
}

GAME_TEST(commands, a_user_can_schedule_more_flushes)
{
    keel_add_system(builder, KEEL_UPDATE, spawn_subject);
    keel_add_system(builder, KEEL_UPDATE, census, .name = "a");
    keel_add_system(builder, KEEL_UPDATE, keel_flush, .name = "early");
    keel_add_system(builder, KEEL_UPDATE, census, .name = "b");
    keel_add_system(builder, KEEL_UPDATE, spawn_and_flush);
    keel_add_system(builder, KEEL_UPDATE, census, .name = "c");
    start_with_commands();
    tick(1);
    assert_notes("a:0 b:1 c:2");
    cr_assert_eq(keel_world_count(test.world), 3);
}

KEEL_SYSTEM(kill_subject, (commands, commands))
{
    keel_cmd_despawn(commands, subject);
}

KEEL_SYSTEM(give, (commands, commands), (data, Config, number))
{
    Owned value = owned(number->speed);
    cr_assert(keel_cmd_set_from(commands, subject, Owned, &value));
}

static void kill_give_and_kill(void)
{
    keel_add_system(test.builder, KEEL_UPDATE, kill_subject);
    keel_add_system(test.builder, KEEL_UPDATE, give, .data = KEEL_DEFAULT(Config));
    keel_add_system(test.builder, KEEL_UPDATE, kill_subject, .name = "again");
    start_with_commands();
    subject = keel_spawn(test.world, KEEL_DEFAULT(Health));
    note_notices();
    tick(1);
    assert_entity(subject, "dead");
    assert_notes("despawning -Health");
    cr_assert_eq(test.owned, 0);
    cr_assert_eq(keel_game_skipped_commands(test.game), 2);
}

GAME_TEST(commands, a_despawn_is_final_and_what_follows_is_quietly_skipped)
{
    kill_give_and_kill();
}

GAME_TEST(commands, in_strict_mode_a_skip_is_an_error_that_names_the_system)
{
    keel_add_resource(builder, keel_commands_config, .strict = true);
    kill_give_and_kill();
    assert_among(DEAD, "system give to set Owned", "v1", "not alive");
    assert_among(DEAD, "system again to despawn");
    assert_error_count(2);

    keel_cmd_remove(keel_game_commands(test.game), subject, Health);
    keel_game_flush(test.game);
    assert_reported(DEAD, "the host to remove Health");
}

GAME_TEST(commands, the_later_system_wins_and_the_loser_is_destroyed)
{
    builder = builder_on(4);
    keel_add_system(builder, KEEL_UPDATE, give, .name = "late", .after = "early",
                    .data = KEEL_VALUE(Config, 2));
    keel_add_system(builder, KEEL_UPDATE, give, .name = "early", .data = KEEL_VALUE(Config, 1));
    start_with_commands();
    subject = keel_spawn(test.world);
    note_notices();
    tick(1);
    Owned value = {0};
    cr_assert(keel_get(test.world, subject, Owned, &value) && *value.number == 2);
    cr_assert_eq(test.owned, 1);
    assert_notes("+Owned");
}

GAME_TEST(commands, remove_then_set_keeps_the_component_and_set_then_remove_does_not)
{
    keel_commands *commands = start_with_commands();
    keel_entity first = keel_spawn(test.world, KEEL_VALUE(Health, 1));
    keel_entity second = keel_spawn(test.world, KEEL_VALUE(Health, 2));
    keel_cmd_remove(commands, first, Health);
    keel_cmd_set(commands, second, Health, 4);
    keel_cmd_set(commands, first, Health, 3);
    keel_cmd_remove(commands, second, Health);
    note_notices();
    flush();
    assert_entity(first, "Health{points: 3, most: 0}");
    assert_entity(second, "");
    assert_notes("=Health -Health");
    cr_assert_eq(keel_query_count(keel_query_create(test.world, KEEL_TYPE(Healths))), 1);
}

GAME_TEST(commands, add_keeps_a_value_and_starts_from_the_default_after_a_remove)
{
    keel_commands *commands = start_with_commands();
    subject = keel_spawn(test.world, KEEL_VALUE(Health, 1, 1), KEEL_VALUE(Position, 5, 6));
    keel_cmd_add(commands, subject, Position);
    keel_cmd_set_field(commands, subject, Position, y, 7);
    keel_cmd_add(commands, subject, Frozen);
    keel_cmd_remove(commands, subject, Frozen);
    keel_cmd_remove(commands, subject, Health);
    keel_cmd_add(commands, subject, Health);
    flush();
    assert_entity(subject, "Health{points: 80, most: 100} Position{x: 5, y: 7}");

    subject = keel_cmd_spawn(commands, KEEL_DEFAULT(Shield));
    keel_cmd_set_field(commands, subject, Health, most, 9);
    keel_cmd_enable(commands, subject, Shield, false);
    flush();
    Health health = {0};
    cr_assert(keel_get(test.world, subject, Health, &health) && health.points == 80 && health.most == 9);
    cr_assert(keel_has(test.world, subject, Shield) && !keel_enabled(test.world, subject, Shield));
}

static void note_whether_frozen(const keel_notice *notice, void *context)
{
    (void)context;
    note("%s", keel_has(notice->world, notice->entity, Frozen) ? "frozen" : "not yet");
}

GAME_TEST(commands, two_adds_make_one_move_and_a_listener_sees_both)
{
    keel_commands *commands = start_with_commands();
    subject = keel_spawn(test.world, KEEL_DEFAULT(Position));
    keel_listener_create(test.world, &(keel_listener_desc){.component = KEEL_TYPE(Health),
                                                           .on = KEEL_NOTICE_ADDED,
                                                           .notice = note_whether_frozen});
    keel_cmd_add(commands, subject, Health);
    keel_cmd_add(commands, subject, Frozen);
    flush();
    assert_notes("frozen");
    keel_table_info table;
    for (size_t index = 0; keel_world_table_at(test.world, index, &table); index++)
        cr_assert_neq(table.component_count, 2);
}

GAME_TEST(commands, an_entity_that_is_spawned_and_despawned_at_once_never_lives)
{
    keel_commands *commands = start_with_commands();
    note_notices();
    Owned value = owned(1);
    subject = keel_cmd_spawn(commands, KEEL_VALUE_FROM(Owned, &value));
    keel_cmd_despawn(commands, subject);
    flush();
    assert_notes("");
    cr_assert_not(keel_alive(test.world, subject) || keel_entity_reserved(test.world, subject));
    cr_assert(test.owned == 0 && keel_game_skipped_commands(test.game) == 0);
}

GAME_TEST(commands, those_never_applied_are_destroyed_with_the_game)
{
    keel_add_system(builder, KEEL_SHUTDOWN, give, .data = KEEL_DEFAULT(Config));
    start_with_commands();
    subject = keel_spawn(test.world);
    cr_assert(keel_game_stop(test.game));
    assert_entity(subject, "");
    cr_assert_eq(test.owned, 1);
}

GAME_TEST(commands, a_malformed_one_is_refused_when_recorded)
{
    keel_commands *commands = start_with_commands();
    const keel_type *health = KEEL_TYPE(Health);
    subject = keel_spawn(test.world);
    assert_refused(keel_cmd_enable(commands, subject, Health, false), TYPE, "Health", "toggleable");
    assert_refused(keel_cmd_set_field(commands, subject, Owned, number, NULL), ARGUMENT,
                   "Owned.number alone");
    assert_refused(
        keel_commands_edit(commands, subject, ((keel_edit){KEEL_EDIT_SET_FIELD, 2, health, &subject})),
        ARGUMENT, "field 2 of Health");
    assert_refused(keel_commands_edit(commands, subject, ((keel_edit){KEEL_EDIT_SET_FIELD, 0, health, NULL})),
                   ARGUMENT, "NULL");
    assert_refused(
        keel_commands_edit(commands, subject, ((keel_edit){KEEL_EDIT_DISABLE + 1, 0, health, NULL})),
        ARGUMENT, "no known kind");
    assert_refused(keel_cmd_add(commands, subject, float), TYPE, "float cannot be a component");
    assert_refused(keel_commands_spawn(commands, NULL, 1), ARGUMENT, "`values` is NULL");

    Owned kept = owned(1);
    assert_refused(keel_cmd_spawn(commands, KEEL_VALUE_FROM(Owned, &kept), KEEL_DEFAULT(float)), TYPE,
                   "float");
    disown(kept);
}

GAME_TEST(commands, one_with_a_namesake_type_is_dropped_alone)
{
    keel_commands *commands = start_with_commands();
    subject = keel_spawn(test.world, KEEL_VALUE(Health, 1, 2));
    keel_cmd_set(commands, subject, OtherHealth, 5);
    keel_cmd_add(commands, subject, Frozen);
    cr_assert_not(keel_game_flush(test.game));
    assert_among(TYPE, "dropped the command of the host to set Health");
    assert_error_count(2);
    assert_entity(subject, "Frozen Health{points: 1, most: 2}");
    tick(1);
}

KEEL_SYSTEM(borrow_hosts, (call, call))
{
    keel_game *game = keel_call_game(call);
    assert_fails(keel_game_commands(game), LOCKED, "host's commands", "declare it as a parameter");
    assert_fails(keel_game_flush(game), LOCKED, "flush commands");
    assert_fails(keel_cmd_spawn(*(keel_commands **)keel_call_context(call)), LOCKED, "host's commands");
    note("refused");
}

GAME_TEST(commands, the_hosts_are_not_for_ordinary_systems_nor_flushed_in_a_loop)
{
    keel_commands *commands = NULL;
    keel_add_system(builder, KEEL_UPDATE, borrow_hosts, .context = &commands);
    commands = start_with_commands();
    tick(1);
    assert_notes("refused");

    subject = keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_query *query = keel_query_create(test.world, KEEL_TYPE(Healths));
    KEEL_BATCHES(Healths, batch, query) {
        cr_assert(keel_cmd_despawn(commands, batch.entities[0]));
        assert_refused(keel_game_flush(test.game), LOCKED, "while a loop is open");
    }
    flush();
    assert_entity(subject, "dead");
}

GAME_TEST(commands, need_their_module)
{
    keel_game *game = start();
    assert_refused(keel_game_commands(game), NOT_FOUND, "keel_commands_module");
    assert_refused(keel_game_flush(game), NOT_FOUND, "keel_commands_module");
    assert_refused(keel_commands_create(game), NOT_FOUND, "keel_commands_module");
}

KEEL_SYSTEM(two_handed, (batch, Healths, batch), (commands, left), (commands, right))
{
}

GAME_TEST(commands, a_system_has_one_list_so_that_its_order_of_recording_holds)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_system(builder, KEEL_UPDATE, two_handed);
    assert_fails(try_finish(), ACCESS, "system two_handed", "parameter right", "only one `commands`");
}
