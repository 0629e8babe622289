/* Sections: how data outside the tables takes part in hashes and snapshots.
 *
 * A section is a named sequence of records, each a labelled array of reflected values. Its owner writes the
 * records, and that one description serves to hash, capture, compare and save the data. Reading them back
 * restores it. */
#ifndef KEEL_WORLD_SECTION_H
#define KEEL_WORLD_SECTION_H

#include <keel/world/value.h>

/* A section being written or read. Valid during the callback. */
typedef struct keel_section keel_section;

/* Borrowed for the call. The world is read-only inside `write` and `read`. */
typedef struct keel_section_desc {
    const char *name; /* unique among the sections of one call */
    /* Describes the owner's data as records. The same data must give the same records. */
    void (*write)(const void *owner, keel_section *section);
    /* Replaces the owner's data, without looking at the world. If it fails, or a later step of the restore
     * does, it is called again with what `write` gave just before. */
    bool (*read)(void *owner, keel_section *section);
    void *owner;
} keel_section_desc;

/* keel_world_hash, with sections. Their order does not matter, and nothing is allocated. */
KEEL_API uint64_t keel_world_hash_with(const keel_world *world, const keel_section_desc *sections,
                                       size_t count);

/* Appends a record. Nothing is kept of the arguments. After a failure the section ignores further records,
 * and the call that asked for it fails. */
#define keel_write_record(section, label, T, values, count) \
    keel_section_write(KEEL_M_HANDLE(keel_section, section), label, KEEL_TYPE(T), KEEL_M_IN(T, values), count)
KEEL_API void keel_section_write(keel_section *section, const char *label, const keel_type *type,
                                 const void *values, size_t count);

/* The same, for a record that is captured and saved, but left out of hashes and comparisons. */
KEEL_API void keel_section_write_unhashed(keel_section *section, const char *label, const keel_type *type,
                                          const void *values, size_t count);

/* Appends more values to the latest record, for data that is not in one array. */
KEEL_API void keel_section_extend(keel_section *section, const void *values, size_t count);

/* A record as it is read back. */
typedef struct keel_record {
    const char *label;
    const keel_type *type;
    const void *values; /* lent: copy those that own memory with keel_value_copy */
    size_t count;
    bool unhashed;
} keel_record;

/* Reads the next record, or returns false at the end. What it points to lasts until the snapshot changes. */
KEEL_API bool keel_section_next(keel_section *section, keel_record *record);

/* Reads the next record, which must have this label and type, and returns its values. With a NULL `count` it
 * must hold exactly one. Otherwise it fails the section and returns NULL. */
#define keel_read_record(section, label, T, count) \
    ((const T *)keel_section_read(KEEL_M_HANDLE(keel_section, section), label, KEEL_TYPE(T), count))
KEEL_API const void *keel_section_read(keel_section *section, const char *label, const keel_type *type,
                                       size_t *count);

/* Reports, under the section's name, why it cannot be written or read, and fails the call that asked for it.
 * Only the first failure is reported. Returns false. */
KEEL_API bool keel_section_fail(keel_section *section, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));
/* A handler that does the same, for calls that take one. It is valid during the callback. */
KEEL_API const keel_error_handler *keel_section_error_handler(keel_section *section);

#endif
