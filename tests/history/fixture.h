/* A small game that any input changes for good, on a checking heap, for one test at a time. */
#ifndef TESTS_HISTORY_FIXTURE_H
#define TESTS_HISTORY_FIXTURE_H

#include "../support/dice.h"
#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

/* It has padding. */
KEEL_STATE(Stick, (int8_t, push), (int32_t, spare));
KEEL_STATE(Tally, (uint64_t, mixed), (int32_t, pushes));
KEEL_COMPONENT(Body, (int32_t, x), (int32_t, age));
KEEL_QUERY(Bodies, (write, Body, body));
/* Sent by each tick whose push is not zero. */
KEEL_EVENT(Pushed, (uint64_t, tick), (int32_t, push));

extern error_log errors;
extern test_heap heap;
extern keel_builder *builder;
extern keel_game *game;

/* A fresh `builder` with those modules, in that order. The previous `game` is destroyed. */
#define build_on(threads, ...) build_with(threads, (const keel_module *const[]){__VA_ARGS__, NULL})
#define build(...) build_on(1, __VA_ARGS__)
void build_with(uint32_t threads, const keel_module *const *modules);

/* The core modules, the input Stick and the rules. Each push spawns a Body, which lives for a few ticks. */
extern const keel_module rules;

/* Makes `game`, and starts it. */
void start(void);
/* Starts the rules with a history. */
#define start_history(...) start_history_with((keel_history_config){__VA_ARGS__})
void start_history_with(keel_history_config config);
/* Destroys the game, and checks that nothing is left: no memory and no unexpected error. */
void tear_down(void);

/* Runs a tick for each digit, which is its push. Returns the hash. */
uint64_t play(const char *pushes);
/* The hash of a game with the rules alone, after those pushes. */
uint64_t straight_hash(const char *pushes);
void correct(uint64_t tick, int8_t push);

#define assert_range(first, last, final)                                                        \
    do {                                                                                        \
        keel_history_info span = keel_history_describe(game);                                   \
        cr_assert(span.oldest == (first) && span.newest == (last) && span.confirmed == (final), \
                  "it holds %d to %d, with %d confirmed", (int)span.oldest, (int)span.newest,   \
                  (int)span.confirmed);                                                         \
    } while (0)

#endif
