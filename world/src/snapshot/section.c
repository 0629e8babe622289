/* Writing sections, into a hash or an archive, and reading them back. */
#include "snapshot/section.h"

#include "type/type.h"

enum {
    REASON_CAPACITY = 512
};

bool keel_section_fail(keel_section *section, keel_error_code code, const char *format, ...)
{
    if (section->failed)
        return false;
    section->failed = true;

    char message[REASON_CAPACITY];
    FORMAT_INTO(message, format);
    const char *verb = section->reading ? "restore" : section->archive ? "capture" : "hash";
    return keel_error_report(section->on_error, code, "cannot %s the section \"%s\": %s", verb, section->name,
                             message);
}

static bool out_of_memory(keel_section *section)
{
    return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory");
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

    section->type = kw_archive_begin_record(archive, label, type, unhashed);
    if (!section->type)
        out_of_memory(section);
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
    if (__builtin_mul_overflow(count, type->size, &size) || !kw_archive_reserve(archive, size, 1)) {
        out_of_memory(section);
        return;
    }
    if (!type_owns(type)) {
        if (values)
            memcpy(archive->bytes + archive->size, values, size);
        archive->size += size;
        record->count += count;
        return;
    }
    for (size_t offset = 0; offset < size; offset += type->size) {
        if (!keel_value_copy(type, archive->bytes + archive->size, values + offset, &archive->heap)) {
            keel_value_report_uncopied(type, values + offset, keel_section_error_handler(section));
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

bool kw_section_store(archive *archive, const keel_section_desc *desc, const keel_error_handler *on_error)
{
    keel_section section = {.name = desc->name, .on_error = on_error, .archive = archive};
    stored_section stored = {.first_record = archive->records.count};
    if (!array_reserve(archive->allocator, &archive->sections, 1) ||
        !kw_archive_store_text(archive, desc->name, &stored.name))
        return out_of_memory(&section);
    desc->write(desc->owner, &section);
    stored.record_count = archive->records.count - stored.first_record;
    array_append(&archive->sections, stored);
    return !section.failed;
}

bool kw_section_restore(const archive *archive, const stored_section *stored, const keel_section_desc *desc,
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

uint64_t kw_sections_hash(const archive *archive, uint64_t world_hash)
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
