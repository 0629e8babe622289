/* Saving a running game, and loading it into the same program or a later one. */
#include "sample.h"

#include <keel/game.h>

#define TICK_NS (INT64_C(1000000000) / 60)

KEEL_STATE(Score, (uint32_t, points), (uint32_t, chimes), (Rolls, heard));
KEEL_STATE(Keys, (int32_t, push));
KEEL_EVENT(Chime, (uint16_t, loudness));
KEEL_COMPONENT(Spark, (int16_t, heat));
KEEL_QUERY(Sparks, (write, Position, position), (read, Spark, spark));

KEEL_SYSTEM(begin, (timers, timers))
{
    keel_start_timer(timers, .interval_ns = 3 * TICK_NS, .event = KEEL_VALUE(Chime, 2));
}

/* It runs before `strike`, so the latest chime is still unread between ticks. */
KEEL_SYSTEM(listen, (event_reader, Chime, chimes), (write, Score, score), (watch, Spark, watch))
{
    KEEL_EVENTS(Chime, chime, chimes)
        score->chimes += chime->loudness;
    keel_push(&score->heard, Rolls, (uint16_t)keel_event_count(chimes));
    keel_changes changes;
    if (keel_watch_poll(watch, &changes))
        score->points += (uint32_t)(changes.gained_count + changes.changed_count);
}

KEEL_SYSTEM(strike, (commands, commands), (timers, timers), (random, "sparks", random),
            (event_writer, Chime, chimes), (local, uint16_t, strikes))
{
    keel_entity spark = keel_cmd_spawn(commands, KEEL_VALUE(Position, keel_random_float(random), 0),
                                       KEEL_VALUE(Spark, (int16_t)++ * strikes));
    keel_timer cooling = keel_start_timer(timers, .delay_ns = 2 * TICK_NS);
    keel_cmd_set_field(keel_timer_commands(timers, cooling), spark, Spark, heat, -1);
    keel_cmd_despawn(keel_timer_commands(timers, keel_start_timer(timers, .delay_ns = 5 * TICK_NS)), spark);
    keel_send(chimes, Chime, 100);
}

KEEL_SYSTEM(drift, (batch, Sparks, batch), (read, Keys, keys))
{
    KEEL_ROWS(i, batch)
        batch.position.y[i] += batch.position.x[i] * (float)(keys->push + batch.spark.heat[i]);
}

static keel_builder *begin_building(fixture *test, uint32_t threads)
{
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.threads = threads,
                                              .allocator = test_heap_allocator(&test->heap),
                                              .on_error = error_log_handler(&test->errors)});
    keel_add_module(builder, keel_core_module);
    return builder;
}

static keel_game *start(keel_builder *builder)
{
    keel_game *game = keel_builder_finish(builder);
    cr_assert(game && keel_game_start(game));
    return game;
}

static keel_builder *build_sparks(fixture *test, uint32_t threads)
{
    keel_builder *builder = begin_building(test, threads);
    keel_add_state(builder, Score);
    keel_add_input(builder, Keys);
    keel_register_component(builder, Quest);
    keel_add_system(builder, KEEL_STARTUP, begin);
    keel_add_system(builder, KEEL_UPDATE, listen);
    keel_add_system(builder, KEEL_UPDATE, strike);
    keel_add_system(builder, KEEL_UPDATE, drift);
    return builder;
}

static void run(keel_game *game, int ticks)
{
    while (ticks-- > 0)
        cr_assert(keel_game_update(game));
}

/* Ten ticks in, with an input and a spawn waiting for the next. */
static keel_game *start_and_play(fixture *test)
{
    keel_game *game = start(build_sparks(test, 1));
    run(game, 10);
    keel_set_input(game, Keys, 3);
    keel_commands *commands = keel_game_commands(game);
    keel_entity spark = keel_cmd_spawn(commands, KEEL_VALUE(Position, 0.5f, 0), KEEL_VALUE(Spark, 1000),
                                       KEEL_VALUE(Quest, KEEL_STRING("glow")));
    keel_cmd_set_field(commands, spark, Quest, steps, KEEL_ITEMS(Steps, {KEEL_STRING("sky")}));
    return game;
}

static void save_and_end(keel_game *game, const char *path)
{
    cr_assert(keel_game_save(game, path));
    keel_game_destroy(game);
}

/* Plays both on and ends them. Their saves hold every value, so equal bytes say more than equal hashes. */
static void assert_play_alike(fixture *test, keel_game *first, keel_game *second)
{
    for (int tick = 0; tick < 20; tick++) {
        cr_assert_eq(keel_game_hash(first), keel_game_hash(second));
        run(first, 1);
        run(second, 1);
    }
    keel_bytes other = {0};
    cr_assert(keel_game_save_bytes(first, &test->bytes) && keel_game_save_bytes(second, &other));
    cr_assert(other.size == test->bytes.size && memcmp(other.data, test->bytes.data, other.size) == 0);
    cr_assert_eq(keel_state(second, Keys)->push, 3);
    keel_bytes_destroy(&other);
    keel_game_destroy(first);
    keel_game_destroy(second);
}

SAVE_TEST(game, plays_on_bit_for_bit_in_a_fresh_game_on_other_threads)
{
    keel_game *first = start_and_play(test);
    cr_assert(keel_game_save(first, "game.save"));
    keel_game *second = start(build_sparks(test, 3));
    cr_assert(keel_game_load(second, "game.save", NULL));
    assert_play_alike(test, first, second);
}

SAVE_TEST(version_1, the_committed_game_loads_and_plays_on)
{
    keel_game *first = start_and_play(test);
    keel_game *second = start(build_sparks(test, 1));
    cr_assert(keel_game_load(second, COMMITTED("game-1.save"), NULL));
    cr_assert_eq(keel_game_tick(second), 10);
    cr_assert_eq(keel_state(second, Score)->chimes, 9 * 100 + 3 * 2);
    cr_assert_eq(keel_state(second, Score)->heard.count, 10);
    assert_play_alike(test, first, second);
}

typedef struct Witness {
    keel_game *game;
    uint64_t loads;
    bool refusing;
} Witness;
KEEL_SERVICE(Witness);

static void witness_restore(void *service)
{
    Witness *witness = service;
    witness->loads = keel_game_load_count(witness->game);
}

SAVE_TEST(game, a_load_is_counted_starts_a_new_story_and_revives_a_broken_game)
{
    Witness witness = {0};
    keel_builder *builder = build_sparks(test, 1);
    keel_add_service(builder, Witness, .instance = &witness, .restored = witness_restore);
    keel_game *game = witness.game = start(builder);
    cr_assert(keel_game_save_bytes(game, &test->bytes));
    run(game, 5);
    keel_game_invalidate(game);
    cr_assert_not(keel_game_save(game, "broken.save"));
    assert_error(&test->errors, KEEL_ERROR_INCOMPLETE, "cannot save the game");
    cr_assert_not(keel_game_load_bytes(game, test->bytes.data, test->bytes.size - 1, NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "cut short");

    cr_assert(keel_game_load_bytes(game, test->bytes.data, test->bytes.size, NULL));
    cr_assert_eq(witness.loads, 1);
    run(game, 1);
    cr_assert(keel_game_tick(game) == 1 && !keel_game_resimulating(game));
    keel_game_destroy(game);
}

SAVE_TEST(game, must_be_running)
{
    keel_game *game = keel_builder_finish(build_sparks(test, 1));
    cr_assert_not(keel_game_save(game, "game.save"));
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "cannot save the game", "has not started");
    cr_assert_not(keel_game_load(game, "game.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "cannot load the game", "has not started");
    keel_game_destroy(game);
}

SAVE_TEST(game, a_component_that_a_fresh_game_has_not_met_gets_advice_that_works)
{
    keel_game *game = start_and_play(test);
    keel_entity entity = keel_spawn(keel_game_world(game), KEEL_VALUE(Shield, 4));
    save_and_end(game, "game.save");

    game = start(build_sparks(test, 1));
    cr_assert_not(keel_game_load(game, "game.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "game.save", "component Shield",
                 "keel_register_component", "`types`");
    cr_assert(keel_game_load(game, "game.save", &(keel_load_desc){TYPES(KEEL_TYPE(Shield))}));
    keel_game_destroy(game);

    keel_builder *builder = build_sparks(test, 1);
    keel_register_component(builder, Shield);
    game = start(builder);
    cr_assert(keel_game_load(game, "game.save", NULL));
    cr_assert_str_eq(described(keel_game_world(game), entity), "Shield{strength: 4}");
    keel_game_destroy(game);
}

KEEL_STATE(Lives, (int32_t, left));

SAVE_TEST(game, a_state_that_the_file_lacks_starts_anew_and_one_that_the_game_lacks_is_unknown)
{
    save_and_end(start_and_play(test), "old.save");
    keel_builder *builder = build_sparks(test, 1);
    keel_add_state(builder, Lives, 3);
    keel_game *game = start(builder);
    keel_edit_state(game, Lives)->left = 1;
    cr_assert(keel_game_load(game, "old.save", NULL));
    cr_assert_eq(keel_state(game, Lives)->left, 3);
    save_and_end(game, "new.save");

    game = start(build_sparks(test, 1));
    cr_assert_not(keel_game_load(game, "new.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "cannot load new.save", "\"state Lives\"");
    cr_assert(keel_game_load(game, "new.save", &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "\"state Lives\"");
    assert_play_alike(test, start_and_play(test), game);
}

KEEL_STATE(Tally, (uint64_t, chimes), (uint32_t, points), (uint32_t, strikes), (Rolls, heard));
KEEL_EVENT(Bell, (uint32_t, loudness));
KEEL_COMPONENT(Ember, (int32_t, age), (double, warmth), defaults(7, 0));

KEEL_SYSTEM(hear, (event_reader, Bell, chimes), (write, Tally, tally), (watch, Ember, watch))
{
    KEEL_EVENTS(Bell, bell, chimes)
        tally->chimes += bell->loudness;
}

KEEL_SYSTEM(count, (local, uint32_t, strikes), (write, Tally, tally))
{
    tally->strikes = *strikes;
}

SAVE_TEST(game, renames_and_widening_reach_states_locals_events_and_pending_commands)
{
    keel_game *game = start_and_play(test);
    cr_assert(keel_game_save(game, "old.save"));
    run(game, 2);
    keel_entity cooled[16];
    size_t spark_count = keel_world_entities(keel_game_world(game), cooled, LENGTH(cooled));
    keel_game_destroy(game);

    keel_builder *builder = begin_building(test, 1);
    keel_add_state(builder, Tally);
    keel_add_input(builder, Keys);
    keel_register_component(builder, Position);
    keel_register_component(builder, Ember);
    keel_register_component(builder, Quest);
    keel_add_system(builder, KEEL_UPDATE, hear);
    keel_add_system(builder, KEEL_UPDATE, count);
    game = start(builder);
    cr_assert(
        keel_game_load(game, "old.save",
                       &(keel_load_desc){RENAMES({"Score", "Tally"}, {"Chime", "Bell"}, {"Spark", "Ember"},
                                                 {"Ember.heat", "Ember.warmth"},
                                                 {"watch.watch of listen", "watch.watch of hear"},
                                                 {"local strikes of strike", "local strikes of count"},
                                                 {"store keel_event_hub.reader listen.chimes of Chime",
                                                  "store keel_event_hub.reader hear.chimes of Bell"})}));
    run(game, 2);
    cr_assert_eq(keel_state(game, Tally)->chimes, 10 * 100 + 4 * 2);
    cr_assert_eq(keel_state(game, Tally)->strikes, 10);

    /* Three of the old sparks are left, all cooled by now, and the one that the host spawned. */
    size_t cold = 0;
    for (size_t index = 0; index < spark_count; index++) {
        Ember ember;
        cold += keel_get(keel_game_world(game), cooled[index], Ember, &ember) && ember.age == 7 &&
                ember.warmth == -1;
    }
    cr_assert_eq(cold, 3);
    keel_game_destroy(game);
}

SAVE_TEST(game, dropping_an_event_type_drops_its_readers_too)
{
    keel_builder *builder = begin_building(test, 1);
    keel_add_state(builder, Tally, .points = 8);
    keel_add_system(builder, KEEL_UPDATE, hear);
    keel_game *game = start(builder);
    cr_assert(keel_game_send(game, KEEL_TYPE(Bell), &(Bell){1}));
    save_and_end(game, "old.save");

    builder = begin_building(test, 1);
    keel_add_state(builder, Tally);
    game = start(builder);
    cr_assert(keel_game_load(game, "old.save", &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "type Bell");
    cr_assert_eq(keel_state(game, Tally)->points, 8);
    keel_game_destroy(game);
}

SAVE_TEST(game, pending_commands_keep_fields_of_every_kind)
{
    keel_game *games[2];
    for (int which = 0; which < 2; which++) {
        keel_builder *builder = build_sparks(test, 1);
        keel_register_component(builder, Kit);
        games[which] = start(builder);
    }
    keel_set_input(games[0], Keys, 3);
    keel_commands *commands = keel_game_commands(games[0]);
    keel_entity entity = keel_cmd_spawn(commands, KEEL_DEFAULT(Kit));
    const Kit kit = {"ab\0junk", {1, 2, 3}, ANGRY, {{1}, {2}}, {{true, 1, 2}, {true, 3, 4}}, entity, 9, test};
    for (uint32_t field = 0; field < KEEL_TYPE(Kit)->field_count; field++)
        cr_assert(keel_commands_edit(commands, entity,
                                     (keel_edit){KEEL_EDIT_SET_FIELD, field, KEEL_TYPE(Kit),
                                                 (const char *)&kit + KEEL_TYPE(Kit)->fields[field].offset}));
    cr_assert(keel_game_save(games[0], "game.save") && keel_game_load(games[1], "game.save", NULL));
    assert_play_alike(test, games[0], games[1]);
}

SAVE_TEST(game, a_timer_cannot_do_without_its_event)
{
    keel_game *game = start(begin_building(test, 1));
    keel_start_timer(keel_game_timers(game), .delay_ns = TICK_NS, .event = KEEL_VALUE(Bell, 1));
    save_and_end(game, "old.save");

    game = start(begin_building(test, 1));
    cr_assert_not(keel_game_load(game, "old.save", &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "type Bell", "`types`");
    assert_error_among(&test->errors, KEEL_ERROR_ARGUMENT, "cannot load old.save", "event of timer 0");
    error_log_clear(&test->errors);
    cr_assert(keel_game_load(game, "old.save", &(keel_load_desc){TYPES(KEEL_TYPE(Bell))}));
    cr_assert_eq(keel_timers_count(keel_game_timers(game)), 1);
    keel_game_destroy(game);
}

static void write_nothing(const void *service, keel_section *section)
{
    (void)service;
    (void)section;
}

static bool refuse_once(void *service, keel_section *section)
{
    Witness *witness = service;
    bool refusing = witness->refusing;
    witness->refusing = false;
    return !refusing || keel_section_fail(section, KEEL_ERROR_FORMAT, "not today");
}

SAVE_TEST(game, a_store_that_refuses_is_reported_with_the_path_and_changes_nothing)
{
    save_and_end(start_and_play(test), "game.save");
    Witness witness = {.refusing = true};
    keel_builder *builder = build_sparks(test, 1);
    keel_add_service(builder, Witness, .instance = &witness, .store = {write_nothing, refuse_once, NULL});
    keel_game *game = start(builder);
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_game_load(game, "game.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "cannot load game.save", "store Witness", "not today");
    cr_assert(keel_game_hash(game) == hash && keel_game_load_count(game) == 0);
    keel_game_destroy(game);
}

SAVE_TEST(game, each_allocation_can_fail_in_turn)
{
    keel_game *first = start_and_play(test);
    size_t nth = 1;
    for (; test_heap_fail_at(&test->heap, nth), !keel_game_save(first, "game.save"); nth++)
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
    test_heap_recover(&test->heap);
    cr_assert_gt(nth, 10);

    keel_game *second = NULL;
    for (nth = 1; keel_game_load_count(second) == 0; nth++) {
        keel_game_destroy(second);
        second = start(build_sparks(test, 1));
        uint64_t hash = keel_game_hash(second);
        test_heap_fail_at(&test->heap, nth);
        bool ok = keel_game_load(second, "game.save", NULL);
        cr_assert_eq(ok, !test_heap_recover(&test->heap), "allocation %zu", nth);
        if (!ok)
            assert_error_among(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        error_log_clear(&test->errors);
        cr_assert(ok || keel_game_hash(second) == hash, "allocation %zu", nth);
    }
    assert_play_alike(test, first, second);
}

SAVE_TEST(game, with_the_checksum_mended_a_changed_byte_is_refused_or_can_be_saved_again)
{
    keel_game *game = start_and_play(test);
    cr_assert(keel_game_save_bytes(game, &test->bytes));
    size_t refused = 0;
    keel_bytes again = {0};
    for (size_t at = HEADER_SIZE; at < test->bytes.size - CHECKSUM_SIZE; at++) {
        test->bytes.data[at] ^= 1;
        mend_checksum(test->bytes.data, test->bytes.size);
        uint64_t hash = keel_game_hash(game);
        bool ok = keel_game_load_bytes(game, test->bytes.data, test->bytes.size, NULL);
        cr_assert(ok ? keel_game_save_bytes(game, &again)
                     : test->errors.count && keel_game_hash(game) == hash,
                  "at byte %zu", at);
        refused += !ok;
        error_log_clear(&test->errors);
        test->bytes.data[at] ^= 1;
    }
    cr_assert_gt(refused, test->bytes.size / 4);
    keel_bytes_destroy(&again);
    keel_game_destroy(game);
}

SAVE_TEST(game, a_save_of_the_wrong_kind_gets_one_message)
{
    keel_game *game = start_and_play(test);
    keel_spawn(keel_game_world(game), KEEL_DEFAULT(Shield));
    cr_assert(keel_world_save(keel_game_world(game), "world.save"));
    save_and_end(game, "game.save");

    game = start(build_sparks(test, 1));
    uint64_t hash = keel_game_hash(game);
    cr_assert(!keel_game_load(game, "world.save", NULL) && keel_game_hash(game) == hash);
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "a world alone", "keel_world_load");
    keel_game_destroy(game);

    keel_world *bare = keel_world_create(&(keel_world_desc){.on_error = error_log_handler(&test->errors)});
    cr_assert_not(keel_world_load(bare, "game.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "load it into a game");
    keel_world_destroy(bare);
}

KEEL_TAG(OfAModule, named("keel.of_a_module"));
KEEL_EVENT(Late, (int32_t, by));

SAVE_TEST(game, the_advice_for_an_unknown_type_suits_what_it_is)
{
    keel_game *game = start_and_play(test);
    keel_spawn(keel_game_world(game), KEEL_DEFAULT(OfAModule));
    keel_start_timer(keel_game_timers(game), .delay_ns = KEEL_SECOND, .event = KEEL_DEFAULT(Late));
    save_and_end(game, "game.save");

    game = start(build_sparks(test, 1));
    cr_assert_not(keel_game_load(game, "game.save", NULL));
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "keel.of_a_module", "add the module");
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "type Late", "keel_add_event");
    error_log_clear(&test->errors);
    keel_game_destroy(game);

    keel_snapshot *snapshot =
        keel_snapshot_create(&(keel_snapshot_desc){.on_error = error_log_handler(&test->errors)});
    cr_assert_not(keel_snapshot_load(snapshot, "game.save", NULL));
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "component Spark", "use, name it in the `types`");
    error_log_clear(&test->errors);
    keel_snapshot_destroy(snapshot);
}

KEEL_SYSTEM(look, (watch, Spark, sparks))
{
    keel_watch_poll(sparks, &(keel_changes){0});
}

static keel_game *start_looking(fixture *test, const char *system)
{
    keel_builder *builder = begin_building(test, 1);
    keel_add_system(builder, KEEL_UPDATE, look, .name = system);
    return start(builder);
}

SAVE_TEST(game, a_watch_that_the_game_lacks_is_unknown)
{
    keel_bytes bytes = {0};
    keel_game *old = start_looking(test, "old");
    keel_spawn(keel_game_world(old), KEEL_DEFAULT(Spark));
    cr_assert(keel_game_update(old) && keel_game_save_bytes(old, &bytes));

    keel_game *game = start_looking(test, "new");
    cr_assert(!keel_game_load_bytes(game, bytes.data, bytes.size, NULL));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "the watch \"sparks of old\"", "rename");
    cr_assert(
        keel_game_load_bytes(game, bytes.data, bytes.size, &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "sparks of old");
    cr_assert_neq(keel_game_hash(game), keel_game_hash(old), "the old watch is not carried along");

    const keel_rename rename = {"watch.sparks of old", "watch.sparks of new"};
    cr_assert(keel_game_load_bytes(game, bytes.data, bytes.size,
                                   &(keel_load_desc){.renames = &rename, .rename_count = 1}));
    keel_bytes_destroy(&bytes);
    keel_game_destroy(old);
    keel_game_destroy(game);
}

SAVE_TEST(game, a_waiting_command_cannot_do_without_its_type)
{
    keel_bytes bytes = {0};
    keel_game *old = start(begin_building(test, 1));
    keel_cmd_spawn(keel_game_commands(old), KEEL_VALUE(Spark, 1));
    cr_assert(keel_game_save_bytes(old, &bytes));
    keel_game *game = start(begin_building(test, 1));
    cr_assert(
        !keel_game_load_bytes(game, bytes.data, bytes.size, &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "a waiting command", "cannot be dropped");
    error_log_clear(&test->errors);
    keel_bytes_destroy(&bytes);
    keel_game_destroy(old);
    keel_game_destroy(game);
}

KEEL_LIST(WideRolls, double);
KEEL_COMPONENT(OldDie, named("Die"), (Rolls, rolls), (char, name, array(4)));
KEEL_COMPONENT(NewDie, named("Die"), (keel_string, name), (WideRolls, rolls));

SAVE_TEST(game, pending_commands_with_lists_are_converted)
{
    keel_game *game = start(begin_building(test, 1));
    keel_commands *commands = keel_game_commands(game);
    keel_entity whole = keel_cmd_spawn(commands, KEEL_VALUE(OldDie, KEEL_ITEMS(Rolls, 1, 2), "d4"));
    keel_entity fields = keel_cmd_spawn(commands);
    keel_cmd_set_field(commands, fields, OldDie, rolls, KEEL_ITEMS(Rolls, 6));
    keel_cmd_set_field(commands, fields, OldDie, name, "d6");
    save_and_end(game, "dice.save");

    game = start(begin_building(test, 1));
    cr_assert(keel_game_load(game, "dice.save", &(keel_load_desc){TYPES(KEEL_TYPE(NewDie))}));
    run(game, 1);
    cr_assert_str_eq(described(keel_game_world(game), whole), "Die{name: \"d4\", rolls: [1, 2]}");
    cr_assert_str_eq(described(keel_game_world(game), fields), "Die{name: \"d6\", rolls: [6]}");
    keel_game_destroy(game);
}
