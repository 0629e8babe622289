/* Long runs of the town, in which every citizen, cart, lamp, link and timer is replaced five times a second.
 */
#include "fixture.h"

#include <keel/modules/object_pool.h>
#include <keel/modules/replay.h>

/* A sanitizer makes each tick many times slower, so there the hour has fewer. */
#ifdef SANITIZED
#define TICKS_PER_SECOND 6
#else
#define TICKS_PER_SECOND 60
#endif

enum {
    POPULATION = 8,
    THREADS = 3,
    MINUTE = 60 * TICKS_PER_SECOND,
    WARM_UP = 40 * LIFESPAN,
    STEADY = 40 * LIFESPAN,
};

TestSuite(endurance, .fini = tear_down);

/* A minute is a whole number of lifespans, so each one ends at the same point of the town's cycle. */
Test(endurance, memory_is_flat_through_an_hour_of_churn, ON_ONE_THREAD)
{
    start_town((town_plan){
        .population = POPULATION, .regular = true, .owning = true, .ticks_per_second = TICKS_PER_SECOND});
    cr_assert(play_town(game, 5 * MINUTE));
    size_t bytes = heap.bytes;
    size_t blocks = heap.blocks;
    long deeds = live_deeds;

    for (int minute = 6; minute <= 60; minute++) {
        cr_assert(play_town(game, MINUTE));
        cr_assert(heap.bytes == bytes && heap.blocks == blocks && live_deeds == deeds,
                  "%zu bytes in %zu blocks became %zu in %zu by minute %d", bytes, blocks, (size_t)heap.bytes,
                  (size_t)heap.blocks, minute);
    }

    const Census *census = keel_state(game, Census);
    const uint64_t generations = 60 * MINUTE / LIFESPAN;
    cr_assert_eq(keel_game_time(game)->now_ns, 3600 * KEEL_SECOND);
    cr_assert(census->births >= POPULATION * (generations - 1) && census->deaths > census->births);
    cr_assert(census->nights == generations && census->contacts > generations &&
              census->gifts > generations && census->bells > census->births);
    audit_world(world);
    audit_links(game);
}

static void roll_back_and_play(uint32_t ticks)
{
    for (; ticks > 0; ticks--) {
        uint64_t tick = keel_game_tick(game);
        uint32_t again = 0;
        cr_assert(play_town(game, 1) && keel_correct_input(game, tick, Wind, .push = -1) &&
                  keel_history_resimulate(game, &again) && again == 2 && keel_history_confirm(game, tick));
    }
}

Test(endurance, it_is_flat_too_with_a_rollback_in_every_tick, ON_ONE_THREAD)
{
    start_town((town_plan){.population = 4, .regular = true, .owning = true, .history = 4, .predicts = true});
    cr_assert(play_town(game, 1));
    roll_back_and_play(2 * WARM_UP); /* each snapshot grows to the largest tick that it has held */
    size_t bytes = heap.bytes;
    roll_back_and_play(STEADY);
    cr_assert_eq(heap.bytes, bytes, "%zu bytes became %zu", bytes, (size_t)heap.bytes);
}

static void assert_steady(void)
{
    cr_assert(play_town(game, WARM_UP));
    size_t requests = heap.requests;
    uint64_t births = keel_state(game, Census)->births;
    cr_assert(play_town(game, STEADY));
    cr_assert_eq(heap.requests, requests, "%zu requests", heap.requests - requests);
    cr_assert_eq(keel_state(game, Census)->births - births, POPULATION * STEADY / LIFESPAN);
}

Test(endurance, a_steady_tick_with_every_module_allocates_nothing)
{
    start_town((town_plan){.population = POPULATION, .regular = true});
    assert_steady();
}

/* A pool grows when more of its objects are out than ever before, which on threads is a matter of timing. */
static void stock_the_pool(void)
{
    keel_object_pool *pool = keel_object_pool_of(game, Song);
    Song *songs[THREADS];
    for (size_t index = 0; index < THREADS; index++)
        songs[index] = keel_take_object(pool, Song);
    for (size_t index = 0; index < THREADS; index++)
        cr_assert(keel_object_pool_put(pool, songs[index]));
}

Test(endurance, nor_does_it_on_several_threads)
{
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = THREADS, .eager = true});
    start_town_on(executor, (town_plan){.population = POPULATION, .regular = true});
    stock_the_pool();
    assert_steady();
    tear_down();
    keel_executor_destroy(executor);
}

Test(endurance, nor_with_a_history)
{
    start_town((town_plan){.population = POPULATION, .regular = true, .history = 3});
    assert_steady();
}

Test(endurance, between_keyframes_a_recording_allocates_only_to_double_its_index, .init = enter_folder,
     .fini = leave_folder)
{
    start_town((town_plan){.population = POPULATION, .regular = true});
    const keel_recording_desc desc = {.keyframe_interval = UINT32_MAX};
    cr_assert(keel_recording_start(game, "town.replay", &desc) && play_town(game, WARM_UP));
    size_t requests = heap.requests;
    cr_assert(play_town(game, 3 * WARM_UP) && keel_recording_active(game));
    cr_assert_leq(heap.requests - requests, 2);
}
