/* Writing sections, into a hash or an archive, and reading them back. */
#include "section.h"

#include "type.h"

#include <stdarg.h>

enum {
    MESSAGE_CAPACITY = 512,
    SMALLEST_CAPACITY = 256
};

bool keel_section_fail(keel_section *section, keel_error_code code, const char *format, ...)
{
    if (section->failed)
        return false;
    section->failed = true;

    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *verb = section->reading ? "restore" : section->archive ? "capture" : "hash";
    return keel_error_report(section->on_error, code, "cannot %s the section \"%s\": %s", verb, section->name,
                             message);
}

static bool out_of_memory(keel_section *section)
{
    return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory");
}

/* Pads the archive's bytes to `alignment`, and makes room for `size` more. */
static bool reserve(archive *archive, size_t size, size_t alignment)
{
    size_t start = align_up(archive->size, alignment);
    if (size > SIZE_MAX / 4 - start)
        return false;
    if (start + size > archive->capacity || alignment > archive->alignment) {
        size_t capacity = larger(archive->capacity, SMALLEST_CAPACITY);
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

static bool store_text(archive *archive, const char *text, size_t *offset)
{
    size_t size = strlen(text) + 1;
    if (!reserve(archive, size, 1))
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

static void begin_record(keel_section *section, const char *label, const keel_type *type, bool unhashed)
{
    archive *archive = section->archive;
    if (!archive) {
        section->type = unhashed ? NULL : type;
        if (!unhashed) {
            section->hash =
                keel_hash_text(keel_hash_text(mix(section->hash, section->count), label), type->name);
            section->count = 0;
        }
        return;
    }

    stored_record record = {.type = store_type(archive, type), .unhashed = unhashed};
    if (!record.type || !array_reserve(archive->allocator, &archive->records, 1) ||
        !store_text(archive, label, &record.label) || !reserve(archive, 0, type->alignment)) {
        out_of_memory(section);
        return;
    }
    record.values = archive->size;
    array_append(&archive->records, record);
    section->type = record.type;
}

static bool may_write(keel_section *section)
{
    if (section->reading)
        keel_section_fail(section, KEEL_ERROR_LIFECYCLE, "it is being read, and cannot be written to");
    return !section->failed;
}

static void write_record(keel_section *section, const char *label, const keel_type *type, const void *values,
                         size_t count, bool unhashed)
{
    if (!may_write(section))
        return;
    if (!label || !type_key(type)) {
        keel_section_fail(section, KEEL_ERROR_ARGUMENT, "a record needs a label and a well-formed type");
        return;
    }
    section->begun = true;
    begin_record(section, label, type, unhashed);
    keel_section_extend(section, values, count);
}

void keel_section_write(keel_section *section, const char *label, const keel_type *type, const void *values,
                        size_t count)
{
    write_record(section, label, type, values, count, false);
}

void keel_section_write_unhashed(keel_section *section, const char *label, const keel_type *type,
                                 const void *values, size_t count)
{
    write_record(section, label, type, values, count, true);
}

static void store_values(keel_section *section, const unsigned char *values, size_t count)
{
    archive *archive = section->archive;
    const keel_type *type = section->type;
    stored_record *record = &archive->records.items[archive->records.count - 1];
    size_t size = 0;
    if (__builtin_mul_overflow(count, type->size, &size) || !reserve(archive, size, 1)) {
        out_of_memory(section);
        return;
    }
    if (!type_owns(type)) {
        if (size)
            memcpy(archive->bytes + archive->size, values, size);
        archive->size += size;
        record->count += count;
        return;
    }
    for (size_t offset = 0; offset < size; offset += type->size) {
        if (!keel_value_copy(type, archive->bytes + archive->size, values + offset, &archive->heap)) {
            keel_value_report_uncopied(type, keel_section_error_handler(section));
            return;
        }
        archive->size += type->size;
        record->count++;
    }
}

void keel_section_extend(keel_section *section, const void *values, size_t count)
{
    if (may_write(section) && !section->begun)
        keel_section_fail(section, KEEL_ERROR_LIFECYCLE, "it has no record to extend; write one first");
    if (section->failed || !section->type || !count)
        return;
    if (!values && section->type->size) {
        keel_section_fail(section, KEEL_ERROR_ARGUMENT, "the values of a record of %s are NULL",
                          section->type->name);
    } else if (section->archive) {
        store_values(section, values, count);
    } else {
        section->hash = keel_hash_values(section->hash, section->type, values, count);
        section->count += count;
    }
}

keel_record kw_archive_record(const archive *archive, size_t index)
{
    const stored_record *record = &archive->records.items[index];
    return (keel_record){archive_text(archive, record->label), record->type, archive->bytes + record->values,
                         record->count, record->unhashed};
}

bool keel_section_next(keel_section *section, keel_record *record)
{
    if (section->failed || section->next == section->end)
        return false;
    *record = kw_archive_record(section->archive, section->next++);
    return true;
}

const void *keel_section_read(keel_section *section, const char *label, const keel_type *type, size_t *count)
{
    keel_record record = {0};
    if (count)
        *count = 0;
    if (!label || !type_key(type))
        keel_section_fail(section, KEEL_ERROR_ARGUMENT,
                          "reading a record needs a label and a well-formed type");
    else if (!keel_section_next(section, &record))
        keel_section_fail(section, KEEL_ERROR_ABSENT, "it ends before the record \"%s\"", label);
    else if (strcmp(record.label, label) != 0)
        keel_section_fail(section, KEEL_ERROR_ABSENT, "it has the record \"%s\" where \"%s\" was expected",
                          record.label, label);
    else if (type_key(record.type) != type_key(type))
        keel_section_fail(section, KEEL_ERROR_TYPE,
                          "its record \"%s\" holds a %s that is not this program's %s", label,
                          record.type->name, type->name);
    else if (!count && record.count != 1)
        keel_section_fail(section, KEEL_ERROR_TYPE, "its record \"%s\" holds %zu values instead of one",
                          label, record.count);
    if (section->failed)
        return NULL;
    if (count)
        *count = record.count;
    return record.values;
}

bool kw_archive_add(archive *archive, const keel_section_desc *desc, const keel_error_handler *on_error)
{
    keel_section section = {.name = desc->name, .on_error = on_error, .archive = archive};
    stored_section stored = {.first_record = archive->records.count};
    if (!array_reserve(archive->allocator, &archive->sections, 1) ||
        !store_text(archive, desc->name, &stored.name))
        return out_of_memory(&section);
    desc->write(desc->owner, &section);
    stored.record_count = archive->records.count - stored.first_record;
    array_append(&archive->sections, stored);
    return !section.failed;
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

bool kw_archive_read(const archive *archive, const stored_section *stored, const keel_section_desc *desc,
                     const keel_error_handler *on_error)
{
    keel_section section = {
        .name = archive_text(archive, stored->name),
        .on_error = on_error,
        .archive = (struct archive *)archive,
        .reading = true,
        .next = stored->first_record,
        .end = stored->first_record + stored->record_count,
    };
    if (!desc->read(desc->owner, &section))
        keel_section_fail(&section, KEEL_ERROR_CALLBACK, "its owner refused it");
    return !section.failed;
}

static keel_section begin_hash(const char *name, const keel_error_handler *on_error)
{
    return (keel_section){.name = name, .on_error = on_error, .hash = keel_hash_text(0, name)};
}

uint64_t keel_world_hash_with(const keel_world *world, const keel_section_desc *sections, size_t count)
{
    uint64_t sum = keel_world_hash(world);
    for (const keel_section_desc *desc = sections; desc && desc < sections + count; desc++) {
        keel_section section = begin_hash(desc->name, keel_world_error_handler(world));
        if (desc->write)
            desc->write(desc->owner, &section);
        sum += mix(section.hash, section.count);
    }
    return sum;
}

uint64_t kw_archive_hash(const archive *archive, uint64_t world_hash)
{
    uint64_t sum = world_hash;
    ARRAY_EACH(stored, archive->sections) {
        keel_section section = begin_hash(archive_text(archive, stored->name), NULL);
        for (size_t index = 0; index < stored->record_count; index++) {
            keel_record record = kw_archive_record(archive, stored->first_record + index);
            write_record(&section, record.label, record.type, record.values, record.count, record.unhashed);
        }
        sum += mix(section.hash, section.count);
    }
    return sum;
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

static void relay_error(const keel_error *error, void *section)
{
    keel_section_fail(section, error->code, "%s", error->message);
}

const keel_error_handler *keel_section_error_handler(keel_section *section)
{
    if (!section)
        return NULL;
    section->relay = (keel_error_handler){relay_error, section};
    return &section->relay;
}
