/* Sections: how data outside the tables takes part in hashes and snapshots.
 *
 * A section is a sequence of records, each a labelled array of reflected values. Its owner writes the
 * records, and that one description serves to hash, capture, compare and save the data; reading them back
 * restores it. */
#ifndef KEEL_WORLD_SECTION_H
#define KEEL_WORLD_SECTION_H

#include <keel/world/value.h>

typedef struct keel_section keel_section;

/* Appends a record. Nothing is kept of the arguments. After a failure the section ignores further records,
 * and the call that asked for it fails. */
#define keel_put(section, label, T, values, count) \
    keel_section_write(section, label, KEEL_TYPE(T), KEEL_M_IN(T, values), count)
KEEL_API void keel_section_write(keel_section *section, const char *label, const keel_type *type,
                                 const void *values, size_t count);

/* Appends more values to the latest record, for data that is not in one array. */
KEEL_API void keel_section_extend(keel_section *section, const void *values, size_t count);

/* Whether the section only feeds a hash. Data that belongs in snapshots but not in hashes is left out then.
 */
KEEL_API bool keel_section_hashing(const keel_section *section);

typedef struct keel_record {
    const char *label;
    const keel_type *type;
    const void *values; /* lent: copy those that own memory with keel_value_copy */
    size_t count;
} keel_record;

/* Reads the next record, or returns false at the end. What it points to lasts until the snapshot changes. */
KEEL_API bool keel_section_next(keel_section *section, keel_record *record);

/* Reads the next record, which must have this label and type, and returns its values. With a NULL `count` it
 * must hold exactly one. Otherwise it fails the section and returns NULL. */
#define keel_take(section, label, T, count) ((const T *)keel_section_read(section, label, KEEL_TYPE(T), count))
KEEL_API const void *keel_section_read(keel_section *section, const char *label, const keel_type *type,
                                       size_t *count);

/* Reports, under the section's name, why it cannot be written or read. Returns false. */
KEEL_API bool keel_section_fail(keel_section *section, keel_error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Folds whatever `write` writes into a running hash, without allocating. */
KEEL_API uint64_t keel_hash_section(uint64_t hash, void (*write)(keel_section *section, const void *context),
                                    const void *context);

#endif
