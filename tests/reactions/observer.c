/* What observers hear, when, and what they may do. */
#include "../modules/fixture.h"

#include <keel/modules/reaction.h>

KEEL_COMPONENT(Armour, (int32_t, points));
KEEL_TAG(Burning);
KEEL_STATE(Tally, (int32_t, count));

enum {
    EVERY = KEEL_NOTICE_ADDED | KEEL_NOTICE_SET | KEEL_NOTICE_REMOVING | KEEL_NOTICE_DESPAWNING
};

static keel_world *world;
static keel_commands *host;

static void build_core(void)
{
    build(keel_core_module);
}

static void begin(void)
{
    start();
    world = keel_game_world(game);
    host = keel_game_commands(game);
}

TestSuite(observer, .init = build_core, .fini = tear_down);

/* Notes "+Health3" for an add, '=' for a set and '-' for a removal, or "x3", with the entity's health. */
KEEL_SYSTEM(note_notice, (notice, notice), (lookup, Health, healths))
{
    static const char signs[] = {[KEEL_NOTICE_ADDED] = '+',
                                 [KEEL_NOTICE_SET] = '=',
                                 [KEEL_NOTICE_REMOVING] = '-',
                                 [KEEL_NOTICE_DESPAWNING] = 'x'};
    Health health = {0};
    keel_read(healths, notice->entity, Health, &health);
    note("%c%s%d", signs[notice->kind], notice->component ? notice->component->name : "", health.points);
}

Test(observer, hears_each_add_set_removal_and_despawn_with_the_value_readable)
{
    keel_add_observer(builder, note_notice, KEEL_TYPE(Health), EVERY);
    begin();
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1), KEEL_DEFAULT(Armour));
    keel_set(world, entity, Health, 1);
    keel_set_field(world, entity, Health, points, 2);
    keel_add(world, entity, Health);
    keel_entity clone = keel_clone(world, entity);
    keel_remove(world, entity, Health);
    keel_remove(world, entity, Health);
    keel_despawn(world, entity);
    assert_trace("+Health1 =Health1 =Health2 +Health2 -Health2");
    keel_entity_write(world, clone, KEEL_TYPE(Health), KEEL_WHOLE, &(Health){3});
    keel_despawn(world, clone);
    assert_trace("x3 -Health3");
}

Test(observer, hears_only_the_kinds_asked_for_and_with_no_component_hears_all)
{
    keel_add_observer(builder, note_notice, NULL, KEEL_NOTICE_ADDED | KEEL_NOTICE_DESPAWNING);
    begin();
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1), KEEL_DEFAULT(Armour));
    keel_set(world, entity, Health, 2);
    keel_despawn(world, entity);
    assert_trace("+Armour1 +Health1 x2");
}

Test(observer, hears_bulk_calls_and_clearing_once_for_each_entity)
{
    keel_add_observer(builder, note_notice, KEEL_TYPE(Health), EVERY);
    begin();
    keel_query *living = keel_query_create(world, KEEL_TYPE(Living));
    const Health healths[] = {{1}, {2}};
    keel_entity entities[2];
    keel_spawn_many(world, entities, 2, KEEL_ARRAY(Health, healths));
    keel_set_all(living, KEEL_VALUE(Health, 5));
    keel_remove_many(world, entities, 2, Health);
    assert_trace("+Health1 +Health2 =Health5 =Health5 -Health5 -Health5");
    keel_set_many(world, entities, 2, KEEL_ARRAY(Health, healths));
    keel_despawn_all(living);
    assert_trace("+Health1 +Health2 x1 -Health1 x2 -Health2");
    spawn_living(2);
    keel_world_clear(world);
    assert_trace("+Health0 +Health1 x0 -Health0 x1 -Health1");
}

KEEL_SYSTEM(note_name, (call, call))
{
    note("%s", keel_call_name(call));
}

KEEL_CONDITION(counted, (read, Tally, tally))
{
    return tally->count;
}

Test(observer, run_in_the_order_added_unless_disabled_or_held_back_by_a_condition)
{
    keel_add_state(builder, Tally);
    keel_add_observer(builder, note_name, KEEL_TYPE(Health), KEEL_NOTICE_ADDED, {.name = "z"});
    keel_add_observer(builder, note_name, NULL, KEEL_NOTICE_ADDED, {.name = "y", .disabled = true});
    keel_add_observer(builder, note_name, KEEL_TYPE(Health), KEEL_NOTICE_ADDED,
                      {.name = "x", .when = KEEL_FUNCTION(counted)});
    begin();
    spawn_living(1);
    assert_trace("z");
    keel_edit_state(game, Tally)->count = 1;
    cr_assert(keel_game_enable(game, "y", true));
    spawn_living(1);
    assert_trace("z y x");
}

Test(observer, merged_commands_are_one_move_whose_whole_result_it_sees)
{
    keel_add_observer(builder, note_notice, KEEL_TYPE(Armour), EVERY);
    begin();
    keel_entity entity = keel_spawn(world);
    keel_cmd_add(host, entity, Armour);
    keel_cmd_set(host, entity, Armour, 1);
    keel_cmd_set(host, entity, Health, 9);
    run_ticks(1);
    assert_trace("+Armour9");
    keel_table_info table;
    for (size_t index = 0; keel_world_table_at(world, index, &table); index++)
        cr_assert_neq(table.component_count, 1);
}

KEEL_SYSTEM(ignite, (notice, notice), (commands, commands))
{
    keel_cmd_add(commands, notice->entity, Burning);
    keel_cmd_set(commands, notice->entity, Armour, 4);
}

KEEL_SYSTEM(consume, (notice, notice), (commands, commands))
{
    keel_cmd_despawn(commands, notice->entity);
}

Test(observer, its_commands_join_the_flush_in_progress_or_wait_for_the_next)
{
    keel_add_observer(builder, ignite, KEEL_TYPE(Health), KEEL_NOTICE_ADDED);
    keel_add_observer(builder, consume, KEEL_TYPE(Burning), KEEL_NOTICE_ADDED);
    keel_add_observer(builder, note_notice, NULL, KEEL_NOTICE_ADDED | KEEL_NOTICE_DESPAWNING);
    begin();
    keel_cmd_spawn(host, KEEL_VALUE(Health, 1));
    keel_cmd_spawn(host, KEEL_VALUE(Health, 2));
    cr_assert(keel_game_flush(game));
    assert_trace("+Health1 +Health2 +Burning1 +Armour1 +Burning2 +Armour2 x1 x2");
    keel_spawn(world, KEEL_VALUE(Health, 3));
    assert_trace("+Health3");
    run_ticks(1);
    assert_trace("+Burning3 +Armour3 x3");
}

Test(observer, commands_on_the_entity_that_is_dying_are_skipped)
{
    keel_add_observer(builder, consume, NULL, KEEL_NOTICE_DESPAWNING);
    keel_add_observer(builder, ignite, KEEL_TYPE(Health), KEEL_NOTICE_REMOVING);
    keel_add_observer(builder, note_notice, NULL, EVERY);
    begin();
    keel_cmd_despawn(host, keel_spawn(world, KEEL_VALUE(Health, 1)));
    run_ticks(2);
    assert_trace("+Health1 x1 -Health1");
    cr_assert_eq(keel_game_skipped_commands(game), 3);
}

KEEL_SYSTEM(split, (commands, commands))
{
    for (int count = 0; count < 50; count++)
        keel_cmd_spawn(commands, KEEL_DEFAULT(Armour));
}

Test(observer, spawning_many_from_one_does_not_upset_a_bulk_despawn)
{
    keel_add_observer(builder, split, KEEL_TYPE(Health), KEEL_NOTICE_DESPAWNING);
    begin();
    spawn_living(300);
    cr_assert(keel_despawn_all(keel_query_create(world, KEEL_TYPE(Living))));
    run_ticks(1);
    cr_assert_eq(keel_world_count(world), (size_t)300 * 50);
}

KEEL_SYSTEM(report, (notice, notice), (write, Tally, tally), (local, Tally, own), (event_writer, Hit, hits),
            (timers, timers))
{
    tally->count += 10;
    keel_send(hits, Hit, ++own->count, notice->entity);
    keel_start_timer(timers, .delay_ns = KEEL_SECOND, .event = KEEL_VALUE(Hit, 100 + own->count));
}

KEEL_SYSTEM(populate, (world, own))
{
    keel_spawn(own, KEEL_DEFAULT(Health));
    note("spawned");
}

Test(observer, writes_states_events_and_timers_even_inside_an_exclusive_system)
{
    keel_add_state(builder, Tally);
    keel_add_event(builder, Hit);
    keel_add_observer(builder, report, KEEL_TYPE(Health), KEEL_NOTICE_ADDED);
    keel_add_observer(builder, note_name, KEEL_TYPE(Health), KEEL_NOTICE_ADDED);
    keel_add_system(builder, KEEL_STARTUP, populate);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    begin();
    spawn_living(1);
    run_ticks(70);
    assert_trace("note_name spawned note_name hits:1,2 hits:101,102");
    cr_assert_eq(keel_state(game, Tally)->count, 20);
}

Test(observer, hears_a_set_that_is_made_inside_a_loop)
{
    keel_add_observer(builder, note_notice, KEEL_TYPE(Health), KEEL_NOTICE_SET);
    begin();
    spawn_living(2);
    KEEL_BATCHES(Living, batch, keel_query_create(world, KEEL_TYPE(Living)))
        KEEL_ROWS(i, batch)
            cr_assert(keel_set(world, batch.entities[i], Health, batch.health.points[i] + 5));
    assert_trace("=Health5 =Health6");
}

Test(observer, hears_nothing_of_a_hidden_entity_unless_it_observes_hiding)
{
    keel_add_observer(builder, note_notice, KEEL_TYPE(Health), EVERY);
    keel_add_observer(builder, note_notice, KEEL_TYPE(keel_hidden), EVERY, {.name = "hiding"});
    begin();
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1), KEEL_DEFAULT(keel_hidden));
    keel_set(world, entity, Health, 2);
    keel_remove(world, entity, keel_hidden);
    keel_set(world, entity, Health, 3);
    assert_trace("+keel.hidden1 -keel.hidden2 =Health3");
}

Test(observer, hears_nothing_of_a_restore_or_a_load)
{
    keel_add_observer(builder, note_notice, NULL, EVERY);
    begin();
    keel_snapshot *empty = keel_snapshot_create(NULL);
    keel_bytes full = {0};
    cr_assert(keel_game_capture(game, empty));
    spawn_living(1);
    cr_assert(keel_game_save_bytes(game, &full) && keel_game_restore(game, empty));
    cr_assert(keel_game_load_bytes(game, full.data, full.size, NULL));
    assert_trace("+Health0");
    keel_bytes_destroy(&full);
    keel_snapshot_destroy(empty);
}

typedef struct Ledger {
    int *pages;
} Ledger;
KEEL_SERVICE(Ledger);

KEEL_SERVICE_INIT(open_ledger, Ledger, ledger)
{
    ledger->pages = new_number(0);
    return true;
}

static void close_ledger(void *service)
{
    note("closed at %d", *((Ledger *)service)->pages);
    free(((Ledger *)service)->pages);
    live_letters--;
}

KEEL_SYSTEM(last_words, (service_write, Ledger, ledger), (query, Living, living), (commands, commands),
            (event_writer, Letter, letters))
{
    KEEL_BATCHES(Living, batch, living)
        KEEL_ROWS(i, batch)
            *ledger->pages += batch.health.points[i];
    keel_cmd_spawn(commands, KEEL_VALUE(Letter, new_number(1)));
    keel_send(letters, Letter, new_number(2));
}

Test(observer, hears_from_finish_until_the_despawns_that_end_the_game)
{
    for (int started = 0; started < 2; started++) {
        if (started)
            build_core();
        keel_add_event(builder, Letter);
        keel_add_service(builder, Ledger, .size = sizeof(Ledger), .init = KEEL_FUNCTION(open_ledger),
                         .dispose = close_ledger);
        keel_add_observer(builder, note_notice, KEEL_TYPE(Health), KEEL_NOTICE_ADDED);
        keel_add_observer(builder, last_words, KEEL_TYPE(Health), KEEL_NOTICE_DESPAWNING);
        game = keel_builder_finish(builder);
        spawn_living(3);
        cr_assert(!started || keel_game_start(game));
        tear_down();
        assert_trace("+Health0 +Health1 +Health2 closed at 9");
    }
}
