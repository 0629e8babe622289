/* The simulation's references as state: threads, rollback, saves, the sync test, and lack of memory. */
#include "../story/story.h"
#include "sheet.h"

#include <keel/modules/object_pool.h>
#include <keel/modules/sync_test.h>

TestSuite(state, .fini = tear_down);

enum {
    CROWD = 20000,
    FEW = 6,
    PERIOD = 5
};

KEEL_COMPONENT(Actor, (keel_asset, sheet), (int32_t, total));
KEEL_QUERY(Actors, (write, Actor, actor));
KEEL_STRUCT(Cast, (int32_t, count));
KEEL_STRUCT(Tally, (int32_t, sum), aligned(256), defaults(3));

KEEL_SYSTEM(enter, (world, world), (resource, Cast, cast))
{
    for (int32_t index = 0; index < cast->count; index++)
        keel_spawn(world, KEEL_VALUE(Actor, .total = index));
}

KEEL_SYSTEM(rehearse, (assets, assets))
{
    keel_acquire(assets, Sheet, "script");
}

KEEL_SYSTEM(act, (batch, Actors, batch), (assets_read, assets), (object_pool, Tally, tallies))
{
    Tally *tally = keel_take_object(tallies, Tally);
    if (!tally)
        return;
    tally->sum += number_of(assets, keel_asset_of(Sheet, "part"));
    KEEL_ROWS(i, batch) {
        tally->sum += number_of(assets, batch.actor.sheet[i]);
        batch.actor.total[i] += tally->sum;
    }
    keel_object_pool_put(tallies, tally);
}

KEEL_SYSTEM(recast, (batch, Actors, batch), (assets, assets), (time, time))
{
    static const char *const keys[PERIOD] = {"a", "bb>part", "ccc", "große", "\xff>part"};
    KEEL_ROWS(i, batch) {
        keel_asset_release(assets, batch.actor.sheet[i]);
        batch.actor.sheet[i] = keel_acquire(assets, Sheet, keys[(time->tick + i % 2) % PERIOD]);
    }
}

KEEL_SYSTEM(leave, (batch, Actors, batch), (assets, assets))
{
    KEEL_ROWS(i, batch)
        keel_asset_release(assets, batch.actor.sheet[i]);
}

KEEL_SYSTEM(close_script, (assets, assets))
{
    keel_asset_release(assets, keel_asset_of(Sheet, "script"));
}

static void build_play(uint32_t threads, int32_t count)
{
    build_sheets(threads);
    keel_add_module(builder, keel_time_module);
    keel_add_object_pool(builder, Tally);
    keel_add_resource(builder, Cast, count);
    keel_add_system(builder, KEEL_STARTUP, enter);
    keel_add_system(builder, KEEL_STARTUP, rehearse);
    keel_add_system(builder, KEEL_UPDATE, act);
    keel_add_system(builder, KEEL_UPDATE, recast);
    keel_add_system(builder, KEEL_SHUTDOWN, leave);
    keel_add_system(builder, KEEL_SHUTDOWN, close_script);
}

static bool play_frames(int count)
{
    while (count > 0 && keel_game_update(game) && keel_game_render(game))
        count--;
    return count == 0;
}

Test(state, neither_threads_nor_frames_nor_the_view_change_the_hash)
{
    build_play(1, CROWD);
    open_sheets();
    run_ticks(PERIOD + 2);
    uint64_t expected = keel_game_hash(game);

    build_play(4, CROWD);
    open_sheets();
    keel_asset part = keel_acquire(view, Sheet, "part");
    cr_assert(play_frames(PERIOD + 2));
    cr_assert_eq(keel_game_hash(game), expected);
    keel_asset_release(view, part);
}

Test(state, each_of_the_simulations_references_is_in_the_hash)
{
    start_sheets();
    uint64_t none = keel_game_hash(game);
    keel_asset ship = keel_acquire(simulation, Sheet, "ship");
    uint64_t one = keel_game_hash(game);
    keel_asset_retain(simulation, ship);
    cr_assert(none != one && keel_game_hash(game) != one);
    keel_asset_release(simulation, ship);
    keel_asset_release(simulation, ship);
    cr_assert_eq(keel_game_hash(game), none);
}

Test(state, the_sync_test_passes_and_loads_nothing_twice)
{
    char expected[ERROR_MESSAGE_CAPACITY];
    build_play(1, CROWD);
    open_sheets();
    cr_assert(play_frames(PERIOD));
    uint64_t hash = keel_game_hash(game);
    snprintf(expected, sizeof expected, "%s", take_trace());

    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        build_play(threads, CROWD);
        keel_add_module(builder, keel_sync_test_module);
        open_sheets();
        cr_assert(play_frames(PERIOD));
        cr_assert(keel_sync_test_count(game) == PERIOD && !keel_sync_test_mismatch(game));
        cr_assert_eq(keel_game_hash(game), hash);
        assert_trace(expected);
    }
}

Test(state, a_restore_brings_assets_back_and_undoes_later_acquisitions_but_not_the_views)
{
    start_sheets();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_asset old = keel_acquire(simulation, Sheet, "old");
    cr_assert(keel_game_capture(game, snapshot) && keel_asset_release(simulation, old));
    keel_acquire(simulation, Sheet, "new");
    keel_asset font = keel_acquire(view, Sheet, "font");
    end_frame();
    assert_trace("+old +new +font -old");

    cr_assert(keel_game_restore(game, snapshot));
    cr_assert(number_of(simulation, old) == 3 && number_of(simulation, keel_asset_of(Sheet, "new")) == -1);
    assert_trace("+old");
    end_frame();
    assert_trace("-new");
    cr_assert(keel_asset_release(simulation, old) && keel_asset_release(view, font));
    keel_snapshot_destroy(snapshot);
}

Test(state, a_rollback_within_a_frame_reloads_nothing)
{
    build_play(1, FEW);
    open_sheets();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(play_frames(1) && keel_game_capture(game, snapshot));
    run_ticks(3);
    uint64_t hash = keel_game_hash(game);
    take_trace();
    cr_assert(keel_game_restore(game, snapshot));
    run_ticks(3);
    cr_assert_eq(keel_game_hash(game), hash);
    assert_trace("");
    keel_snapshot_destroy(snapshot);
}

Test(state, a_save_loads_into_a_fresh_game_and_plays_on_exactly)
{
    build_play(1, FEW);
    open_sheets();
    keel_asset ship = keel_acquire(simulation, Texture, "ship");
    keel_bytes bytes = {0};
    cr_assert(play_frames(3) && keel_game_save_bytes(game, &bytes) && play_frames(PERIOD));
    uint64_t hash = keel_game_hash(game);
    keel_asset_release(simulation, ship);

    build_play(4, 0);
    open_sheets();
    take_trace();
    cr_assert(keel_game_load_bytes(game, bytes.data, bytes.size, NULL));
    cr_assert_eq(number_of(view, keel_asset_of(Sheet, "\xff>part")), 6);
    cr_assert_eq(keel_asset_references(simulation, keel_asset_of(Sheet, "große")), FEW / 2);
    cr_assert(play_frames(PERIOD));
    cr_assert_eq(keel_game_hash(game), hash);
    cr_assert(keel_asset_release(simulation, ship));
    keel_bytes_destroy(&bytes);
}

Test(state, a_restore_whose_key_collides_changes_nothing)
{
    start_sheets();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_asset twin = keel_acquire(simulation, Sheet, TWIN);
    cr_assert(keel_game_capture(game, snapshot) && keel_asset_release(simulation, twin));
    end_frame();
    keel_acquire(simulation, Sheet, OTHER_TWIN);
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_game_restore(game, snapshot));
    assert_error(&errors, KEEL_ERROR_DUPLICATE, TWIN, OTHER_TWIN);
    cr_assert(keel_game_hash(game) == hash && keel_asset_release(simulation, twin));
    keel_snapshot_destroy(snapshot);
}

/* Stands where the module's store does, to write what that never would. */
typedef struct keel_asset_store {
    const char *key;
    size_t length;
    uint64_t count;
    int times;
    keel_error_code code;
    const char *complaint;
} keel_asset_store;
KEEL_SERVICE(keel_asset_store);

static void write_forgery(const void *service, keel_section *section)
{
    const keel_asset_store *forgery = service;
    for (int time = 0; time < forgery->times; time++) {
        keel_write_record(section, "Sheet", char, forgery->key, forgery->length);
        keel_write_record(section, "references", uint64_t, &forgery->count, 1);
    }
}

static bool read_nothing(void *service, keel_section *section)
{
    return service && section;
}

Test(state, a_damaged_store_is_refused_and_changes_nothing)
{
    keel_asset_store forgeries[] = {
        {"", 0, 1, 1, KEEL_ERROR_TYPE, "not an asset's key"},
        {"a\0b", 3, 1, 1, KEEL_ERROR_TYPE, "not an asset's key"},
        {"a", 1, 0, 1, KEEL_ERROR_ARGUMENT, "impossible count"},
        {"a", 1, UINT64_MAX, 1, KEEL_ERROR_ARGUMENT, "impossible count"},
        {"a", 1, 1, 2, KEEL_ERROR_ARGUMENT, "listed twice"},
    };
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    for (size_t index = 0; index < sizeof forgeries / sizeof *forgeries; index++) {
        build_on(1, NULL);
        keel_add_service(builder, keel_asset_store, .instance = &forgeries[index],
                         .store = {write_forgery, read_nothing, NULL});
        start();
        cr_assert(keel_game_capture(game, snapshot));

        start_sheets();
        keel_asset ship = keel_acquire(simulation, Sheet, "ship");
        cr_assert_not(keel_game_restore(game, snapshot));
        assert_error(&errors, forgeries[index].code, forgeries[index].complaint);
        end_frame();
        assert_trace("+ship");
        cr_assert(keel_asset_release(simulation, ship));
    }
    keel_snapshot_destroy(snapshot);
}

Test(state, a_steady_tick_allocates_nothing)
{
    build_play(1, FEW);
    open_sheets();
    run_ticks(PERIOD + 1);
    size_t requests = heap.requests;
    run_ticks(KEEL_MAX_ASSET_FRAME_TICKS / 2);
    cr_assert_eq(heap.requests, requests);
}

Test(state, each_failure_while_building_or_starting_is_reported_and_leaks_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_play(1, FEW);
        test_heap_fail_at(&heap, failures + 1);
        keel_add_loader(builder, Texture, load_sheet);
        keel_add_object_pool(builder, Cast);
        game = keel_builder_finish(builder);
        bool started = game && keel_game_start(game);
        refused = ran_out();
        cr_assert_eq(started, !refused, "at request %zu", failures + 1);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}

Test(state, after_each_failure_in_a_tick_or_a_restore_another_restore_plays_on_exactly)
{
    build_play(1, FEW);
    open_sheets();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(play_frames(1) && keel_game_capture(game, snapshot) && play_frames(PERIOD));
    uint64_t expected = keel_game_hash(game);

    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_play(1, FEW);
        open_sheets();
        test_heap_fail_at(&heap, failures + 1);
        bool played = keel_game_restore(game, snapshot) && play_frames(PERIOD);
        refused = ran_out();
        cr_assert_eq(played, !refused, "at request %zu", failures + 1);
        cr_assert(keel_game_restore(game, snapshot) && play_frames(PERIOD));
        cr_assert_eq(keel_game_hash(game), expected, "at request %zu", failures + 1);
    }
    cr_assert_gt(failures, 0);
    keel_snapshot_destroy(snapshot);
}
