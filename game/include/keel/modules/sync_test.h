/* The sync test: after each tick it rolls back, runs the tick again and compares. It finds systems that keep
 * state where snapshots cannot see it, or that read something from outside, before netcode or a replay does.
 */
#ifndef KEEL_MODULES_SYNC_TEST_H
#define KEEL_MODULES_SYNC_TEST_H

#include <keel/game.h>

/* "keel.sync_test". It reports the first mismatch as KEEL_ERROR_DESYNC. */
KEEL_API const keel_module keel_sync_test_module;

typedef struct keel_mismatch {
    uint64_t tick;
    const char *system; /* the first whose result differed */
    keel_difference difference;
} keel_mismatch;

/* The first mismatch, or NULL while there has been none. */
KEEL_API const keel_mismatch *keel_sync_test_mismatch(const keel_game *game);

#endif
