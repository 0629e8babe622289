/* Memory: none in a steady tick, alignment, and running out at every point. */
#include "colony.h"

enum {
    WIDE = 256,
    SMALL_POPULATION = 32,
    SHORT_PLAY = 3,
};

GAME_TEST(memory, a_steady_tick_allocates_nothing)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        add_colony(builder_on(threads), (Colony){1600, false});
        cr_assert(play_colony(start(), 12));
        size_t requests = test.heap.requests;
        uint64_t births = keel_state(test.game, Census)->births;
        cr_assert(play_colony(test.game, 24) && keel_game_render(test.game));
        cr_assert_gt(keel_state(test.game, Census)->births, births);
        cr_assert_eq(test.heap.requests, requests);
    }
}

KEEL_COMPONENT(Wide, (int32_t, number), aligned(WIDE), struct_layout);
KEEL_STRUCT(WideResource, (int32_t, number), aligned(WIDE));
KEEL_STATE(WideInput, (int32_t, number), aligned(WIDE));
KEEL_QUERY(Wides, (read, Wide, wide));

static void assert_wide(const void *pointer)
{
    cr_assert(pointer && (uintptr_t)pointer % WIDE == 0);
}

static void take_wide(keel_game *game, const void *payload)
{
    assert_wide(payload);
    keel_edit_state(game, Wide)->number += ((const Wide *)payload)->number;
}

KEEL_SYSTEM(check_wide, (query, Wides, query), (resource, WideResource, resource), (read, Wide, state),
            (read, WideInput, input), (local, Wide, local), (data, Wide, data))
{
    const void *pointers[] = {resource, state, input, local, data};
    for (size_t index = 0; index < LENGTH(pointers); index++)
        assert_wide(pointers[index]);
    KEEL_BATCHES(Wides, batch, query)
        assert_wide(batch.wide);
}

KEEL_SYSTEM(record_wide, (batch, Healths, batch), (commands, commands))
{
    keel_cmd_set_field(commands, batch.entities[0], Health, most, 1);
    if (batch.health.points[0] % 2) {
        keel_cmd_custom(commands, Wide, 1);
        keel_cmd_spawn(commands, KEEL_VALUE(Position, 1), KEEL_VALUE(Wide, 2), KEEL_VALUE(Shield, 3));
    }
}

GAME_TEST(memory, a_type_aligned_to_256_bytes_is_aligned_everywhere)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        builder = builder_on(threads);
        keel_add_resource(builder, WideResource);
        keel_add_state(builder, Wide);
        keel_add_input(builder, WideInput);
        keel_add_command(builder, Wide, take_wide);
        keel_builder_declare(builder, KEEL_DEFAULT(Wide));
        keel_add_system(builder, KEEL_UPDATE, check_wide, .data = KEEL_VALUE(Wide, 1));
        keel_add_system(builder, KEEL_UPDATE, record_wide);
        assert_wide(keel_game_declarations(start(), KEEL_TYPE(Wide), NULL));
        spawn_batches(20, NULL);
        tick(2);
        cr_assert_eq(keel_state(test.game, Wide)->number, 20);
    }
}

/* Whether a request was refused, in which case it must have been reported. */
static bool ran_out(void)
{
    bool refused = test_heap_recover(&test.heap);
    if (refused)
        assert_among(MEMORY, "memory");
    else
        assert_no_error(&test.errors);
    error_log_clear(&test.errors);
    return refused;
}

static bool start_runs_out(uint32_t threads, size_t nth, void (*refuse)(test_heap *heap, size_t nth))
{
    fixture_end();
    refuse(&test.heap, nth);
    if (builder_with((keel_game_desc){.threads = threads})) {
        add_colony(test.builder, (Colony){SMALL_POPULATION, true});
        try_finish();
    }
    bool started = test.game && keel_game_start(test.game);
    bool refused = ran_out();
    cr_assert_neq(started, refused, "at request %zu", nth);
    return refused;
}

GAME_TEST(memory, running_out_while_building_or_starting_is_an_error_and_leaks_nothing)
{
    size_t nth = 1;
    while (start_runs_out(1, nth, test_heap_fail_at) && start_runs_out(1, nth, test_heap_fail_from))
        nth++;
    cr_assert_gt(nth, 100);
    for (nth = 1; start_runs_out(2, nth, test_heap_fail_at);)
        nth++;
}

static bool ticks_run_out(uint32_t threads, size_t nth, uint64_t expected, keel_snapshot *snapshot)
{
    add_colony(builder_on(threads), (Colony){SMALL_POPULATION, true});
    cr_assert(keel_game_capture(start(), snapshot));
    (nth % 2 ? test_heap_fail_at : test_heap_fail_from)(&test.heap, (nth + 1) / 2);
    uint64_t hash = play_colony(test.game, SHORT_PLAY);
    bool refused = ran_out();
    if (refused) {
        cr_assert_eq(hash, 0, "at request %zu", nth);
        assert_refused(keel_game_update(test.game), INCOMPLETE, "restore a snapshot");
        cr_assert(keel_game_restore(test.game, snapshot));
        hash = play_colony(test.game, SHORT_PLAY);
    }
    cr_assert_eq(hash, expected, "at request %zu", nth);
    return refused;
}

GAME_TEST(memory, running_out_in_a_tick_stops_the_game_until_a_restore)
{
    add_colony(builder, (Colony){SMALL_POPULATION, true});
    uint64_t expected = play_colony(start(), SHORT_PLAY);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        size_t nth = 0;
        for (bool refused = true; refused;) {
            keel_snapshot *snapshot = keel_snapshot_create(NULL);
            refused = ticks_run_out(threads, ++nth, expected, snapshot);
            keel_snapshot_destroy(snapshot);
        }
        cr_assert_gt(nth, 100);
    }
}

GAME_TEST(memory, the_hosts_recording_fails_without_harm)
{
    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        keel_add_module(builder_on(1), keel_commands_module);
        keel_commands *commands = keel_game_commands(start());
        uint64_t hash = keel_game_hash(test.game);
        Owned value = owned(1);
        test_heap_fail_at(&test.heap, nth);
        keel_entity entity = keel_cmd_spawn(commands, KEEL_VALUE_FROM(Owned, &value));
        refused = ran_out();
        cr_assert_eq(!entity, refused);
        cr_assert_eq(keel_game_hash(test.game) == hash, refused);
        if (refused)
            disown(value);
        tick(1);
    }
}

GAME_TEST(memory, a_failed_submission_leaves_no_command_and_no_reserved_handle)
{
    enum {
        SPAWNS = 9000
    };
    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        keel_add_module(builder_on(1), keel_commands_module);
        keel_commands *list = keel_commands_create(start());
        keel_entity next = keel_spawn(test.world) + 1;
        for (int index = 0; index < SPAWNS; index++)
            keel_cmd_spawn(list);
        test_heap_fail_at(&test.heap, nth);
        bool submitted = keel_commands_submit(keel_game_commands(test.game), list);
        refused = ran_out();
        cr_assert_neq(submitted, refused);
        cr_assert_eq(keel_entity_reserved(test.world, next), submitted);
        tick(1);
        cr_assert_eq(keel_world_count(test.world), submitted ? 1 + SPAWNS : 1);
        keel_commands_destroy(list);
    }
}

GAME_TEST(memory, the_hosts_flush_loses_no_command_unless_it_stops_the_game)
{
    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        keel_add_module(builder_on(1), keel_commands_module);
        keel_commands *commands = keel_game_commands(start());
        keel_entity entity = keel_cmd_spawn(commands, KEEL_DEFAULT(Health), KEEL_DEFAULT(Frozen));
        test_heap_fail_at(&test.heap, nth);
        bool flushed = keel_game_flush(test.game);
        refused = ran_out();
        cr_assert_neq(flushed, refused);
        if (keel_game_update(test.game))
            assert_entity(entity, "Frozen Health{points: 80, most: 100}");
        else
            assert_reported(INCOMPLETE, "restore a snapshot");
    }
}
