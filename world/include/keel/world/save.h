/* Save files: a snapshot as portable bytes, which any platform and any later version of the program can load.
 *
 * A file is little-endian, versioned and checksummed, and describes its own types. Loading matches types and
 * fields by name: a new field gets its default, numbers widen, and renames and migrations can be declared. A
 * file that is cut, corrupt, foreign or too new gets a message naming the cause, and changes nothing. */
#ifndef KEEL_WORLD_SAVE_H
#define KEEL_WORLD_SAVE_H

#include <keel/world/snapshot.h>

/* Bytes that the caller owns. */
typedef struct keel_bytes {
    unsigned char *data;
    size_t size;
    size_t capacity;
    keel_allocator allocator;
} keel_bytes;

/* Leaves it zeroed. */
KEEL_API void keel_bytes_release(keel_bytes *bytes);

/* Names are "Type", or "Type.field" with the type under its present name. */
typedef struct keel_rename {
    const char *from; /* in the file */
    const char *to;   /* in the program */
} keel_rename;

/* Runs for each value of a type whose shape in the file is not the program's, after fields have been matched
 * by name. Fields of that type which the program no longer has then count as dealt with. */
typedef struct keel_migration {
    const char *type; /* its present name */
    bool (*migrate)(void *value, const keel_type *old_type, const void *old_value, void *context);
    void *context;
} keel_migration;

typedef enum keel_unknown_data {
    KEEL_UNKNOWN_REFUSE, /* report each unknown type, field or section, and fail */
    KEEL_UNKNOWN_DROP,   /* report each, and load the rest */
    KEEL_UNKNOWN_KEEP,   /* take unknown types from the file, as a tool does; anything else is refused */
} keel_unknown_data;

typedef struct keel_load_desc {
    /* Types that the program knows, besides those that the world or game has already met. */
    const keel_type *const *types;
    size_t type_count;
    const keel_rename *renames;
    size_t rename_count;
    const keel_migration *migrations;
    size_t migration_count;
    keel_unknown_data unknown;
} keel_load_desc;

/* Saving to a path is atomic: after a crash or a full disk, the file is whole, either old or new. */
KEEL_API bool keel_world_save(keel_world *world, const char *path);
/* Replaces the world's state, as a restore does. */
KEEL_API bool keel_world_load(keel_world *world, const char *path, const keel_load_desc *desc);

/* `bytes` must be zeroed or from an earlier call, whose contents are replaced. */
KEEL_API bool keel_world_save_bytes(keel_world *world, keel_bytes *bytes);
KEEL_API bool keel_world_load_bytes(keel_world *world, const void *data, size_t size,
                                    const keel_load_desc *desc);

/* The same for a snapshot, with its sections. Errors go to the snapshot's handler. */
KEEL_API bool keel_snapshot_save(const keel_snapshot *snapshot, const char *path);
KEEL_API bool keel_snapshot_load(keel_snapshot *snapshot, const char *path, const keel_load_desc *desc);
KEEL_API bool keel_snapshot_save_bytes(const keel_snapshot *snapshot, keel_bytes *bytes);
KEEL_API bool keel_snapshot_load_bytes(keel_snapshot *snapshot, const void *data, size_t size,
                                       const keel_load_desc *desc);

#endif
