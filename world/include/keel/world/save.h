/* Save files: a snapshot as portable bytes, which any platform and any later version of the program can load.
 *
 * A file is little-endian, versioned and checksummed, and describes its own types. Loading matches types and
 * fields by name: a new field gets its default, numbers widen, and renames and migrations can be declared. A
 * file that is cut, corrupt, foreign or too new gets a message naming the cause, and changes nothing. */
#ifndef KEEL_WORLD_SAVE_H
#define KEEL_WORLD_SAVE_H

#include <keel/world/snapshot.h>

/* Bytes that the caller owns, from the allocator of what was saved. */
typedef struct keel_bytes {
    unsigned char *data;
    size_t size;
    size_t capacity;
    keel_allocator allocator;
} keel_bytes;

/* Releases the data, and leaves the struct zeroed. */
KEEL_API void keel_bytes_destroy(keel_bytes *bytes);

/* Replaces a file as a save does: after a crash or a full disk it is whole, either old or new. Messages give
 * the cause, and leave it to the handler to name the file. */
KEEL_API bool keel_bytes_save(const keel_bytes *bytes, const char *path, const keel_error_handler *on_error);

/* A name is "Type" or "section"; or "Type.field", "Enum.NAME", "section.label" or "watch.name", where the
 * part before the dot is the present one on both sides. A field or enumerator keeps its name if the file also
 * has the new one. A section or label whose last word is a type that it holds, as in "state Score", follows
 * that type. */
typedef struct keel_rename {
    const char *from; /* in the file */
    const char *to;   /* in the program */
} keel_rename;

/* Runs for each value of a type whose shape in the file is not the program's, after fields have been matched
 * by name. Fields of that type which the program no longer has then count as dealt with. It serves nested
 * structs too, innermost first. The old value is lent, and the callback must not call the world. If hooks
 * saved the old value, the `save` hook of `old_type` gives their bytes. The lists and strings of both values
 * are views: assign others, of memory that outlasts the load or of the old value's, and they are copied.
 * Returning false fails the load. */
typedef struct keel_migration {
    const char *type; /* its present name */
    bool (*migrate)(void *value, const keel_type *old_type, const void *old_value, void *context);
    void *context;
} keel_migration;

/* What a load does with data that the program has no place for. */
typedef enum keel_unknown_data {
    KEEL_UNKNOWN_REFUSE, /* report each unknown type, field or section, and fail */
    KEEL_UNKNOWN_DROP,   /* report each, and load the rest */
    KEEL_UNKNOWN_KEEP,   /* take unknown types from the file, as a tool does; anything else is refused */
} keel_unknown_data;

/* All of it is borrowed for the call. */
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

/* Saving to a path is atomic: after a crash or a full disk, the file is whole, either old or new. Saving and
 * loading are refused inside a loop or a callback. */
KEEL_API bool keel_world_save(keel_world *world, const char *path);
/* Replaces the world's state, as a restore does. */
KEEL_API bool keel_world_load(keel_world *world, const char *path, const keel_load_desc *desc);

/* `bytes` must be zeroed or from an earlier call, whose contents are replaced on success. The same state
 * always gives the same bytes. */
KEEL_API bool keel_world_save_bytes(keel_world *world, keel_bytes *bytes);
/* Keeps nothing of `data`. */
KEEL_API bool keel_world_load_bytes(keel_world *world, const void *data, size_t size,
                                    const keel_load_desc *desc);

/* As keel_world_save, with the snapshot's sections. This and the next three report to its handler, and need
 * no world, so another thread can save while the game plays on. */
KEEL_API bool keel_snapshot_save(const keel_snapshot *snapshot, const char *path);
/* Replaces what the snapshot holds. The only types that it knows are those in `desc`. */
KEEL_API bool keel_snapshot_load(keel_snapshot *snapshot, const char *path, const keel_load_desc *desc);
/* As keel_world_save_bytes. */
KEEL_API bool keel_snapshot_save_bytes(const keel_snapshot *snapshot, keel_bytes *bytes);
/* As keel_snapshot_load, from memory. */
KEEL_API bool keel_snapshot_load_bytes(keel_snapshot *snapshot, const void *data, size_t size,
                                       const keel_load_desc *desc);

/* Where a load comes from, and what it is for. */
typedef struct keel_load_source {
    const char *path; /* with `data`, only the name for messages */
    const void *data;
    size_t size;
    /* Where the snapshot is to be restored. Its components are known, and the snapshot gets exactly the
     * sections of `initial`, with those values where the file has none. NULL: every section is kept. */
    const keel_world *world;
    const keel_snapshot *initial; /* NULL: no sections */
} keel_load_source;

/* A load in full, for a layer that has sections of its own, as libgame does. */
KEEL_API bool keel_snapshot_load_with(keel_snapshot *snapshot, const keel_load_source *source,
                                      const keel_load_desc *desc);

/* The bytes that every save begins with. */
#define KEEL_SAVE_MAGIC "\x89KEELS\r\n"
#define KEEL_SAVE_MAGIC_SIZE 8
/* The format that is written. Every earlier one can be loaded. */
#define KEEL_SAVE_VERSION 1

/* The format that these bytes claim to be in, or 0 if they do not begin as a save does. */
KEEL_API uint32_t keel_save_version(const void *data, size_t size);

/* CRC-32, as in zlib and PNG. Start with 0, and pass a result back in to go on. */
KEEL_API uint32_t keel_checksum(uint32_t checksum, const void *data, size_t size);

#endif
