/* The sections of one snapshot: three flat arrays, which keep their memory from one capture to the next. */
#ifndef KW_SECTION_H
#define KW_SECTION_H

#include "array.h"
#include "map.h"

typedef struct stored_record {
    size_t label; /* offsets into the archive's bytes */
    size_t values;
    size_t count;
    const keel_type *type;
    bool unhashed;
} stored_record;

typedef struct stored_section {
    size_t name;
    size_t first_record;
    size_t record_count;
} stored_section;

typedef struct archive {
    ARRAY(stored_section) sections;
    ARRAY(stored_record) records;
    unsigned char *bytes;
    size_t size;
    size_t capacity;
    size_t alignment;
    map types; /* its own copies, by key */
    const keel_allocator *allocator;
    keel_heap heap;
} archive;

struct keel_section {
    const char *name;
    const keel_error_handler *on_error;
    keel_error_handler relay; /* lent to its owner, and leads to keel_section_fail */
    archive *archive;         /* NULL when it only feeds `hash` */
    bool reading;
    bool begun; /* a record has been written */
    bool failed;

    size_t next; /* the records that are left to read */
    size_t end;

    uint64_t hash;
    const keel_type *type; /* of the latest record, or NULL if its values are to be ignored */
    size_t count;
};

static inline const char *archive_text(const archive *archive, size_t offset)
{
    return (const char *)archive->bytes + offset;
}

/* Appends a section with what `desc` writes. Reports failure, after which the archive should be cleared. */
bool kw_archive_add(archive *archive, const keel_section_desc *desc, const keel_error_handler *on_error);

/* NULL if there is none. The search starts at `hint`, where it usually ends. */
const stored_section *kw_archive_find(const archive *archive, const char *name, size_t hint);
keel_record kw_archive_record(const archive *archive, size_t index);

/* Hands a stored section to `desc`. Reports failure. */
bool kw_archive_read(const archive *archive, const stored_section *stored, const keel_section_desc *desc,
                     const keel_error_handler *on_error);

/* What keel_world_hash_with gives for a world of that hash and the stored sections. */
uint64_t kw_archive_hash(const archive *archive, uint64_t world_hash);

void kw_archive_clear(archive *archive);
void kw_archive_release(archive *archive);

#endif
