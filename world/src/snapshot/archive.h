/* The sections of one snapshot: three flat arrays, which keep their memory from one capture to the next. */
#ifndef KW_ARCHIVE_H
#define KW_ARCHIVE_H

#include "base/array.h"
#include "base/map.h"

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

static inline const char *archive_text(const archive *archive, size_t offset)
{
    return (const char *)archive->bytes + offset;
}

/* These three fail only for want of memory, and do not report. The first pads the bytes to `alignment` and
 * makes room for `size` more. The last returns the archive's copy of the type. */
bool kw_archive_reserve(archive *archive, size_t size, size_t alignment);
bool kw_archive_store_text(archive *archive, const char *text, size_t *offset);
const keel_type *kw_archive_begin_record(archive *archive, const char *label, const keel_type *type,
                                         bool unhashed);

/* NULL if there is none. The search starts at `hint`, where it usually ends. */
const stored_section *kw_archive_find(const archive *archive, const char *name, size_t hint);
keel_record kw_archive_record(const archive *archive, size_t index);

void kw_archive_clear(archive *archive);
void kw_archive_release(archive *archive);

#endif
