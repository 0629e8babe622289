/* Loading sections. Their owners take records by label and type, so both are brought up to date here. */
#include "load/load.h"
#include "snapshot/snapshot.h"

typedef struct saved_record {
    const char *label;
    saved_type *saved;
    bool unhashed;
    value_run values;
} saved_record;

typedef struct section_load {
    loader *loader;
    const char *name;
    const stored_section *initial; /* what a new program has there, if that is known */
    keel_section *section;
} section_load;

static bool take_record(loader *loader, saved_record *record)
{
    record->label = kw_take_text(loader);
    record->saved = kw_take_type(loader);
    record->unhashed = kw_take_flag(loader, SAVED_UNHASHED);
    uint64_t count = kw_take_number(loader, U64);
    if (loader->failed)
        return false;
    record->values = kw_take_values(loader, &record->saved->type, count);
    if (type_is_tag(&record->saved->type))
        kw_take_items(loader, count, 1);
    record->saved->last_section = loader->section_count;
    return !loader->failed;
}

/* The type, among those of the section's records so far, that is the last word of `text`; or NULL. */
static saved_type *subject_of(const loader *loader, const char *text)
{
    const char *space = strrchr(text, ' ');
    ARRAY_EACH(saved, loader->types)
        if ((*saved)->last_section == loader->section_count &&
            strcmp((*saved)->name, space ? space + 1 : text) == 0)
            return *saved;
    return NULL;
}

static const char *present_name(loader *loader, const char *scope, const char *text)
{
    const char *renamed = kw_load_renamed(loader, scope, text);
    const saved_type *subject =
        renamed == text && loader->desc->rename_count ? subject_of(loader, text) : NULL;
    const char *word = subject ? kw_load_renamed(loader, NULL, subject->name) : NULL;
    if (!subject || word == subject->name)
        return renamed;

    size_t kept = strlen(text) - strlen(subject->name);
    size_t size = kept + strlen(word) + 1;
    char *joined = kw_load_allocate(loader, size, 1);
    if (!joined)
        return text;
    snprintf(joined, size, "%.*s%s", (int)kept, text, word);
    return joined;
}

static void put_record(keel_section *section, keel_record record)
{
    (record.unhashed ? keel_section_write_unhashed : keel_section_write)(section, record.label, record.type,
                                                                         record.values, record.count);
}

static void convert_values(const section_load *load, saved_record *record, const char *label, route *route)
{
    const keel_type *type = route->to.type;
    put_record(load->section, (keel_record){label, type, NULL, 0, record->unhashed});
    for (size_t index = 0; index < record->values.count && !load->section->failed; index++) {
        void *value = kw_load_value(load->loader, &record->values, index, route);
        if (!value)
            return;
        keel_section_extend(load->section, value, 1);
        keel_value_destroy(type, value);
    }
}

/* An empty record of a struct may be followed by one of its fields alone, under the field's name, as for a
 * pending command that sets it. This finds the way for such a field. */
static route *field_route(const saved_record *previous, const saved_record *record)
{
    const route *outer = previous->saved && !previous->values.count ? previous->saved->route : NULL;
    const keel_field *field =
        outer && outer->members ? keel_type_find_field(outer->from.type, record->label) : NULL;
    if (!field || field->count != record->values.count ||
        strcmp(field->type->name, record->saved->name) != 0 ||
        field->type->size != record->saved->type.size ||
        !kw_same_saved_shape(field->type, &record->saved->type))
        return NULL;
    return &outer->members[field - outer->from.type->fields];
}

static void convert_field(const section_load *load, const saved_record *record, route *route)
{
    loader *loader = load->loader;
    if (!route->to.type)
        return;
    size_t size = keel_field_size(&route->to);
    size_t old_offset = align_up(size, WORD_ALIGNMENT);
    size_t old_size = keel_field_size(&route->from);
    if (!load_require(loader, kw_staging_reserve(loader->world, old_offset + old_size)))
        return;

    unsigned char *value = memset(loader->world->scratch.staging, 0, old_offset + old_size);
    const unsigned char *defaults = route->outer->to.type->default_value;
    if (defaults)
        memcpy(value, defaults + route->to.offset, size);
    for (size_t index = 0; index < record->values.count; index++)
        kw_run_unpack(&record->values, index, value + old_offset + index * route->from.type->size);
    kw_load_convert(loader, route, value + old_offset, value);
    put_record(load->section, (keel_record){route->to.name, route->to.type, value, field_repeats(&route->to),
                                            record->unhashed});
}

/* The record that a new program has in the same place and under the same label. Otherwise it has no type. */
static keel_record initial_record(const section_load *load, size_t position, const char *label)
{
    if (!load->initial || position >= load->initial->record_count)
        return (keel_record){0};
    keel_record record =
        kw_archive_record(load->loader->source->initial->sections, load->initial->first_record + position);
    return strcmp(record.label, label) == 0 ? record : (keel_record){0};
}

static void convert_record(const section_load *load, saved_record *record, size_t position)
{
    loader *loader = load->loader;
    const keel_type *type = &record->saved->type;
    const char *label = present_name(loader, load->name, record->label);
    keel_record initial = initial_record(load, position, label);

    /* A plain number has no name of its own to be found by once it has been widened. */
    bool plain = initial.type && initial.type->kind != KEEL_KIND_STRUCT && type->kind != KEEL_KIND_STRUCT;
    route *route = plain && strcmp(initial.type->name, type->name) != 0
                       ? kw_load_route(loader, type, initial.type)
                       : kw_load_match(loader, record->saved, false);
    const saved_type *subject = loader->lacks_types ? subject_of(loader, record->label) : NULL;
    if (route && !(subject && subject->matched && !subject->route))
        convert_values(load, record, label, route);
    else if (initial.type)
        put_record(load->section, initial);
}

static void write_records(const void *owner, keel_section *section)
{
    section_load load = *(const section_load *)owner;
    loader *loader = load.loader;
    load.section = section;
    saved_record previous = {0};
    saved_record record;
    for (size_t position = 0; loader->next < loader->end && take_record(loader, &record); position++) {
        route *field = field_route(&previous, &record);
        if (field)
            convert_field(&load, &record, field);
        else
            convert_record(&load, &record, position);
        previous = record;
        load_require(loader, !section->failed);
    }
}

/* Its first record says which type it may be named after. */
static const char *take_name(loader *loader)
{
    const char *name = kw_take_text(loader);
    if (loader->last_section && strcmp(loader->last_section, name) >= 0)
        kw_load_corrupt(loader, "the section \"%s\" is repeated or out of order", name);
    loader->last_section = name;
    loader->section_count++;

    const unsigned char *first = loader->next;
    if (first < loader->end)
        take_record(loader, &(saved_record){0});
    loader->next = first;
    return present_name(loader, NULL, name);
}

void kw_load_section(loader *loader)
{
    const keel_load_source *source = loader->source;
    section_load load = {loader, take_name(loader), NULL, NULL};
    load.initial = source->initial ? kw_archive_find(source->initial->sections, load.name, 0) : NULL;
    if (loader->desc->rename_count && kw_archive_find(loader->sections, load.name, 0))
        kw_load_fail(loader, KEEL_ERROR_DUPLICATE, "after renames, it would have the section \"%s\" twice",
                     load.name);
    if (loader->failed)
        return;

    if (load.initial || !source->world) {
        keel_section_desc desc = {load.name, write_records, NULL, &load};
        load_require(loader, kw_section_store(loader->sections, &desc, &loader->on_error));
        return;
    }
    kw_load_lose(loader, KEEL_ERROR_NOT_FOUND, "it has the section \"%s\", which %s", load.name,
                 source->initial ? "the program lacks; declare a rename" : "a world has no place for");
    while (loader->next < loader->end && take_record(loader, &(saved_record){0}))
        continue;
}

static void write_initial(const void *owner, keel_section *section)
{
    const section_load *load = owner;
    const archive *initial = load->loader->source->initial->sections;
    for (size_t index = 0; index < load->initial->record_count; index++)
        put_record(section, kw_archive_record(initial, load->initial->first_record + index));
}

void kw_load_missing_sections(loader *loader)
{
    if (!loader->source->initial)
        return;
    const archive *initial = loader->source->initial->sections;
    ARRAY_EACH(stored, initial->sections) {
        section_load load = {loader, archive_text(initial, stored->name), stored, NULL};
        keel_section_desc desc = {load.name, write_initial, NULL, &load};
        if (!loader->failed && !kw_archive_find(loader->sections, load.name, 0))
            load_require(loader, kw_section_store(loader->sections, &desc, &loader->on_error));
    }
}
