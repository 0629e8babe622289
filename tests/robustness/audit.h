/* What must be true of any world or game, however it came about. An audit that fails prints why and aborts,
 * which suits Criterion and libFuzzer alike. */
#ifndef TESTS_ROBUSTNESS_AUDIT_H
#define TESTS_ROBUSTNESS_AUDIT_H

#include <keel/game.h>

#define AUDIT(condition) ((condition) ? (void)0 : audit_fail(#condition, __FILE__, __LINE__))
_Noreturn void audit_fail(const char *condition, const char *file, int line);

typedef struct roll {
    keel_entity *entities; /* for the caller to free */
    size_t count;
} roll;

/* Every living entity, in iteration order. */
roll call_roll(const keel_world *world);

bool same_bytes(const keel_bytes *a, const keel_bytes *b);

/* These two only read. Entities, tables, names and counts agree; so do both ends of every link. */
void audit_world(const keel_world *world);
void audit_links(const keel_game *game);

/* A capture is the same as its source, and a save loads to the same state, which saves to the same
 * bytes. */
void audit_world_copies(keel_world *world);
void audit_game_copies(keel_game *game);

#endif
