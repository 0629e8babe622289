/* The sync test: after each tick it rolls back, runs the tick again and compares. It finds systems that keep
 * state where snapshots cannot see it, or that read something from outside, before netcode or a replay does.
 *
 * The game goes on from the first run, so its hash is what it would be without the test. The second run
 * counts as re-simulated, calls listeners and repeats errors, and keel_game_resimulating is true after it.
 * The test takes the game's tracer and a snapshot for each system, and stops at the first mismatch. */
#ifndef KEEL_MODULES_SYNC_TEST_H
#define KEEL_MODULES_SYNC_TEST_H

#include <keel/game.h>

/* "keel.sync_test". It reports the first mismatch as KEEL_ERROR_DESYNC. */
KEEL_API const keel_module keel_sync_test_module;

typedef struct keel_mismatch {
    uint64_t tick;
    const char *system;         /* the first whose result differed, or KEEL_BEGIN_TICK */
    keel_difference difference; /* between the two runs, right after that system */
} keel_mismatch;

/* The first mismatch, or NULL while there has been none. It belongs to the game. */
KEEL_API const keel_mismatch *keel_sync_test_mismatch(const keel_game *game);

/* How many ticks it has run again. */
KEEL_API uint64_t keel_sync_test_count(const keel_game *game);

/* True from the test's rollback until it has put the game back, and false without the module. A service that
 * records ticks should ignore the tick and the restores that it hears of meanwhile. */
KEEL_API bool keel_sync_test_checking(const keel_game *game);

#endif
