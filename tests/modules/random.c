/* The generator, its distributions and the game's streams. */
#include "fixture.h"

#include <float.h>

TestSuite(random, .fini = tear_down);

enum {
    DRAWS = 240000
};

/* Within five standard deviations of what DRAWS trials at that probability give. */
static bool is_likely(size_t successes, double probability)
{
    return fabs((double)successes - (DRAWS * probability)) <=
           5 * sqrt(DRAWS * probability * (1 - probability));
}

Test(random, gives_the_reference_outputs_of_xoshiro256_star_star)
{
    const uint64_t expected[] = {11520u,
                                 0u,
                                 1509978240u,
                                 1215971899390074240u,
                                 1216172134540287360u,
                                 607988272756665600u,
                                 16172922978634559625u,
                                 8476171486693032832u,
                                 10595114339597558777u,
                                 2904607092377533576u};
    keel_random random = {{1, 2, 3, 4}};
    for (size_t index = 0; index < sizeof expected / sizeof *expected; index++)
        cr_assert_eq(keel_random_bits(&random), expected[index]);
}

Test(random, is_seeded_with_the_reference_outputs_of_splitmix64)
{
    const uint64_t expected[] = {6457827717110365317u, 3203168211198807973u, 9817491932198370423u,
                                 4593380528125082431u};
    keel_random random = keel_random_from_seed(1234567);
    cr_assert_arr_eq(random.words, expected, sizeof expected);
}

Test(random, a_zeroed_or_missing_generator_is_harmless)
{
    keel_random zeroed = {0};
    keel_random seeded = keel_random_from_seed(0);
    cr_assert_eq(keel_random_bits(&zeroed), keel_random_bits(&seeded));
    cr_assert(keel_random_between(NULL, 3, 9) == 3 && keel_random_normal(NULL, 2, 1) == 2);
}

/* A remainder would make the lowest third twice as likely. */
Test(random, large_ranges_have_no_bias)
{
    keel_random random = keel_random_from_seed(1);
    const uint64_t third = UINT64_C(1) << 62;
    size_t thirds[4] = {0};
    for (int draw = 0; draw < DRAWS; draw++)
        thirds[keel_random_below(&random, 3 * third) / third]++;
    cr_assert(is_likely(thirds[0], 1.0 / 3) && is_likely(thirds[2], 1.0 / 3) && thirds[3] == 0);
    cr_assert(keel_random_below(&random, 0) == 0 && keel_random_below(&random, 1) == 0);
}

Test(random, between_includes_both_ends_in_either_order)
{
    keel_random random = keel_random_from_seed(2);
    size_t faces[5] = {0};
    size_t negative = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        faces[2 + (draw % 2 ? keel_random_between(&random, -2, 2) : keel_random_between(&random, 2, -2))]++;
        negative += keel_random_between(&random, INT64_MIN, INT64_MAX) < 0;
    }
    for (size_t face = 0; face < 5; face++)
        cr_assert(is_likely(faces[face], 0.2));
    cr_assert(is_likely(negative, 0.5));
}

Test(random, floats_are_even_and_never_reach_their_upper_end)
{
    keel_random random = keel_random_from_seed(3);
    size_t low_floats = 0;
    size_t low_ranges = 0;
    size_t chances = 0;
    size_t strays = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        low_floats += keel_random_float(&random) < 0.25f;
        low_ranges += keel_random_range(&random, -FLT_MAX, FLT_MAX) < FLT_MAX / 2;
        chances += keel_random_chance(&random, 0.1f);
        strays += keel_random_range(&random, 1, nextafterf(1, 2)) != 1;
        strays += keel_random_chance(&random, 0) || keel_random_chance(&random, NAN) ||
                  !keel_random_chance(&random, 1);
    }
    cr_assert(is_likely(low_floats, 0.25) && is_likely(low_ranges, 0.75) && is_likely(chances, 0.1) &&
              !strays);
    cr_assert(keel_random_range(&random, 2, 2) == 2 && keel_random_range(&random, 2, 1) == 2);
    cr_assert(keel_random_range(&random, 2, INFINITY) == 2 && keel_random_range(&random, 2, NAN) == 2);

    const keel_random all_ones_next = {{0, UINT64_C(0x4fc71c71c71c71c7), 0, 0}};
    keel_random copies[] = {all_ones_next, all_ones_next, all_ones_next};
    cr_assert_eq(keel_random_bits(&copies[0]), UINT64_MAX);
    cr_assert(keel_random_float(&copies[1]) == nextafterf(1, 0) &&
              keel_random_double(&copies[2]) == nextafter(1, 0));
}

Test(random, normal_draws_follow_the_bell_curve)
{
    for (int deviations = -3; deviations <= 3; deviations++) {
        keel_random random = keel_random_from_seed(4);
        size_t below = 0;
        for (int draw = 0; draw < DRAWS; draw++)
            below += keel_random_normal(&random, 10, 2) < (float)(10 + (2 * deviations));
        cr_assert(is_likely(below, erfc(-deviations * GLM_SQRT1_2) / 2), "at %d deviations", deviations);
    }
}

Test(random, a_shuffle_makes_every_order_equally_likely)
{
    keel_random random = keel_random_from_seed(5);
    size_t orders[3][3] = {{0}};
    size_t torn = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        unsigned char items[3][100];
        for (int item = 0; item < 3; item++)
            memset(items[item], item, sizeof *items);
        keel_random_shuffle(&random, items, 3, sizeof *items);
        torn += items[0][0] != items[0][99] || items[0][0] + items[1][0] + items[2][99] != 3;
        orders[items[0][0]][items[1][0]]++;
    }
    cr_assert_eq(torn, 0);
    for (int pair = 0; pair < 9; pair++)
        cr_assert(is_likely(orders[pair / 3][pair % 3], pair / 3 == pair % 3 ? 0 : 1.0 / 6));
}

Test(random, a_weighted_choice_passes_over_unusable_weights)
{
    keel_random random = keel_random_from_seed(6);
    const float weights[] = {0, FLT_MAX / 3, NAN, -1, INFINITY, FLT_MAX, 0};
    size_t chosen[8] = {0};
    for (int draw = 0; draw < DRAWS; draw++)
        chosen[keel_random_weighted(&random, weights, 7)]++;
    cr_assert(is_likely(chosen[1], 0.25) && chosen[1] + chosen[5] == DRAWS);
    cr_assert(keel_random_weighted(&random, weights + 2, 3) == 3 &&
              keel_random_weighted(&random, NULL, 0) == 0);
}

KEEL_STATE(Loot, (uint64_t, last));

KEEL_SYSTEM(draw_loot, (random, "loot", random), (write, Loot, loot))
{
    loot->last = keel_random_bits(random);
}

KEEL_SYSTEM(draw_weather, (random, "weather", random))
{
    keel_random_bits(random);
}

KEEL_SYSTEM(note_loot, (random, "loot", random))
{
    note("%llx", (unsigned long long)keel_random_bits(random));
}

static void build_loot(uint64_t seed)
{
    build(keel_random_module);
    keel_add_resource(builder, keel_random_config, seed);
    keel_add_state(builder, Loot);
}

static uint64_t third_loot(void)
{
    keel_add_system(builder, KEEL_UPDATE, draw_loot);
    start();
    run_ticks(3);
    return keel_state(game, Loot)->last;
}

Test(random, a_stream_follows_from_the_seed_and_its_name_alone)
{
    build_loot(1);
    uint64_t alone = third_loot();
    build_loot(1);
    keel_add_system(builder, KEEL_UPDATE, draw_weather);
    cr_assert_eq(third_loot(), alone);
    cr_assert_neq(keel_random_bits(keel_game_random(game, "loot")),
                  keel_random_bits(keel_game_random(game, "weather")));
    build_loot(2);
    cr_assert_neq(third_loot(), alone);
}

Test(random, systems_and_the_host_share_a_stream)
{
    build_loot(1);
    uint64_t third = third_loot();
    build_loot(1);
    keel_add_system(builder, KEEL_UPDATE, draw_loot);
    keel_add_system(builder, KEEL_UPDATE, draw_loot, .name = "again");
    start();
    keel_random_bits(keel_game_random(game, "loot"));
    run_ticks(1);
    cr_assert_eq(keel_state(game, Loot)->last, third);
}

Test(random, only_the_simulations_draws_change_the_hash)
{
    build_loot(1);
    third_loot();
    uint64_t hash = keel_game_hash(game);

    build_loot(1);
    keel_add_system(builder, KEEL_RENDER, note_loot);
    third_loot();
    keel_game_render(game);
    cr_assert_str_not_empty(take_trace());
    keel_random *unused = keel_game_random(game, "unused");
    cr_assert_eq(keel_game_hash(game), hash);
    keel_random_bits(unused);
    cr_assert_neq(keel_game_hash(game), hash);
}

KEEL_QUERY(Rolling, (write, Health, health));

KEEL_SYSTEM(roll_health, (batch, Rolling, batch), (entity_random, "health", source))
{
    KEEL_ROWS(i, batch) {
        keel_random random = keel_random_for(source, batch.entities[i]);
        batch.health.points[i] = (batch.health.points[i] * 2) + keel_random_chance(&random, 0.5f);
    }
}

Test(random, keyed_draws_differ_by_entity_and_tick_but_not_by_thread_count)
{
    uint64_t hashes[2];
    for (uint32_t run = 0; run < 2; run++) {
        build_on(run ? 4 : 1, &keel_random_module);
        keel_add_system(builder, KEEL_UPDATE, roll_health);
        start();
        static keel_entity entities[DRAWS];
        for (size_t index = 0; index < DRAWS; index++)
            entities[index] = keel_spawn(keel_game_world(game), KEEL_DEFAULT(Health));
        run_ticks(2);
        hashes[run] = keel_game_hash(game);

        size_t pairs[4] = {0};
        for (size_t index = 0; index < DRAWS; index++) {
            Health health = {0};
            keel_get(keel_game_world(game), entities[index], Health, &health);
            pairs[health.points]++;
        }
        for (size_t pair = 0; pair < 4; pair++)
            cr_assert(is_likely(pairs[pair], 0.25));
    }
    cr_assert_eq(hashes[0], hashes[1]);
}

/* The constant records today's results: saved games and replays depend on them. */
Test(random, streams_and_distributions_give_the_recorded_bits)
{
    build_loot(1);
    start();
    keel_random *random = keel_game_random(game, "loot");
    test_dice digest = {0};
    for (int draw = 0; draw < 10000; draw++) {
        float floats[2];
        floats[0] = keel_random_normal(random, 0, 1);
        floats[1] = keel_random_range(random, -3, 5);
        uint32_t bits[2];
        memcpy(bits, floats, sizeof bits);
        digest.state =
            dice_next(&digest) + bits[0] + (3 * (uint64_t)bits[1]) + keel_random_below(random, 1000);
    }
    cr_assert_eq(digest.state, UINT64_C(0x20b24ea8ff6b4027), "the digest is %llx",
                 (unsigned long long)digest.state);
}

KEEL_SYSTEM(take_stream, (call, call))
{
    note("%d", keel_game_random(keel_call_game(call), "loot") != NULL);
}

KEEL_SYSTEM(nameless, (random, "", random))
{
}

Test(random, misuse_is_named)
{
    build(keel_random_module);
    keel_add_system(builder, KEEL_UPDATE, take_stream);
    start();
    run_ticks(1);
    assert_trace("0");
    assert_error(&errors, KEEL_ERROR_LOCKED, "take_stream", "random stream");
    cr_assert_null(keel_game_random(game, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "needs a name");

    build(keel_random_module);
    keel_add_system(builder, KEEL_UPDATE, nameless);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "nameless", "needs a name");

    build_on(1, NULL);
    start();
    cr_assert_null(keel_game_random(game, "loot"));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_random_module");
}
