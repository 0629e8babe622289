/* Snapshots: everything that decides a world's future, to go back to or to compare.
 *
 * A snapshot holds values, row order, generations, the order in which slots will be reused, reserved handles,
 * toggles, names and watches, and any sections that a layer above adds. Capturing into it again, and
 * restoring it, copy only what has been written since it last met that world. So keep snapshots and reuse
 * them.
 *
 * Values that own memory are copied by their hooks, which must stay callable while the snapshot holds
 * them. */
#ifndef KEEL_WORLD_SNAPSHOT_H
#define KEEL_WORLD_SNAPSHOT_H

#include <keel/world/section.h>

/* For one thread at a time, which need not be that of any world. */
typedef struct keel_snapshot keel_snapshot;

typedef struct keel_snapshot_desc {
    keel_allocator allocator;
    keel_error_handler on_error; /* for calls that have no world to report to */
} keel_snapshot_desc;

/* It starts empty, and the caller owns it. */
KEEL_API keel_snapshot *keel_snapshot_create(const keel_snapshot_desc *desc);
/* It may outlive the worlds that it has met, or they it. But no thread may be using or destroying it while
 * another destroys the world that it last met. */
KEEL_API void keel_snapshot_destroy(keel_snapshot *snapshot);

/* Replaces what the snapshot holds. It and restoring are refused inside a loop, a callback or a tick. */
KEEL_API bool keel_world_capture(keel_world *world, keel_snapshot *snapshot);
/* Into any world, any number of times. Queries stay valid, and no notice fires. */
KEEL_API bool keel_world_restore(keel_world *world, keel_snapshot *snapshot);

/* keel_world_capture, with sections. */
KEEL_API bool keel_world_capture_with(keel_world *world, keel_snapshot *snapshot,
                                      const keel_section_desc *sections, size_t count);
/* keel_world_restore, with sections. The snapshot must have exactly these, in any order. */
KEEL_API bool keel_world_restore_with(keel_world *world, keel_snapshot *snapshot,
                                      const keel_section_desc *sections, size_t count);

/* The captured world, to read as any other until the snapshot changes. NULL if nothing has been captured. */
KEEL_API const keel_world *keel_snapshot_world(const keel_snapshot *snapshot);

/* The names of its sections, valid until the snapshot changes. NULL past the last. */
KEEL_API const char *keel_snapshot_section_at(const keel_snapshot *snapshot, size_t index);
/* Hands one section to `section->read`, and touches nothing else. False, with no report, if it is absent. */
KEEL_API bool keel_snapshot_read(const keel_snapshot *snapshot, const keel_section_desc *section);

/* What keel_world_hash_with, or keel_game_hash, gave when it was captured. */
KEEL_API uint64_t keel_snapshot_hash(const keel_snapshot *snapshot);

/* The bytes that it holds from its allocator. */
KEEL_API size_t keel_snapshot_size(const keel_snapshot *snapshot);

/* The first place where two states differ. Parts that do not apply are null or empty. */
typedef struct keel_difference {
    keel_entity entity;
    char component[128]; /* or the type of a section's record */
    char field[128];     /* a path, such as "slots[2].count" */
    char section[128];
    char text[768]; /* all of it in a sentence, with both values */
} keel_difference;

/* Returns whether the two differ in anything that the hash covers, and if so fills `difference`, which
 * may be NULL. Entities are compared by index, then sections, then the order of rows and slots. */
KEEL_API bool keel_world_diff(const keel_world *a, const keel_world *b, keel_difference *difference);
/* The same for snapshots, with their sections. */
KEEL_API bool keel_snapshot_diff(const keel_snapshot *a, const keel_snapshot *b, keel_difference *difference);

#endif
