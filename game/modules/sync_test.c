/* The sync test. A tick's first run leaves a trail, a snapshot after each system, and the second is compared
 * with it as it goes. So an impurity need only show once, and is seen before other systems build on it. */
#include "support/array.h"
#include "support/module.h"

#include <keel/modules/sync_test.h>

#include <inttypes.h>

typedef struct sync_step {
    const char *system;
    keel_snapshot *snapshot;
    uint64_t hash;
} sync_step;

typedef enum sync_phase {
    SYNC_IDLE,
    SYNC_RECORDING,
    SYNC_COMPARING, /* this and the next are during a check */
    SYNC_COMPARED,
} sync_phase;

typedef struct keel_sync_test {
    keel_game *game;
    const keel_allocator *allocator;
    sync_phase phase;

    keel_snapshot *before;
    keel_snapshot *after;
    keel_snapshot *second; /* the second run, where it differs */
    uint64_t tick;

    ARRAY(sync_step) trail; /* with spares after `recorded` */
    size_t recorded;
    size_t compared;

    uint64_t checked;
    keel_mismatch mismatch;
} keel_sync_test;
KEEL_SERVICE(keel_sync_test);

static bool add_spare_step(keel_sync_test *test)
{
    if (!array_reserve(test->allocator, &test->trail, 1))
        return GAME_FAIL(test->game, MEMORY, "out of memory in the sync test");
    keel_snapshot *snapshot = create_game_snapshot(test->game);
    if (snapshot)
        array_append(&test->trail, ((sync_step){.snapshot = snapshot}));
    return snapshot;
}

static void record_step(keel_sync_test *test, const char *system)
{
    if ((test->recorded == test->trail.count && !add_spare_step(test)) ||
        !keel_game_capture(test->game, test->trail.items[test->recorded].snapshot)) {
        test->phase = SYNC_IDLE;
        return;
    }
    sync_step *step = &test->trail.items[test->recorded++];
    step->system = system;
    step->hash = keel_game_hash(test->game);
}

/* The first run as it was after the steps that have been compared. */
static sync_step latest_compared(const keel_sync_test *test)
{
    return test->compared ? test->trail.items[test->compared - 1] : (sync_step){.snapshot = test->before};
}

static void blame(keel_sync_test *test, const char *system, const keel_snapshot *first,
                  const keel_snapshot *second)
{
    test->mismatch = (keel_mismatch){.tick = test->tick, .system = system};
    keel_snapshot_diff(first, second, &test->mismatch.difference);
    test->phase = SYNC_COMPARED;
}

/* A system that a condition keeps out of one run matches as long as it changes nothing in the other. */
static void pass_over_steps(keel_sync_test *test, size_t end)
{
    for (; test->compared < end && test->phase == SYNC_COMPARING; test->compared++) {
        const sync_step *step = &test->trail.items[test->compared];
        sync_step previous = latest_compared(test);
        if (step->hash != previous.hash)
            blame(test, step->system, step->snapshot, previous.snapshot);
    }
}

static void compare_step(keel_sync_test *test, const char *system)
{
    size_t index = test->compared;
    while (index < test->recorded && strcmp(test->trail.items[index].system, system) != 0)
        index++;
    if (index < test->recorded) {
        pass_over_steps(test, index);
        test->compared++;
    }
    sync_step expected = latest_compared(test);
    if (test->phase == SYNC_COMPARING && keel_game_hash(test->game) != expected.hash) {
        keel_game_capture(test->game, test->second);
        blame(test, system, expected.snapshot, test->second);
    }
}

static void after_system(keel_game *game, const char *system, void *context)
{
    (void)game;
    keel_sync_test *test = context;
    if (test->phase == SYNC_RECORDING)
        record_step(test, system);
    else if (test->phase == SYNC_COMPARING)
        compare_step(test, system);
}

static void before_tick(void *service)
{
    keel_sync_test *test = service;
    if (test->phase >= SYNC_COMPARING || test->mismatch.system)
        return;
    test->phase = keel_game_capture(test->game, test->before) ? SYNC_RECORDING : SYNC_IDLE;
    test->tick = keel_game_tick(test->game) + 1;
    test->recorded = test->compared = 0;
}

static void check_tick(keel_sync_test *test)
{
    if (!keel_game_capture(test->game, test->after))
        return;
    test->phase = SYNC_COMPARING;
    test->checked++;
    if (keel_game_restore(test->game, test->before)) {
        /* A run that could not finish, for lack of memory, says nothing about its systems. */
        if (keel_game_update(test->game))
            pass_over_steps(test, test->recorded);
        else
            test->mismatch.system = NULL;
    }
    if (!keel_game_restore(test->game, test->after))
        keel_game_invalidate(test->game);
    test->phase = SYNC_IDLE;
}

static void after_tick(void *service)
{
    keel_sync_test *test = service;
    if (test->phase >= SYNC_COMPARING || test->mismatch.system)
        return;
    if (test->phase == SYNC_RECORDING)
        check_tick(test);
    if (!test->mismatch.system)
        return;
    keel_game_set_tracer(test->game, NULL);
    keel_error_report(keel_game_error_handler(test->game), KEEL_ERROR_DESYNC,
                      "tick %" PRIu64 " gave another result when run again, first in the system %s: %s",
                      test->mismatch.tick, test->mismatch.system, test->mismatch.difference.text);
}

static keel_sync_test *find_test(const keel_game *game, const char *doing)
{
    return require_service(game, KEEL_TYPE(keel_sync_test), doing, "keel_sync_test_module");
}

const keel_mismatch *keel_sync_test_mismatch(const keel_game *game)
{
    const keel_sync_test *test = find_test(game, "ask for a mismatch");
    return test && test->mismatch.system ? &test->mismatch : NULL;
}

uint64_t keel_sync_test_count(const keel_game *game)
{
    const keel_sync_test *test = find_test(game, "count the checked ticks");
    return test ? test->checked : 0;
}

bool keel_sync_test_checking(const keel_game *game)
{
    const keel_sync_test *test = keel_service(game, keel_sync_test);
    return test && test->phase >= SYNC_COMPARING;
}

KEEL_SERVICE_INIT(keel_sync_test_init, keel_sync_test, test, (call, call))
{
    test->game = keel_call_game(call);
    test->allocator = keel_game_allocator(test->game);
    test->before = create_game_snapshot(test->game);
    test->after = create_game_snapshot(test->game);
    test->second = create_game_snapshot(test->game);
    return test->before && test->after && test->second &&
           keel_game_set_tracer(test->game, &(keel_tracer){after_system, test});
}

static void dispose(void *service)
{
    keel_sync_test *test = service;
    keel_snapshot_destroy(test->before);
    keel_snapshot_destroy(test->after);
    keel_snapshot_destroy(test->second);
    ARRAY_EACH(step, test->trail)
        keel_snapshot_destroy(step->snapshot);
    array_release(test->allocator, &test->trail);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, keel_sync_test, .size = sizeof(keel_sync_test),
                     .init = KEEL_FUNCTION(keel_sync_test_init), .dispose = dispose,
                     .before_tick = before_tick, .after_tick = after_tick);
}

const keel_module keel_sync_test_module = {.name = "keel.sync_test", .install = install};
