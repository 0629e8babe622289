/* Random numbers that are the same on every platform: xoshiro256**, by Blackman and Vigna.
 *
 * Each stream follows from the game's seed and its own name, so using a new one leaves the others
 * unchanged. */
#ifndef KEEL_MODULES_RANDOM_H
#define KEEL_MODULES_RANDOM_H

#include <keel/game/system.h>

/* "keel.random" */
KEEL_API const keel_module keel_random_module;

/* An optional resource. A snapshot brings its own seed with it. */
typedef struct keel_random_config {
    uint64_t seed;
} keel_random_config;
KEEL_OPAQUE(keel_random_config);

/* A generator is a plain value, which can also be a field of a component or a state. One that is all zero
 * draws as keel_random_from_seed(0) does. */
KEEL_STRUCT(keel_random, (uint64_t, words, array(4)));

/* (random, "stream", name). Systems that name the same stream share it. In RENDER a stream is separate from
 * the simulation's of that name. Services may be injected with either of these two kinds. */
#define KEEL_PARAMETER_random(stream, name) KEEL_PARAMETER(keel_random *, name, "random", NULL, NULL, stream)

/* (entity_random, "stream", name): draws with no state, so batches stay parallel. */
typedef struct keel_entity_random keel_entity_random;
#define KEEL_PARAMETER_entity_random(stream, name) \
    KEEL_PARAMETER(const keel_entity_random *, name, "entity_random", NULL, NULL, stream)

/* A generator that follows from the seed, the stream, the tick and the entity alone. */
KEEL_API keel_random keel_random_for(const keel_entity_random *source, keel_entity entity);

/* A named stream, for the host between ticks and for code that has the game to itself. It stays at the same
 * address for the game's life. NULL, with a report, anywhere else. */
KEEL_API keel_random *keel_game_random(keel_game *game, const char *stream);

/* A generator of the caller's own, filled by SplitMix64. */
KEEL_API keel_random keel_random_from_seed(uint64_t seed);

/* 64 uniform bits. In every draw, a NULL generator, as from a refused keel_game_random, gives the
 * lowest or middle result. A generator is for one thread at a time. */
KEEL_API uint64_t keel_random_bits(keel_random *random);
/* Unbiased, in [0, bound); 0 if the bound is. */
KEEL_API uint64_t keel_random_below(keel_random *random, uint64_t bound);
/* Unbiased, with both ends included, which may come in either order. */
KEEL_API int64_t keel_random_between(keel_random *random, int64_t low, int64_t high);
/* In [0, 1). */
KEEL_API float keel_random_float(keel_random *random);
KEEL_API double keel_random_double(keel_random *random);
/* In [low, high); `low` unless the ends are finite and in that order. */
KEEL_API float keel_random_range(keel_random *random, float low, float high);
/* Never true for 0 or less, and always for 1 or more. */
KEEL_API bool keel_random_chance(keel_random *random, float probability);
/* From the bell curve with that mean and standard deviation. */
KEEL_API float keel_random_normal(keel_random *random, float mean, float deviation);
/* In place, with every order equally likely. */
KEEL_API void keel_random_shuffle(keel_random *random, void *items, size_t count, size_t item_size);
/* An index, chosen in proportion to its weight. Weights that are not positive and finite are never chosen,
 * and if all are such, the result is `count`. */
KEEL_API size_t keel_random_weighted(keel_random *random, const float *weights, size_t count);

#endif
