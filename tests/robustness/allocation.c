/* Every allocation failing in turn, with all the modules in one game. Each module's own tests refuse one
 * request; these also keep refusing from there on, so that whatever cleans up gets no memory either. */
#include "fixture.h"

#include <keel/modules/replay.h>

#ifdef WITH_JSON
#include <keel/addons/json.h>
#endif

TestSuite(allocation, .init = enter_folder, .fini = leave_folder);

static const town_plan plan = {.population = 4, .owning = true};

/* Goes through both ways of refusing, for each request until one that is never made. */
typedef struct sweep {
    size_t round;
    size_t failures;
    bool over;
} sweep;

#define SWEEP(name) for (struct sweep name = {0}; !(name).over; (name).round++)

static void refuse(const sweep *sweep)
{
    (sweep->round % 2 ? test_heap_fail_from : test_heap_fail_at)(&heap, 1 + (sweep->round / 2));
}

/* A call fails only if something was refused, and then says so. */
static void relent(sweep *sweep, bool succeeded)
{
    bool refused = test_heap_recover(&heap);
    cr_assert(error_log_explain(&errors, succeeded || refused), "it failed by itself");
    if (!succeeded)
        assert_error_among(&errors, KEEL_ERROR_MEMORY, "memory");
    if (refused)
        error_log_clear(&errors);
    sweep->failures += !succeeded;
    sweep->over = !refused;
    cr_assert(refused || sweep->failures, "no call failed");
}

static bool is_idle(void)
{
    bool idle = keel_game_check_idle(game, "go on");
    if (!idle)
        assert_error(&errors, KEEL_ERROR_INCOMPLETE, "restore a snapshot");
    return idle;
}

Test(allocation, building_and_starting_leak_nothing, ON_ONE_THREAD)
{
    SWEEP(sweep)
    {
        keel_game_desc desc = watched_desc();
        desc.threads = sweep.round < 40 ? 2 : 1; /* the pool is among the first things to be made */
        refuse(&sweep);
        game = open_town(desc, (town_plan){.population = 4, .owning = true, .history = 2, .sync_test = true});
        relent(&sweep, game);
        tear_down();
    }
}

static void sweep_ticks(keel_executor *executor, town_plan swept, uint32_t ticks)
{
    start_town_on(executor, swept);
    keel_snapshot *start = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, start) && play_town(game, ticks));
    uint64_t expected = keel_game_hash(game);

    SWEEP(sweep)
    {
        start_town_on(executor, swept);
        refuse(&sweep);
        bool played = play_town(game, ticks);
        relent(&sweep, played);
        audit_world(world);
        if (!played)
            cr_assert(!is_idle() && keel_game_restore(game, start) && play_town(game, ticks));
        cr_assert_eq(keel_game_hash(game), expected, "in round %zu", sweep.round);
    }
    keel_snapshot_destroy(start);
    tear_down();
}

Test(allocation, a_tick_gives_the_right_result_or_stops_the_game_until_a_restore, ON_ONE_THREAD)
{
    sweep_ticks(NULL, plan, LIFESPAN + 1);
}

Test(allocation, so_does_a_tick_on_several_threads)
{
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = 2, .eager = true});
    sweep_ticks(executor, plan, 3);
    keel_executor_destroy(executor);
}

static void hear_nothing(keel_game *heard_in, const void *event, void *context)
{
    (void)heard_in;
    (void)event;
    (void)context;
}

KEEL_EVENT(Scroll, (uint64_t, words, array(40)));

/* Each is the first of its kind in the game, and so needs memory. */
static bool make_hosts_call(int call)
{
    switch (call) {
    case 0:
        return keel_subscribe(game, Scroll, hear_nothing, NULL);
    case 1:
        return keel_game_random(game, "omens");
    case 2:
        return keel_start_timer(keel_game_timers(game), .event = KEEL_DEFAULT(Scroll));
    default:
        return keel_acquire(keel_game_view_assets(game), Song, "anthem") &&
               keel_asset_release(keel_game_view_assets(game), keel_asset_of(Song, "anthem"));
    }
}

Test(allocation, a_call_of_the_hosts_changes_nothing_and_can_be_made_again)
{
    for (int call = 0; call < 4; call++) {
        SWEEP(sweep)
        {
            start_town(plan);
            uint64_t before = keel_game_hash(game);
            refuse(&sweep);
            bool done = make_hosts_call(call);
            relent(&sweep, done);
            cr_assert(done || (keel_game_hash(game) == before && make_hosts_call(call)));
            cr_assert(play_town(game, 1));
        }
    }
}

Test(allocation, a_save_that_fails_keeps_the_old_file)
{
    start_town(plan);
    uint64_t old = keel_game_hash(game);
    cr_assert(keel_game_save(game, "town.save") && play_town(game, LIFESPAN / 2 + 2));
    uint64_t hash = keel_game_hash(game);
    keel_game *reader = open_town((keel_game_desc){0}, plan);

    SWEEP(sweep)
    {
        refuse(&sweep);
        bool saved = keel_game_save(game, "town.save");
        relent(&sweep, saved);
        cr_assert(keel_game_hash(game) == hash && is_idle() && count_files() == 1);
        cr_assert(keel_game_load(reader, "town.save", NULL) &&
                  keel_game_hash(reader) == (saved ? hash : old));
    }
    keel_game_destroy(reader);
}

/* Putting a store back as it was can itself need memory. The game then says so, and a load mends it. */
Test(allocation, a_load_that_fails_changes_nothing_or_asks_for_a_restore, ON_ONE_THREAD)
{
    start_town(plan);
    cr_assert(play_town(game, LIFESPAN / 2 + 2) && keel_random_bits(keel_game_random(game, "omens")) &&
              keel_start_timer(keel_game_timers(game), .event = KEEL_DEFAULT(Census)));
    cr_assert(keel_game_save(game, "town.save") && play_town(game, 1));
    uint64_t expected = keel_game_hash(game);

    SWEEP(sweep)
    {
        start_town(plan);
        uint64_t before = keel_game_hash(game);
        refuse(&sweep);
        bool loaded = keel_game_load(game, "town.save", NULL);
        relent(&sweep, loaded);
        if (loaded || !is_idle())
            cr_assert((loaded || keel_game_load(game, "town.save", NULL)) && play_town(game, 1) &&
                      keel_game_hash(game) == expected);
        else
            cr_assert_eq(keel_game_hash(game), before, "in round %zu", sweep.round);
    }
}

static bool play_back(void)
{
    keel_replay *replay = keel_replay_load(
        "town.replay", &(keel_replay_desc){test_heap_allocator(&heap), error_log_handler(&errors)});
    bool played = replay && keel_replay_seek(replay, game, keel_replay_describe(replay).last_tick, NULL);
    keel_replay_destroy(replay);
    return played;
}

Test(allocation, a_replay_reaches_its_end_or_says_why_not, ON_ONE_THREAD)
{
    start_town(plan);
    cr_assert(keel_recording_start(game, "town.replay", NULL) && play_town(game, 2) &&
              keel_recording_stop(game));
    uint64_t expected = keel_game_hash(game);

    SWEEP(sweep)
    {
        start_town(plan);
        refuse(&sweep);
        bool played = play_back();
        relent(&sweep, played);
        audit_world(world);
        cr_assert(!played || keel_game_hash(game) == expected);
    }
}

#ifdef WITH_JSON
Test(allocation, a_scene_comes_whole_or_not_at_all, ON_ONE_THREAD)
{
    start_town(plan);
    cr_assert(play_town(game, LIFESPAN / 2 + 2) && keel_json_save_game(game, "town.json", NULL));
    size_t in_scene = keel_world_count(world);

    SWEEP(sweep)
    {
        start_town(plan);
        refuse(&sweep);
        bool loaded =
            keel_json_load_into_game(game, "town.json", &(keel_json_load_desc){.keep_prefabs = true});
        relent(&sweep, loaded);
        audit_world(world);
        if (!is_idle())
            continue;
        cr_assert_eq(keel_world_count(world), loaded ? in_scene : 0, "in round %zu", sweep.round);
        audit_links(game);
    }
}
#endif
