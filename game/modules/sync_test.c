/* The sync test. A tick's first run leaves a trail, a snapshot after each system, and the second is compared
 * with it as it goes. So an impurity need only show once, and is seen before other systems build on it. */
#include "support/array.h"

#include <keel/modules/sync_test.h>

#include <inttypes.h>

#define OPENING_STAGE "keel.sync_test"

typedef struct sync_step {
    const char *system;
    keel_snapshot *snapshot;
    uint64_t hash;
} sync_step;

typedef enum sync_phase {
    SYNC_UNPREPARED, /* `before` is not the state that the next tick starts from */
    SYNC_PREPARED,
    SYNC_RECORDING,
    SYNC_REWOUND, /* this and the rest are during a check */
    SYNC_COMPARING,
    SYNC_COMPARED,
} sync_phase;

typedef struct keel_sync_test {
    keel_game *game;
    const keel_allocator *allocator;
    sync_phase phase;

    keel_snapshot *before;
    keel_snapshot *after;
    keel_snapshot *second; /* the second run, where it differs */
    uint64_t before_hash;  /* of the world and the states */
    uint64_t opening_hash; /* of the whole game, as the first run began */
    uint64_t tick;

    ARRAY(sync_step) trail; /* with spares after `recorded` */
    size_t recorded;
    size_t compared;

    keel_sync_test_counts counts;
    keel_mismatch mismatch;
} keel_sync_test;
KEEL_SERVICE(keel_sync_test);

static keel_snapshot *create_snapshot(const keel_sync_test *test)
{
    return keel_snapshot_create(
        &(keel_snapshot_desc){*test->allocator, *keel_game_error_handler(test->game)});
}

/* What can be compared across the start of a tick, which changes the count and the inputs. */
static uint64_t hash_world_and_states(const keel_game *game)
{
    uint64_t hash = keel_world_hash(keel_game_world(game));
    keel_data_info data;
    for (size_t index = 0; keel_game_data_at(game, index, &data); index++)
        if (data.role == KEEL_DATA_STATE)
            hash = keel_hash_values(hash, data.type, data.value, 1);
    return hash;
}

static bool prepare(keel_sync_test *test)
{
    bool captured = keel_game_capture(test->game, test->before);
    test->phase = captured ? SYNC_PREPARED : SYNC_UNPREPARED;
    test->before_hash = hash_world_and_states(test->game);
    return captured;
}

static bool add_spare_step(keel_sync_test *test)
{
    if (!array_reserve(test->allocator, &test->trail, 1))
        return keel_error_report(keel_game_error_handler(test->game), KEEL_ERROR_MEMORY,
                                 "out of memory in the sync test");
    keel_snapshot *snapshot = create_snapshot(test);
    if (snapshot)
        array_append(&test->trail, ((sync_step){.snapshot = snapshot}));
    return snapshot;
}

static void record_step(keel_sync_test *test, const char *system)
{
    if ((test->recorded == test->trail.count && !add_spare_step(test)) ||
        !keel_game_capture(test->game, test->trail.items[test->recorded].snapshot)) {
        test->phase = SYNC_UNPREPARED;
        return;
    }
    sync_step *step = &test->trail.items[test->recorded++];
    step->system = system;
    step->hash = keel_game_hash(test->game);
}

/* The first run as it was after the steps that have been compared. */
static sync_step latest_compared(const keel_sync_test *test)
{
    return test->compared ? test->trail.items[test->compared - 1]
                          : (sync_step){.snapshot = test->before, .hash = test->opening_hash};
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

/* The host's changes to the world and the states are noticed before the first run, so that no tick runs
 * without an entity that it counts on. Those to stores show only as the second run begins. */
static void before_tick(void *service)
{
    keel_sync_test *test = service;
    if (test->phase == SYNC_REWOUND) {
        bool same_start = keel_game_hash(test->game) == test->opening_hash;
        test->counts.checked += same_start;
        test->counts.skipped -= same_start;
        test->phase = same_start ? SYNC_COMPARING : SYNC_COMPARED;
    } else if (test->phase > SYNC_REWOUND) {
        test->phase = SYNC_COMPARED;
    } else if (!test->mismatch.system) {
        bool same_start =
            test->phase == SYNC_PREPARED && hash_world_and_states(test->game) == test->before_hash;
        test->counts.skipped++;
        test->phase = same_start ? SYNC_RECORDING : SYNC_UNPREPARED;
        test->opening_hash = same_start ? keel_game_hash(test->game) : 0;
        test->tick = keel_game_tick(test->game);
        test->recorded = test->compared = 0;
    }
}

static bool read_latched_input(void *game, keel_section *section)
{
    keel_record record;
    return keel_section_next(section, &record) && keel_game_set_input(game, record.type, record.values);
}

static void set_latched_inputs(const keel_sync_test *test)
{
    static const char prefix[] = "input ";
    const char *name = NULL;
    for (size_t index = 0; (name = keel_snapshot_section_at(test->after, index)); index++)
        if (strncmp(name, prefix, sizeof prefix - 1) == 0)
            keel_snapshot_read(
                test->after,
                &(keel_section_desc){.name = name, .read = read_latched_input, .owner = test->game});
}

static void check_tick(keel_sync_test *test)
{
    if (!keel_game_capture(test->game, test->after))
        return;
    test->phase = SYNC_REWOUND;
    if (keel_game_restore(test->game, test->before)) {
        set_latched_inputs(test);
        /* A run that could not finish, for lack of memory, says nothing about its systems. */
        if (keel_game_update(test->game))
            pass_over_steps(test, test->recorded);
        else
            test->mismatch.system = NULL;
    }
    if (!keel_game_restore(test->game, test->after))
        keel_game_invalidate(test->game);
    test->phase = SYNC_UNPREPARED;
}

static void after_tick(void *service)
{
    keel_sync_test *test = service;
    if (test->phase >= SYNC_REWOUND || test->mismatch.system)
        return;
    if (test->phase == SYNC_RECORDING)
        check_tick(test);
    if (!test->mismatch.system) {
        prepare(test);
        return;
    }
    keel_game_set_tracer(test->game, NULL);
    keel_error_report(keel_game_error_handler(test->game), KEEL_ERROR_DESYNC,
                      "tick %" PRIu64 " gave another result when run again, first in the system %s: %s",
                      test->mismatch.tick, test->mismatch.system, test->mismatch.difference.text);
}

static void after_start(void *service)
{
    prepare(service);
}

static void restored(void *service)
{
    keel_sync_test *test = service;
    if (test->phase < SYNC_REWOUND && !test->mismatch.system)
        prepare(test);
}

static keel_sync_test *find_test(const keel_game *game, const char *doing)
{
    keel_sync_test *test = keel_service(game, keel_sync_test);
    if (!game)
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the game is NULL", doing);
    else if (!test)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_UNKNOWN,
                          "cannot %s: add keel_sync_test_module to the builder", doing);
    return test;
}

const keel_mismatch *keel_sync_test_mismatch(const keel_game *game)
{
    const keel_sync_test *test = find_test(game, "ask for a mismatch");
    return test && test->mismatch.system ? &test->mismatch : NULL;
}

bool keel_sync_test_capture(keel_game *game)
{
    const char *doing = "capture the game for the sync test";
    keel_sync_test *test = find_test(game, doing);
    if (!test || !keel_game_check_idle(game, doing))
        return false;
    return test->phase >= SYNC_REWOUND || test->mismatch.system || prepare(test);
}

keel_sync_test_counts keel_sync_test_count(const keel_game *game)
{
    const keel_sync_test *test = find_test(game, "count the checked ticks");
    return test ? test->counts : (keel_sync_test_counts){0};
}

bool keel_sync_test_checking(const keel_game *game)
{
    const keel_sync_test *test = keel_service(game, keel_sync_test);
    return test && test->phase >= SYNC_REWOUND;
}

KEEL_SERVICE_INIT(keel_sync_test_init, keel_sync_test, test, (call, call))
{
    test->game = keel_call_game(call);
    test->allocator = keel_game_allocator(test->game);
    test->before = create_snapshot(test);
    test->after = create_snapshot(test);
    test->second = create_snapshot(test);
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

KEEL_SYSTEM(keel_open_tick)
{
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, keel_sync_test, .size = sizeof(keel_sync_test),
                     .init = KEEL_FUNCTION(keel_sync_test_init), .dispose = dispose,
                     .after_start = after_start, .before_tick = before_tick, .after_tick = after_tick,
                     .restored = restored);
    keel_add_stage(builder, OPENING_STAGE, .before = KEEL_UPDATE_FIRST);
    keel_add_system(builder, OPENING_STAGE, keel_open_tick, .name = KEEL_BEFORE_TICK);
}

const keel_module keel_sync_test_module = {.name = "keel.sync_test", .install = install};
