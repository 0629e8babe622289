/* Random draws and exact maths, to the bit: a replay depends on each of them staying as it is. Prints:
 *   bits 99ec5f36cb75f2b4
 *   below 765, between -37, chance 1
 *   float 0.732996762, double 0.9997484362337864
 *   range 2.42221141, normal 10.2313843
 *   shuffled debcfgah, weighted 2
 *   for an entity e15baee1bec5faeb
 *   from a stream bfccc6b2489d30b2
 *   sine 0.841470957, cosine 0.540302277
 *   arctangents 0.785398185 2.3561945
 *   min 1, max 2, clamped 5, saturated 2147483647
 */
#include <keel/game.h>
#include <stdio.h>

KEEL_SYSTEM(draw, (entity_random, "wind", wind))
{
    keel_random random = keel_random_for(wind, 12);
    printf("for an entity %llx\n", (unsigned long long)keel_random_bits(&random));
}

static void draw_from(keel_random *random)
{
    printf("bits %llx\n", (unsigned long long)keel_random_bits(random));
    printf("below %d, ", (int)keel_random_below(random, 1000));
    printf("between %d, ", (int)keel_random_between(random, -50, 50));
    printf("chance %d\n", keel_random_chance(random, 0.5f));
    printf("float %.9g, ", keel_random_float(random));
    printf("double %.17g\n", keel_random_double(random));
    printf("range %.9g, ", keel_random_range(random, 2, 3));
    printf("normal %.9g\n", keel_random_normal(random, 10, 2));

    char deck[] = "abcdefgh";
    keel_random_shuffle(random, deck, 8, 1);
    printf("shuffled %s, weighted %zu\n", deck, keel_random_weighted(random, (const float[]){1, 0, 5, 2}, 4));
}

int main(void)
{
    keel_random random = keel_random_from_seed(0);
    draw_from(&random);

    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_random_module);
    keel_add_resource(builder, keel_random_config, .seed = 7);
    keel_add_system(builder, KEEL_UPDATE, draw);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game) || !keel_game_update(game))
        return 1;
    printf("from a stream %llx\n", (unsigned long long)keel_random_bits(keel_game_random(game, "loot")));
    keel_game_destroy(game);

    printf("sine %.9g, cosine %.9g\n", keel_sinf(1), keel_cosf(1));
    printf("arctangents %.9g %.9g\n", keel_atanf(1), keel_atan2f(1, -1));
    printf("min %g, max %g, clamped %g, saturated %ld\n", keel_minf(1, 2), keel_maxf(1, 2),
           keel_clampf(7, 0, 5), (long)keel_float_to_int32(1e20f));
    return 0;
}
