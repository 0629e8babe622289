/* A small game that any input changes for good, on the modules' fixture. */
#ifndef TESTS_HISTORY_FIXTURE_H
#define TESTS_HISTORY_FIXTURE_H

#include "../modules/fixture.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

/* It has padding. */
KEEL_STATE(Stick, (int8_t, push), (int32_t, spare));
KEEL_STATE(Tally, (uint64_t, mixed), (int32_t, pushes));
KEEL_COMPONENT(Body, (int32_t, x), (int32_t, age));
KEEL_QUERY(Bodies, (write, Body, body));
/* Sent by each tick whose push is not zero. */
KEEL_EVENT(Pushed, (uint64_t, tick), (int32_t, push));

/* A fresh `builder` with those modules, in that order. The previous `game` is destroyed. */
#define assemble_on(threads, ...) assemble_from(threads, (const keel_module *const[]){__VA_ARGS__, NULL})
#define assemble(...) assemble_on(1, __VA_ARGS__)
void assemble_from(uint32_t threads, const keel_module *const *modules);

/* The core modules, the input Stick and the rules. Each push spawns a Body, which lives for a few ticks. */
extern const keel_module rules;

/* Starts the rules with a history. */
#define start_history(...) start_history_with((keel_history_config){__VA_ARGS__})
void start_history_with(keel_history_config config);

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
