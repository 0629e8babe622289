/* What the files of the `calls` target share. Its input is a program: each step picks a call, and takes the
 * arguments from the bytes that follow. */
#ifndef TESTS_FUZZ_CALLS_H
#define TESTS_FUZZ_CALLS_H

#include "fuzz.h"

enum {
    HANDLE_COUNT = 16,
    SNAPSHOT_COUNT = 2,
    QUERY_COUNT = 3,
    TERMS_PER_QUERY = 3,
    TIMER_COUNT = 4,
};

typedef struct caller {
    fuzz_input input;
    ledger ledger;
    keel_world *world;
    keel_game *game; /* NULL for a bare world */

    keel_entity handles[HANDLE_COUNT]; /* the latest that it was given, alive or not */
    size_t handle_count;
    keel_timer timers[TIMER_COUNT];
    keel_snapshot *snapshots[SNAPSHOT_COUNT];
    uint64_t captured_hashes[SNAPSHOT_COUNT];
    keel_bytes save;
    uint64_t saved_hash;
    keel_query *queries[QUERY_COUNT];
    keel_term terms[QUERY_COUNT][TERMS_PER_QUERY];
} caller;

/* Returns what the library's call did, having checked what it should have led to. */
typedef bool call_step(caller *caller);

typedef struct call_list {
    call_step *const *steps;
    size_t count;
} call_list;

/* A failure of one of these changes nothing, unless it leaves a game asking for a restore. */
extern const call_list world_calls;
extern const call_list game_calls;

/* These may change handles or rows if memory runs out, as their headers say. */
extern const call_list long_game_calls;

/* A value of one of the town's components, which owns nothing. */
typedef struct sample {
    const keel_type *type;
    union {
        Place place;
        Age age;
        Health health;
        Sight sight;
        Diary diary;
        keel_collider collider;
        keel_transform2 transform;
    } as;
    Entry entries[2];
    const void *data; /* NULL: the default */
} sample;

uint8_t pick(caller *caller, size_t choices);
keel_entity pick_entity(caller *caller);
const keel_type *pick_component(caller *caller);
const char *pick_name(caller *caller);
void pick_sample(caller *caller, sample *sample);
keel_edit pick_edit(caller *caller, sample *sample);

/* Keeps a handle for later steps. Returns whether there is one. */
bool remember(caller *caller, keel_entity entity);

/* With the game's, if there is one. */
uint64_t hash_of(const caller *caller);

#endif
