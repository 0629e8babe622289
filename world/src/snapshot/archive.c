#include "snapshot/archive.h"

#include "type/type.h"

enum {
    SMALLEST_ARCHIVE = 256
};

bool kw_archive_reserve(archive *archive, size_t size, size_t alignment)
{
    size_t start = align_up(archive->size, alignment);
    if (size > SIZE_MAX / 4 - start)
        return false;
    if (start + size > archive->capacity || alignment > archive->alignment) {
        size_t capacity = larger(archive->capacity, SMALLEST_ARCHIVE);
        while (capacity < start + size)
            capacity *= 2;
        alignment = larger(alignment, larger(archive->alignment, CACHE_LINE));
        unsigned char *bytes = keel_allocator_allocate(archive->allocator, capacity, alignment);
        if (!bytes)
            return false;
        if (archive->size)
            memcpy(bytes, archive->bytes, archive->size);
        keel_allocator_release(archive->allocator, archive->bytes, archive->capacity, archive->alignment);
        archive->bytes = bytes;
        archive->capacity = capacity;
        archive->alignment = alignment;
    }
    archive->size = start;
    return true;
}

bool kw_archive_store_text(archive *archive, const char *text, size_t *offset)
{
    size_t size = strlen(text) + 1;
    if (!kw_archive_reserve(archive, size, 1))
        return false;
    *offset = archive->size;
    memcpy(archive->bytes + archive->size, text, size);
    archive->size += size;
    return true;
}

static const keel_type *store_type(archive *archive, const keel_type *type)
{
    keel_type *kept = map_get(&archive->types, type_key(type));
    /* The copy outlasts its records, and whoever lent the hooks for those may be gone. */
    if (kept && type->hooks)
        *(keel_hooks *)kept->hooks = *type->hooks;
    if (kept || !kw_map_reserve(archive->allocator, &archive->types, 1))
        return kept;
    kept = keel_type_copy(type, archive->allocator, &(keel_error_handler){kw_ignore_error, NULL});
    if (kept)
        kw_map_put(&archive->types, type_key(type), kept);
    return kept;
}

const keel_type *kw_archive_begin_record(archive *archive, const char *label, const keel_type *type,
                                         bool unhashed)
{
    stored_record record = {.type = store_type(archive, type), .unhashed = unhashed};
    if (!record.type || !array_reserve(archive->allocator, &archive->records, 1) ||
        !kw_archive_store_text(archive, label, &record.label) ||
        !kw_archive_reserve(archive, 0, type->alignment))
        return NULL;
    record.values = archive->size;
    array_append(&archive->records, record);
    return record.type;
}

keel_record kw_archive_record(const archive *archive, size_t index)
{
    const stored_record *record = &archive->records.items[index];
    return (keel_record){archive_text(archive, record->label), record->type, archive->bytes + record->values,
                         record->count, record->unhashed};
}

const stored_section *kw_archive_find(const archive *archive, const char *name, size_t hint)
{
    for (size_t tried = 0; tried < archive->sections.count; tried++) {
        const stored_section *stored = &archive->sections.items[(hint + tried) % archive->sections.count];
        if (strcmp(archive_text(archive, stored->name), name) == 0)
            return stored;
    }
    return NULL;
}

void kw_archive_clear(archive *archive)
{
    ARRAY_EACH(record, archive->records)
        for (size_t index = 0; type_owns(record->type) && index < record->count; index++)
            keel_value_destroy(record->type, archive->bytes + record->values + index * record->type->size);
    archive->sections.count = archive->records.count = archive->size = 0;
}

void kw_archive_release(archive *archive)
{
    kw_archive_clear(archive);
    for (size_t at = 0; at < archive->types.capacity; at++)
        keel_type_destroy(archive->types.entries[at].value);
    kw_map_release(archive->allocator, &archive->types);
    array_release(archive->allocator, &archive->sections);
    array_release(archive->allocator, &archive->records);
    keel_allocator_release(archive->allocator, archive->bytes, archive->capacity, archive->alignment);
}
