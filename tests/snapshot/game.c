/* Game snapshots: what they hold and leave out, who is told, and how they fail. */
#include "colony.h"
#include "game_fixture.h"

KEEL_STATE(Score, (int32_t, points));
KEEL_STATE(Stick, (int32_t, push));
KEEL_STRUCT(Runs, (int32_t, count));

static int32_t frames_drawn;
static bool saw_resimulating;

KEEL_SYSTEM(score, (write, Score, score), (read, Stick, stick), (local, Runs, runs), (resimulating, again))
{
    score->points += stick->push * ++runs->count;
    saw_resimulating = *again;
}

KEEL_SYSTEM(draw, (local, Runs, runs))
{
    frames_drawn = ++runs->count;
}

static keel_builder *scoring(void)
{
    keel_builder *builder = new_builder();
    keel_add_state(builder, Score);
    keel_add_input(builder, Stick, 1);
    keel_add_system(builder, KEEL_UPDATE, score);
    keel_add_system(builder, KEEL_RENDER, draw);
    return builder;
}

GAME_TEST(game, brings_back_the_tick_states_inputs_locals_and_switches)
{
    game = start_game(scoring());
    const Score *score = keel_state(game, Score);
    keel_game_update(game);
    uint64_t hash = keel_game_hash(game);
    keel_set_input(game, Stick, 10);
    cr_assert(keel_game_capture(game, snapshot) && keel_snapshot_hash(snapshot) == hash);
    keel_set_input(game, Stick, 100);
    keel_game_update(game);
    keel_game_enable(game, "score", false);

    cr_assert(keel_game_restore(game, snapshot) && keel_game_hash(game) == hash);
    cr_assert(keel_game_tick(game) == 1 && score->points == 1 && keel_state(game, Stick)->push == 1);
    cr_assert(keel_game_update(game) && score->points == 21);
}

GAME_TEST(game, leaves_alone_what_render_owns)
{
    game = start_game(scoring());
    cr_assert(keel_game_capture(game, snapshot) && keel_game_render(game));
    keel_game_enable(game, "draw", false);
    cr_assert_eq(keel_game_hash(game), keel_snapshot_hash(snapshot));
    cr_assert(keel_game_restore(game, snapshot) && keel_game_render(game) && frames_drawn == 1);
    keel_game_enable(game, "draw", true);
    cr_assert(keel_game_render(game) && frames_drawn == 2);
}

GAME_TEST(game, a_diff_names_the_state_or_local)
{
    game = start_game(scoring());
    keel_snapshot *other = new_snapshot();
    keel_difference found;
    keel_game_capture(game, snapshot);
    keel_edit_state(game, Score)->points = 3;
    cr_assert(keel_game_capture(game, other) && keel_snapshot_diff(snapshot, other, &found));
    cr_assert_str_eq(found.text,
                     "state Score: in \"value\", Score.points is 0 in the first and 3 in the second");

    keel_set_input(game, Stick, 0);
    cr_assert(keel_game_update(game) && keel_game_enable(game, "score", false));
    cr_assert(keel_game_capture(game, snapshot) && keel_game_restore(game, other));
    keel_set_input(game, Stick, 0);
    cr_assert(keel_game_enable(game, "score", false) && keel_game_update(game));
    cr_assert(keel_game_capture(game, other) && keel_snapshot_diff(snapshot, other, &found));
    cr_assert(strcmp(found.section, "local runs of score") == 0 && strcmp(found.field, "count") == 0);
    keel_snapshot_destroy(other);
}

GAME_TEST(game, knows_which_ticks_it_has_run_before_until_it_branches)
{
    game = start_game(scoring());
    keel_game_capture(game, snapshot);
    for (int tick = 1; tick <= 2; tick++)
        cr_assert(keel_game_update(game) && !saw_resimulating);
    keel_game_restore(game, snapshot);
    for (int tick = 1; tick <= 3; tick++)
        cr_assert(keel_game_update(game) && saw_resimulating == (tick <= 2) &&
                  keel_game_resimulating(game) == saw_resimulating);
    cr_assert(keel_game_restore(game, snapshot) && keel_game_branch(game));
    cr_assert(keel_game_update(game) && !saw_resimulating);
}

typedef struct Base {
    const Score *score;
    int32_t cached;
} Base;
typedef struct Derived {
    const Base *base;
    int32_t cached;
} Derived;
KEEL_SERVICE(Base);
KEEL_SERVICE(Derived);

KEEL_SERVICE_INIT(base_init, Base, base, (read, Score, score))
{
    base->score = score;
    return true;
}

KEEL_SERVICE_INIT(derived_init, Derived, derived, (service, Base, base))
{
    derived->base = base;
    return true;
}

static void rebuild_base(void *base)
{
    ((Base *)base)->cached = ((Base *)base)->score->points;
}

static void rebuild_derived(void *derived)
{
    ((Derived *)derived)->cached = ((Derived *)derived)->base->cached;
}

GAME_TEST(game, tells_services_afterwards_in_dependency_order)
{
    keel_builder *builder = scoring();
    keel_add_service(builder, Derived, .size = sizeof(Derived), .init = KEEL_FUNCTION(derived_init),
                     .restored = rebuild_derived);
    keel_add_service(builder, Base, .size = sizeof(Base), .init = KEEL_FUNCTION(base_init),
                     .restored = rebuild_base);
    game = start_game(builder);
    cr_assert(keel_game_update(game) && keel_game_capture(game, snapshot) && keel_game_update(game));
    cr_assert_eq(keel_service(game, Derived)->cached, 0);
    cr_assert(keel_game_restore(game, snapshot) && keel_service(game, Derived)->cached == 1);
}

GAME_TEST(game, refuses_a_snapshot_of_another_program)
{
    game = start_game(scoring());
    keel_game *bare = start_game(new_builder());
    cr_assert(keel_game_update(game) && keel_game_capture(bare, snapshot));
    cr_assert_not(keel_game_restore(game, snapshot));
    assert_error(&errors, KEEL_ERROR_ABSENT, "no section \"state Score\"");
    cr_assert(keel_game_tick(game) == 1 && keel_game_capture(game, snapshot));
    cr_assert_not(keel_game_restore(bare, snapshot));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "its section \"state Score\"");
    cr_assert(keel_game_tick(bare) == 0 && keel_game_update(bare));
    keel_game_destroy(bare);
}

KEEL_SYSTEM(meddle, (game, running))
{
    cr_assert(!keel_game_capture(running, snapshot) && !keel_game_restore(running, snapshot));
}

GAME_TEST(game, is_for_the_host_between_the_ticks_of_a_running_game)
{
    keel_builder *builder = scoring();
    keel_add_system(builder, KEEL_UPDATE, meddle);
    game = keel_builder_finish(builder);
    cr_assert_not(keel_game_capture(game, snapshot));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "cannot capture the game", "has not started");

    cr_assert(keel_game_start(game) && keel_game_capture(game, snapshot) && keel_game_update(game));
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "cannot capture the game from inside a system");
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "cannot restore the game from inside a system");
    error_log_clear(&errors);

    cr_assert(keel_game_stop(game) && !keel_game_restore(game, snapshot) && keel_game_tick(game) == 1);
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "cannot restore the game", "has stopped");
}

typedef struct trace {
    int calls;
    int32_t points_after_score;
} trace;

static void note_system(keel_game *traced, const char *system, void *context)
{
    trace *trace = context;
    trace->calls += strcmp(system, "keel.begin_tick") != 0;
    cr_assert(keel_game_capture(traced, snapshot) && keel_snapshot_hash(snapshot) == keel_game_hash(traced));
    if (strcmp(system, "score") == 0)
        trace->points_after_score = keel_state(traced, Score)->points;
}

GAME_TEST(game, a_tracer_can_capture_after_each_system_that_ran)
{
    keel_builder *builder = scoring();
    keel_add_system(builder, KEEL_UPDATE, score, .name = "again");
    keel_add_system(builder, KEEL_UPDATE, score, .name = "never", .disabled = true);
    game = start_game(builder);
    trace trace = {0};
    cr_assert(keel_game_set_tracer(game, &(keel_tracer){note_system, &trace}));
    cr_assert_not(keel_game_set_tracer(game, &(keel_tracer){note_system, NULL}));
    assert_error(&errors, KEEL_ERROR_DUPLICATE, "has one already");
    cr_assert(keel_game_update(game) && keel_game_render(game) && keel_state(game, Score)->points == 2);
    cr_assert(trace.calls == 2 && trace.points_after_score == 1);
    cr_assert(keel_game_set_tracer(game, NULL) && keel_game_update(game) && trace.calls == 2);
}

static void run_colony(keel_game *colony, uint64_t until)
{
    while (keel_game_tick(colony) < until) {
        cr_assert(error_log_explain(&errors, keel_game_update(colony)));
        colony_prepare(colony, keel_game_tick(colony));
    }
}

enum {
    EARLY = 2,
    LATE = 12,
    LATER = 18,
};

static colony_view early;
static colony_view late;
static colony_view later;

/* Leaves the snapshot at LATE. */
static void record_colony(void)
{
    game = colony_start(watched_game(), 1);
    run_colony(game, EARLY);
    colony_look(game, &early);
    run_colony(game, LATE);
    colony_look(game, &late);
    cr_assert(keel_game_capture(game, snapshot));
    run_colony(game, LATER);
    colony_look(game, &later);
}

GAME_TEST(game, a_restore_revives_it_after_a_tick_that_ran_out_of_memory)
{
    record_colony();
    long notes = colony_live_notes();
    size_t broken = 0;
    for (bool refused = true; refused; broken += refused) {
        keel_game *victim = colony_start(watched_game(), 2);
        cr_assert(keel_game_restore(victim, snapshot));
        test_heap_fail_from(&heap, 1 + broken);
        bool updated = keel_game_update(victim);
        refused = test_heap_recover(&heap);
        cr_assert_neq(updated, refused, "allocation %zu", 1 + broken);
        error_log_clear(&errors);
        if (refused) {
            cr_assert_not(keel_game_capture(victim, snapshot));
            assert_error(&errors, KEEL_ERROR_INCOMPLETE, "cannot capture the game", "restore a snapshot");
        }
        cr_assert(keel_game_restore(victim, snapshot));
        run_colony(victim, LATER);
        assert_colony_is(victim, &later);
        keel_game_destroy(victim);
    }
    cr_assert(broken > 10 && colony_live_notes() == notes);
}

/* Returns whether the restore got as far as the nth allocation, or copy. */
static bool fail_restoring(bool of_memory, long nth)
{
    keel_game *victim = colony_start(watched_game(), 1);
    run_colony(victim, EARLY);
    if (of_memory)
        test_heap_fail_at(&heap, (size_t)nth);
    colony_fail_copy(of_memory ? 0 : nth);
    bool restored = keel_game_restore(victim, snapshot);
    bool reached = of_memory ? test_heap_recover(&heap) : colony_fail_copy(0);
    cr_assert(error_log_explain(&errors, restored != reached), "step %ld", nth);
    if (reached && of_memory)
        assert_error_among(&errors, KEEL_ERROR_MEMORY, "out of memory");
    else if (reached)
        assert_error_among(&errors, KEEL_ERROR_CALLBACK, "copy hook", "Note");
    error_log_clear(&errors);

    assert_colony_is(victim, reached ? &early : &late);
    run_colony(victim, LATE);
    assert_colony_is(victim, &late);
    keel_game_destroy(victim);
    return reached;
}

GAME_TEST(game, plays_on_as_it_was_after_a_restore_that_failed_at_any_step)
{
    record_colony();
    long notes = colony_live_notes();
    for (int of_memory = 0; of_memory < 2; of_memory++) {
        long nth = 1;
        while (fail_restoring(of_memory, nth))
            nth++;
        cr_assert(nth > 10 && colony_live_notes() == notes);
    }
}

GAME_TEST(game, a_capture_that_fails_at_any_step_leaves_the_snapshot_whole)
{
    record_colony();
    bool captured = false;
    size_t nth = 0;
    while (!captured) {
        test_heap_fail_from(&heap, ++nth);
        captured = keel_game_capture(game, snapshot);
        cr_assert_neq(captured, test_heap_recover(&heap));
        if (!captured)
            assert_error(&errors, KEEL_ERROR_MEMORY, "out of memory");
        cr_assert_eq(keel_snapshot_hash(snapshot), captured ? later.hash : late.hash);
        assert_colony_is(game, &later);
    }
    cr_assert(nth > 1 && keel_game_update(game));
}

GAME_TEST(game, a_steady_rollback_allocates_nothing)
{
    record_colony();
    keel_snapshot *newest = new_snapshot();
    size_t requests = 0;
    for (int round = 0; round < 6; round++) {
        requests = heap.requests;
        cr_assert(keel_game_restore(game, snapshot));
        for (int tick = 0; tick < 3; tick++)
            cr_assert(keel_game_update(game) && keel_game_capture(game, newest));
    }
    cr_assert_eq(heap.requests, requests, "%zu allocations", heap.requests - requests);
    keel_snapshot_destroy(newest);
}

static int refusals;

static void meddle(void *unused)
{
    (void)unused;
    keel_world *own = keel_game_world(game);
    refusals += !keel_world_capture(own, snapshot) + !keel_world_restore(own, snapshot);
}

KEEL_SYSTEM(meddle_in_a_system, (world, own))
{
    meddle(NULL);
}

KEEL_SERVICE(Meddler);

GAME_TEST(game, its_world_cannot_be_captured_or_restored_inside_a_tick)
{
    keel_builder *builder = new_builder();
    keel_add_system(builder, KEEL_UPDATE, meddle_in_a_system);
    keel_add_service(builder, Meddler, .size = 1, .begin_tick = meddle);
    game = start_game(builder);
    cr_assert(keel_world_capture(keel_game_world(game), snapshot) && keel_game_update(game));
    cr_assert(refusals == 4 && errors.count == 4);
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "meddle_in_a_system", "restore the world",
                       "a tick is in progress");
    error_log_clear(&errors);
    cr_assert(keel_world_restore(keel_game_world(game), snapshot));
}
