/* What every module's game must bear: threads, rollbacks, saves and failing memory. Each check plays a story
 * in the fixture of ../modules, and leaves its game there. */
#ifndef TESTS_STORY_STORY_H
#define TESTS_STORY_STORY_H

#include "../modules/fixture.h"

/* Builds and starts the fixture's game, with so many entities that keep changing. */
typedef void story(uint32_t threads, int32_t crowd);

static inline uint64_t hash_after(uint64_t ticks)
{
    run_ticks(ticks);
    return keel_game_hash(game);
}

/* Whether the heap has refused something, which must then have been reported. */
static inline bool ran_out(void)
{
    bool refused = test_heap_recover(&heap);
    if (refused)
        assert_out_of_memory(&errors);
    assert_no_error(&errors);
    return refused;
}

static inline void assert_threads_agree(story *start_story, int32_t crowd, size_t ticks)
{
    uint64_t hashes[64];
    cr_assert_leq(ticks, sizeof hashes / sizeof *hashes);
    start_story(1, crowd);
    for (size_t tick = 0; tick < ticks; tick++)
        hashes[tick] = hash_after(1);
    start_story(4, crowd);
    for (size_t tick = 0; tick < ticks; tick++)
        cr_assert_eq(hash_after(1), hashes[tick], "at tick %zu", tick + 1);
}

/* From the start, and then after each further stretch of `ticks` and one. */
static inline void assert_rollbacks_play_on(story *start_story, int32_t crowd, int rounds, uint64_t ticks)
{
    start_story(1, crowd);
    keel_snapshot *moment = keel_snapshot_create(NULL);
    for (int round = 0; round < rounds; round++) {
        uint64_t captured = hash_after(round > 0);
        cr_assert(keel_game_capture(game, moment));
        uint64_t expected = hash_after(ticks);
        cr_assert(keel_game_restore(game, moment) && keel_game_hash(game) == captured);
        cr_assert_eq(hash_after(ticks), expected, "in round %d", round);
    }
    keel_snapshot_destroy(moment);
}

/* Saves at each tick before `saves`, and plays `ticks` on from there in a fresh game with no crowd. */
static inline void assert_saves_play_on(story *start_story, int32_t crowd, uint64_t saves, uint64_t ticks)
{
    keel_bytes save = {0};
    for (uint64_t tick = 0; tick < saves; tick++) {
        start_story(1, crowd);
        uint64_t saved = hash_after(tick);
        cr_assert(keel_game_save_bytes(game, &save));
        uint64_t expected = hash_after(ticks);
        start_story(1, 0);
        cr_assert(keel_game_load_bytes(game, save.data, save.size, NULL));
        cr_assert_eq(keel_game_hash(game), saved);
        cr_assert_eq(hash_after(ticks), expected, "from tick %zu", (size_t)tick);
    }
    keel_bytes_destroy(&save);
}

/* Refuses each request for memory in those ticks in turn. */
static inline void assert_restores_mend_failures(story *start_story, int32_t crowd, uint64_t ticks)
{
    start_story(1, crowd);
    keel_snapshot *beginning = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, beginning));
    uint64_t expected = hash_after(ticks);
    size_t nth = 0;
    for (bool played = false; !played;) {
        start_story(1, crowd);
        test_heap_fail_at(&heap, ++nth);
        played = true;
        for (uint64_t tick = 0; played && tick < ticks; tick++)
            played = keel_game_update(game);
        cr_assert_eq(ran_out(), !played, "at request %zu", nth);
        cr_assert(keel_game_restore(game, beginning));
        cr_assert_eq(hash_after(ticks), expected, "at request %zu", nth);
    }
    cr_assert_gt(nth, 1);
    keel_snapshot_destroy(beginning);
}

#endif
