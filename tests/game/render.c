/* RENDER: what it may not do, and that nothing it owns reaches the simulation. */
#include "fixture.h"

#include <pthread.h>

typedef struct Canvas {
    int32_t strokes;
} Canvas;
typedef struct Referee Referee;
typedef struct Ledger Ledger;
typedef struct Director Director;
KEEL_SERVICE(Canvas);
KEEL_SERVICE(Ledger);
KEEL_SERVICE(Referee);
KEEL_SERVICE(Director);

static void write_nothing(const void *service, keel_section *section)
{
    (void)service;
    (void)section;
}

static bool read_nothing(void *service, keel_section *section)
{
    return service && section;
}

KEEL_SERVICE_INIT(referee_init, Referee, referee, (write, Pad, pad))
{
    return true;
}

KEEL_SERVICE_INIT(director_init, Director, director, (world, world))
{
    return true;
}

KEEL_SYSTEM(vandal, (write, Score, score), (batch, Healing, batch), (query, Placing, query),
            (lookup_write, Shield, lookup), (commands, commands), (world, world), (game, game),
            (service_write, Ledger, ledger), (service, Referee, referee), (service, Director, director))
{
}

GAME_TEST(render, every_way_to_write_the_simulation_is_refused_in_it_and_its_neighbours)
{
    const char *stages[] = {KEEL_RENDER, "overlay"};
    for (size_t index = 0; index < LENGTH(stages); index++) {
        builder = builder_on(1);
        keel_add_module(builder, keel_commands_module);
        keel_add_stage(builder, "overlay", .after = KEEL_RENDER);
        keel_add_state(builder, Score);
        keel_add_state(builder, Pad);
        keel_add_service(builder, Ledger, .size = 1, .store = {write_nothing, read_nothing, NULL});
        keel_add_service(builder, Referee, .size = 1, .init = KEEL_FUNCTION(referee_init));
        keel_add_service(builder, Director, .size = 1, .init = KEEL_FUNCTION(director_init));
        keel_add_system(builder, stages[index], vandal);
        keel_add_system(builder, stages[index], keel_flush);
        cr_assert_null(try_finish());

        assert_among(ACCESS, "system vandal", "parameter score", "state Score", "RENDER");
        assert_among(ACCESS, "parameter batch", "component Health", "RENDER");
        assert_among(ACCESS, "parameter query", "component Position", "RENDER");
        assert_among(ACCESS, "parameter lookup", "component Shield", "RENDER");
        assert_among(ACCESS, "parameter commands", "RENDER");
        assert_among(ACCESS, "parameter world", "RENDER", "world_read");
        assert_among(ACCESS, "parameter game", "RENDER");
        assert_among(ACCESS, "parameter ledger", "service Ledger", "RENDER");
        assert_among(ACCESS, "parameter referee", "state Pad", "RENDER");
        assert_among(ACCESS, "parameter director", "RENDER");
        assert_among(ACCESS, "system keel_flush", "RENDER");
        assert_error_count(11);
    }
}

KEEL_SYSTEM(sneak, (call, call))
{
    keel_game *game = keel_call_game(call);
    assert_refused(keel_edit_state(game, Score), LOCKED, "in RENDER");
    assert_refused(keel_game_commands(game), LOCKED, "in RENDER");
    assert_refused(keel_game_flush(game), LOCKED, "in RENDER");
    assert_refused(keel_spawn(test.world, KEEL_DEFAULT(Health)), LOCKED, "system sneak", "spawn");
    assert_refused(keel_call_reserve(call), ACCESS, "system sneak", "reserve", "commands");
    cr_assert(keel_set_input(game, Pad, 4));
}

GAME_TEST(render, can_set_an_input_but_change_nothing_else_through_the_game)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_state(builder, Score);
    keel_add_input(builder, Pad);
    keel_add_system(builder, KEEL_RENDER, sneak);
    cr_assert(keel_game_render(start()));
    tick(1);
    cr_assert_eq(keel_state(test.game, Pad)->stick, 4);
}

KEEL_SYSTEM(draw, (batch, Healths, batch), (service_write, Canvas, canvas), (local, Score, frames),
            (watch, Health, watch), (call, call))
{
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes));
    cr_assert(pthread_equal(pthread_self(), *(pthread_t *)keel_call_context(call)));
    cr_assert(keel_call_renders(call));
    canvas->strokes = ++frames->points;
}

GAME_TEST(render, runs_on_the_calling_thread_and_what_it_owns_is_outside_hashes_and_snapshots)
{
    pthread_t caller = pthread_self();
    Canvas canvas = {0};
    builder = builder_on(4);
    keel_add_service(builder, Canvas, .instance = &canvas);
    keel_add_system(builder, KEEL_RENDER, draw, .context = &caller);
    start();
    spawn_batches(20, NULL);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(test.game, snapshot));

    cr_assert(keel_game_render(test.game) && keel_game_enable(test.game, "draw", false));
    cr_assert_eq(keel_game_hash(test.game), keel_snapshot_hash(snapshot));
    cr_assert(keel_game_restore(test.game, snapshot) && keel_game_render(test.game));
    cr_assert_eq(canvas.strokes, 20);
    cr_assert(keel_game_enable(test.game, "draw", true) && keel_game_render(test.game));
    cr_assert_eq(canvas.strokes, 40);
    keel_snapshot_destroy(snapshot);
}

typedef struct Sparks {
    keel_world *world;
} Sparks;
KEEL_SERVICE(Sparks);

KEEL_SERVICE_INIT(sparks_init, Sparks, sparks)
{
    sparks->world = keel_world_create(NULL);
    return sparks->world;
}

static void dispose_sparks(void *sparks)
{
    keel_world_destroy(((Sparks *)sparks)->world);
}

KEEL_SYSTEM(sparkle, (service_write, Sparks, sparks))
{
    keel_spawn(sparks->world, KEEL_DEFAULT(Position));
}

GAME_TEST(render, can_spawn_in_a_second_world_that_a_service_owns)
{
    keel_add_service(builder, Sparks, .size = sizeof(Sparks), .init = KEEL_FUNCTION(sparks_init),
                     .dispose = dispose_sparks);
    keel_add_system(builder, KEEL_RENDER, sparkle);
    uint64_t hash = keel_game_hash(start());
    cr_assert(keel_game_render(test.game) && keel_game_render(test.game));
    cr_assert_eq(keel_world_count(keel_service(test.game, Sparks)->world), 2);
    cr_assert_eq(keel_game_hash(test.game), hash);
}
