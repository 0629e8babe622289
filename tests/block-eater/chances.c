/* The rules that depend on chance, over many seeded trials.
 *
 * A count may be 4.5 standard deviations from its mean, which a correct game exceeds for about one choice of
 * seeds in 150,000. At these numbers of trials, a chance that is wrong by 0.02 is well outside that. */
#include "field.h"

enum {
    TRIALS = 10000,
    ROUNDS = 2000,
    MOST_TRIES = 4,
};

static void assert_share(const char *what, size_t count, size_t trials, double chance)
{
    double mean = (double)trials * chance;
    cr_assert_leq(fabs((double)count - mean), 4.5 * sqrt(mean * (1 - chance)), "%s: %zu of %zu, not about %g",
                  what, count, trials, mean);
}

/* Of squares in the tick of their spawning. */
typedef struct census {
    size_t squares, with_health, black, left, top, left_and_top, wrong;
    Position lowest, highest;
    float smallest, largest; /* of those without health */
} census;

static const census NO_SQUARES = {.lowest = {INFINITY, INFINITY}, .smallest = INFINITY};

static void count_square(census *census, const square *one)
{
    census->squares++;
    census->left += one->at.x < 400;
    census->top += one->at.y < 300;
    census->left_and_top += one->at.x < 400 && one->at.y < 300;
    census->lowest = (Position){fminf(census->lowest.x, one->at.x), fminf(census->lowest.y, one->at.y)};
    census->highest = (Position){fmaxf(census->highest.x, one->at.x), fmaxf(census->highest.y, one->at.y)};
    census->wrong += hue_of(one->paint.color) != (one->size > 12 ? 'k' : 'b');
    if (one->has_health) {
        census->with_health++;
        census->wrong += one->health != 19 || one->size != 19; /* 20, flushed in time for this tick's decay */
    } else {
        census->black += one->size > 12;
        census->smallest = fminf(census->smallest, one->size);
        census->largest = fmaxf(census->largest, one->size);
    }
}

static void assert_census(const census *census, double chance_of_health)
{
    cr_assert_eq(census->wrong, 0);
    assert_share("with health", census->with_health, census->squares, chance_of_health);
    assert_share("black", census->black, census->squares - census->with_health, (30.0 - 12) / (30 - 1));
    assert_share("left", census->left, census->squares, 0.5);
    assert_share("top", census->top, census->squares, 0.5);
    assert_share("top left", census->left_and_top, census->squares, 0.25);
    cr_assert(census->smallest >= 1 && census->smallest < 1.1f);
    cr_assert(census->largest <= 30 && census->largest > 29.9f);
    cr_assert(census->lowest.x >= 0 && census->lowest.x < 1 && census->lowest.y >= 0 && census->lowest.y < 1);
    cr_assert(census->highest.x <= 800 && census->highest.x > 799);
    cr_assert(census->highest.y <= 600 && census->highest.y > 599);
}

Test(chances, a_round_starts_with_20_squares_of_which_80_percent_have_health)
{
    census census = NO_SQUARES;
    for (uint64_t seed = 0; seed < 20; seed++) {
        field *game = field_open(seed, NULL);
        keel_game_enable(game->game, "collision", false); /* or one might be eaten at once */
        for (int round = 0; round < ROUNDS / 20; round++) {
            field_play(game, 1);
            square squares[MOST_SQUARES];
            size_t count = field_list(game, squares);
            census.wrong += count != 20;
            for (size_t i = 0; i < count; i++)
                count_square(&census, &squares[i]);

            keel_set_input(game->game, Controls, .restart = true);
            field_set_health(game, field_player(game).entity, 0);
            field_play(game, 2);
        }
        field_close(game);
    }
    assert_census(&census, 0.8);
}

/* `score` is what the bite makes it. */
static void assert_spawns(uint32_t score, int tries, double chance_of_health)
{
    census census = NO_SQUARES;
    size_t bites_that_spawned[MOST_SQUARES + 1] = {0};
    field *game = field_open_empty(score, NULL);
    for (int trial = 0; trial < TRIALS; trial++) {
        keel_edit_state(game->game, Round)->score = score - 1;
        field_bite(game, 10, 10);
        square squares[MOST_SQUARES];
        size_t count = field_list(game, squares);
        bites_that_spawned[count]++;
        for (size_t i = 0; i < count; i++)
            count_square(&census, &squares[i]);
        field_clear(game);
    }
    field_close(game);

    assert_share("tries that spawned", census.squares, (size_t)tries * TRIALS, 0.8);
    double ways = 1;
    for (int count = 0; count <= MOST_TRIES + 1; count++) {
        assert_share("bites with one number of spawns", bites_that_spawned[count], TRIALS,
                     ways * pow(0.8, count) * pow(0.2, tries - count));
        ways *= (double)(tries - count) / (count + 1);
    }
    assert_census(&census, chance_of_health);
}

Test(chances, up_to_a_score_of_100_a_bite_tries_3_spawns_and_80_percent_have_health)
{
    assert_spawns(1, 3, 0.8);
    assert_spawns(100, 3, 0.8);
}

Test(chances, past_a_score_of_100_a_bite_tries_4_spawns_and_60_percent_have_health)
{
    assert_spawns(101, 4, 0.6);
}

static size_t spawns_in_20_bites(size_t remaining)
{
    size_t spawns = 0;
    field *game = field_open_empty(1, NULL);
    for (int trial = 0; trial < 20; trial++) {
        field_clear(game);
        for (size_t i = 1; i < remaining; i++)
            field_add(game, 50, 50, 5);
        field_bite(game, 10, 10);
        spawns += keel_world_count(game->world) - remaining;
    }
    field_close(game);
    return spawns;
}

Test(chances, a_bite_spawns_only_if_fewer_than_30_remain_with_the_player)
{
    assert_share("with 29 left", spawns_in_20_bites(29), 60, 0.8);
    cr_assert_eq(spawns_in_20_bites(30), 0);
}

Test(chances, nothing_spawns_without_a_bite)
{
    field *game = field_open_empty(1, NULL);
    field_play(game, 200);
    cr_assert_eq(keel_world_count(game->world), 1);
    field_close(game);
}
