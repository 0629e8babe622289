/* Whole rounds, played by the autopilot. */
#include "field.h"

enum {
    LONGEST_ROUND = 100000, /* ticks */
    WARMING_ROUNDS = 10,
#ifdef SHORT_RUNS /* for sanitizers */
    ROUNDS = 40,
#else
    ROUNDS = 150,
#endif
    MOST_GROWTH = 8192, /* bytes */
    MOST_ALLOCATIONS = 30,
};

/* From the end of one round to the end of the next. Returns the score. */
static uint32_t play_round(field *game)
{
    bool began = false;
    for (int tick = 0; tick < LONGEST_ROUND; tick++) {
        autoplay(game->game);
        field_play(game, 1);
        if (began && field_is_over(game))
            return field_score(game);
        began = !field_is_over(game);
    }
    cr_assert_fail("the round did not end");
    return 0;
}

/* A rare round, such as one with many squares that lack health, still grows a table or a buffer. But a single
 * allocation in each round, or a byte lost in each bite, would be far past these limits. */
Test(autoplay, it_finishes_round_after_round_on_several_seeds_in_flat_memory)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        field *game = field_open(seed, NULL);
        for (int round = 0; round < WARMING_ROUNDS; round++)
            play_round(game);

        size_t bytes = game->heap.bytes;
        size_t requests = game->heap.requests;
        size_t bites = 0;
        for (int round = 0; round < ROUNDS; round++)
            bites += play_round(game);
        cr_assert_gt(bites, (size_t)ROUNDS * 100, "the usual round reaches the late game");
        cr_assert_leq(game->heap.bytes, bytes + MOST_GROWTH, "seed %d", (int)seed);
        cr_assert_leq(game->heap.requests, requests + MOST_ALLOCATIONS, "seed %d", (int)seed);
        field_close(game);
    }
}
