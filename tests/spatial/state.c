/* A swarm whose future hangs on every answer, through threads, snapshots, saves and lack of memory. */
#include "../modules/with_snapshot.h"
#include "../story/story.h"
#include "scene.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

#include <fenv.h>

TestSuite(state, .init = set_up, .fini = clean_up);

enum {
    ROOM = 4,
    SWARM = 600,
    TICKS = 6
};

KEEL_COMPONENT(Mind, (uint64_t, seen), (Position, home));
KEEL_QUERY(Looking, (read, Position, position), (write, Mind, mind));
KEEL_QUERY(Roaming, (write, Position, position), (read, Mind, mind), (read, keel_collider, collider));
KEEL_STATE(Diary, (uint64_t, heard), (uint32_t, endings));

static uint64_t fold(uint64_t hash, const keel_spatial_hit *hits, size_t count)
{
    return keel_hash_values(hash, KEEL_TYPE(uint64_t), hits, count * (sizeof *hits / sizeof(uint64_t)));
}

static uint64_t look_from(const keel_spatial *spatial, vec3s point, uint64_t hash)
{
    keel_spatial_hit hits[ROOM];
    hash = fold(hash, hits, keel_overlap(spatial, hits, ROOM, point, 2));
    hash = fold(hash, hits, keel_nearest(spatial, hits, ROOM, point));
    return fold(hash, hits, keel_sweep(spatial, hits, ROOM, point, {{1, 2, 3}}, 0.1f));
}

KEEL_SYSTEM(look, (batch, Looking, batch), (spatial, spatial))
{
    KEEL_ROWS(i, batch) {
        vec3s point = {{batch.position.x[i], batch.position.y[i], batch.position.z[i]}};
        batch.mind.seen[i] = look_from(spatial, point, batch.mind.seen[i]);
    }
}

/* Each hops about its home, and now and then makes way for another. */
KEEL_SYSTEM(roam, (batch, Roaming, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        uint64_t seen = batch.mind.seen[i];
        Position home = batch.mind.home[i];
        batch.position.x[i] = home.x + ((float)(seen & 255) / 256);
        batch.position.y[i] = home.y + ((float)(seen >> 8 & 255) / 256);
        if (seen >> 16 & 31)
            continue;
        keel_cmd_despawn(commands, batch.entities[i]);
        keel_cmd_spawn(commands, KEEL_VALUE_FROM(Position, &home), KEEL_VALUE(Mind, seen, home),
                       KEEL_VALUE(keel_collider, batch.collider.radius[i], batch.collider.half_size[i],
                                  batch.collider.offset[i], batch.collider.layers[i],
                                  batch.collider.contacts[i]));
    }
}

KEEL_SYSTEM(keep_diary, (event_reader, keel_contact_began, began), (event_reader, keel_contact_ended, ended),
            (write, Diary, diary))
{
    KEEL_EVENTS(keel_contact_began, contact, began)
        diary->heard = keel_hash_values(diary->heard, KEEL_TYPE(keel_contact_began), contact, 1);
    KEEL_EVENTS(keel_contact_ended, contact, ended)
        diary->heard = keel_hash_values(diary->heard, KEEL_TYPE(keel_contact_ended), contact, 1);
    diary->endings += (uint32_t)keel_event_count(ended);
}

/* All in one stage, so that only their access keeps them apart. Bodies move both before the rebuild and
 * after it, and the first look comes before it. */
static void build_swarm(uint32_t threads)
{
    build_on(threads, &keel_core_module);
    keel_add_state(builder, Diary);
    keel_add_system(builder, KEEL_UPDATE, look, .name = "look_early");
    keel_add_system(builder, KEEL_UPDATE, roam, .name = "roam_early");
    keel_add_spatial(builder, KEEL_TYPE(Position), .stage = KEEL_UPDATE);
    keel_add_system(builder, KEEL_UPDATE, look);
    keel_add_system(builder, KEEL_UPDATE, roam);
    keel_add_system(builder, KEEL_UPDATE, keep_diary);
}

static void start_swarm(size_t count)
{
    start();
    test_dice dice = {3};
    for (size_t n = 0; n < count; n++) {
        body body = random_body(&dice, n % 8 ? LAYOUT_CLUSTERS : LAYOUT_EVEN);
        body.collider.radius += 0.1f;
        body.collider.contacts = n % 2 ? 3 : 0;
        spawn_body(&body);
        keel_set(keel_game_world(game), body.entity, Mind, n,
                 {body.position.x, body.position.y, body.position.z});
    }
}

/* The host's answers, and then the game's hash, before each of some ticks. */
static uint64_t play(void)
{
    uint64_t hash = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        hash = look_from(keel_game_spatial(game), (vec3s){{0}}, hash);
        hash = keel_hash_number(hash, keel_game_hash(game));
        run_ticks(1);
    }
    cr_assert_gt(keel_state(game, Diary)->endings, 0);
    return hash;
}

Test(state, one_thread_and_four_agree)
{
    build_swarm(1);
    start_swarm(4000);
    uint64_t expected = play();
    build_swarm(4);
    start_swarm(4000);
    cr_assert_eq(play(), expected);
}

Test(state, the_sync_test_finds_nothing)
{
    build_swarm(2);
    keel_add_module(builder, keel_sync_test_module);
    start_swarm(SWARM);
    play();
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == TICKS);
}

Test(state, a_rollback_gives_the_same_answers)
{
    build_swarm(1);
    keel_add_module(builder, keel_history_module);
    start_swarm(SWARM);
    run_ticks(3);
    uint64_t expected = play();
    cr_assert(keel_history_seek(game, 3));
    cr_assert_eq(play(), expected);
}

Test(state, a_fresh_game_goes_on_from_a_save)
{
    for (uint64_t ticks = 0; ticks <= 3; ticks += 3) {
        build_swarm(1);
        start_swarm(SWARM);
        run_ticks(ticks);
        keel_bytes bytes = {0};
        cr_assert(keel_game_save_bytes(game, &bytes));
        uint64_t expected = play();
        build_swarm(3);
        start();
        cr_assert(error_log_explain(&errors, keel_game_load_bytes(game, bytes.data, bytes.size, NULL)));
        cr_assert_eq(play(), expected);
        keel_bytes_destroy(&bytes);
    }
}

#ifdef FE_DOWNWARD
Test(state, the_hosts_rounding_mode_does_not_reach_the_grids)
{
    static keel_spatial_hit before[SWARM];
    static keel_spatial_hit after[SWARM];
    build_index(1, 2);
    start();
    for (int n = 0; n < SWARM; n++)
        place((float)(n * 7 % 25) * 0.7f, (float)(n * 11 % 31) * 0.7f, 0, .radius = 0.35f);
    run_ticks(1);
    cr_assert(keel_game_capture(game, snapshot));
    cr_assert_eq(keel_overlap(keel_game_spatial(game), before, SWARM, .radius = INFINITY), SWARM);
    fesetround(FE_DOWNWARD);
    bool restored = keel_game_restore(game, snapshot);
    fesetround(FE_TONEAREST);
    cr_assert(restored && keel_overlap(keel_game_spatial(game), after, SWARM, .radius = INFINITY) == SWARM);
    cr_assert_eq(fold(0, after, SWARM), fold(0, before, SWARM));
}
#endif

Test(state, clearing_spares_snapshots_the_bodies_and_keeps_the_contacts)
{
    const size_t count = 5000;
    size_t sizes[2];
    for (size_t clears = 0; clears < 2; clears++) {
        build_index(1, 2);
        keel_add_system(builder, KEEL_UPDATE_LAST, keel_spatial_clear, .disabled = !clears);
        start();
        for (size_t n = 0; n < count; n++)
            place((float)n, 0, 0, .radius = 0.5f, .contacts = n == 0);
        run_ticks(2);
        keel_snapshot *fresh = keel_snapshot_create(NULL);
        cr_assert(keel_game_capture(game, fresh));
        sizes[clears] = keel_snapshot_size(fresh);
        keel_snapshot_destroy(fresh);
        size_t contacts = 0;
        cr_assert(keel_spatial_contacts(keel_game_spatial(game), 0, &contacts) && contacts == 1);
    }
    cr_assert_leq(sizes[1] + (count * 40), sizes[0]);
}

Test(state, steady_ticks_and_rollbacks_allocate_nothing)
{
    build_swarm(1);
    start_swarm(SWARM);
    run_ticks(2);
    cr_assert(keel_game_capture(game, snapshot));
    size_t requests = 0;
    for (int round = 0; round < 4; round++) {
        requests = round == 2 ? heap.requests : requests;
        run_ticks(TICKS);
        cr_assert(keel_game_restore(game, snapshot));
    }
    cr_assert_eq(heap.requests, requests);
}

Test(state, a_growing_crowd_seldom_allocates)
{
    build_index(1, 2);
    start();
    size_t ticks_that_allocated = 0;
    for (int n = 0; n < 500; n++) {
        place(n, 0, 0, .radius = 0.25f);
        size_t requests = heap.requests;
        run_ticks(1);
        ticks_that_allocated += n >= 250 && heap.requests != requests;
    }
    cr_assert_lt(ticks_that_allocated, 25);
}

Test(state, each_failure_while_building_is_reported_and_leaks_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_on(1, NULL);
        test_heap_fail_at(&heap, failures + 1);
        keel_add_spatial(builder, KEEL_TYPE(Position));
        keel_add_system(builder, KEEL_UPDATE, look);
        game = keel_builder_finish(builder);
        refused = ran_out();
        cr_assert_eq(!game, refused, "at request %zu", failures + 1);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}

/* Bodies at every scale need many grids, which outgrow what was set aside for them. */
static void start_nested_swarm(void)
{
    build_swarm(1);
    start_swarm(100);
    for (int n = 0; n < 300; n++)
        place(ldexpf(1, (n / 3) - 50), 0, 0, .layers = 2);
}

Test(state, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    start_nested_swarm();
    cr_assert(keel_game_capture(game, snapshot));
    run_ticks(2);
    uint64_t expected = keel_game_hash(game);

    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        start_nested_swarm();
        test_heap_fail_at(&heap, failures + 1);
        bool played = keel_game_update(game);
        played = played && keel_game_update(game);
        refused = ran_out();
        cr_assert_eq(played, !refused, "at request %zu", failures + 1);
        look_from(keel_game_spatial(game), (vec3s){{0}}, 0);
        cr_assert(keel_game_restore(game, snapshot));
        run_ticks(2);
        cr_assert_eq(keel_game_hash(game), expected);
    }
    cr_assert_gt(failures, 0);
}

Test(state, each_failure_in_a_restore_changes_no_answer)
{
    start_nested_swarm();
    run_ticks(2);
    cr_assert(keel_game_capture(game, snapshot));
    uint64_t later = look_from(keel_game_spatial(game), (vec3s){{0}}, keel_game_hash(game));

    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_swarm(1);
        start_swarm(20);
        run_ticks(1);
        uint64_t before = look_from(keel_game_spatial(game), (vec3s){{0}}, keel_game_hash(game));
        test_heap_fail_at(&heap, failures + 1);
        bool restored = keel_game_restore(game, snapshot);
        refused = test_heap_recover(&heap);
        cr_assert_eq(look_from(keel_game_spatial(game), (vec3s){{0}}, keel_game_hash(game)),
                     restored ? later : before);
        if (!restored)
            assert_out_of_memory(&errors);
    }
    cr_assert_gt(failures, 0);
}
