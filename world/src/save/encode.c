/* A world and its sections as bytes. Nothing here may depend on history: types are numbered as they are first
 * used, tables go in iteration order, and watches and sections by name.
 *
 * Everything is written twice: first with no memory, which only measures. */
#include "query/watch.h"
#include "save/format.h"
#include "storage/name.h"
#include "storage/row.h"
#include "type/list.h"

typedef struct named {
    const char *name;
    const void *item;
} named;

typedef ARRAY(named) named_list;

typedef struct encoder {
    const keel_world *world;
    const archive *archive;
    const keel_allocator *allocator;
    ARRAY(const keel_type *) types;
    map places; /* by key, where each is in `types` */
    named_list watches;
    named_list sections;

    unsigned char *bytes; /* NULL while measuring */
    size_t capacity;
    size_t size;
    bool overflowed;
    const keel_type *unsteady; /* a type whose save hook gave two answers */
} encoder;

/* The next `size` bytes, which are zero, or NULL if they are only to be counted. */
static unsigned char *claim(encoder *encoder, size_t size)
{
    encoder->overflowed |= size > encoder->capacity - encoder->size;
    if (encoder->overflowed)
        return NULL;
    encoder->size += size;
    return encoder->bytes ? encoder->bytes + encoder->size - size : NULL;
}

static void put_bytes(encoder *encoder, const void *bytes, size_t size)
{
    unsigned char *room = claim(encoder, size);
    if (room)
        memcpy(room, bytes, size);
}

static void put_number(encoder *encoder, uint64_t number, size_t size)
{
    unsigned char *room = claim(encoder, size);
    if (room)
        set_number_at(room, number, size);
}

static void put_text(encoder *encoder, const char *text)
{
    put_bytes(encoder, text, strlen(text) + 1);
}

static size_t begin_block(encoder *encoder, const char *tag)
{
    put_bytes(encoder, tag, TAG_SIZE);
    put_number(encoder, 0, U64);
    return encoder->size;
}

static void end_block(encoder *encoder, size_t start)
{
    if (encoder->bytes && !encoder->overflowed)
        set_number_at(encoder->bytes + start - U64, encoder->size - start, U64);
}

/* ---- Values ---- */

static void put_column(encoder *encoder, const keel_field *field, const void *first, size_t stride,
                       size_t count)
{
    size_t size = kw_packed_field_size(field) * count;
    unsigned char *room = claim(encoder, size);
    if (room && size && first)
        kw_pack(room, field, first, stride, count);
}

static void put_blob(encoder *encoder, const keel_type *type, const void *value)
{
    const keel_hooks *hooks = type->hooks;
    unsigned char nowhere = 0;
    size_t size = hooks->save(value, &nowhere, 0, hooks->context);
    put_number(encoder, size, U64);
    unsigned char *room = claim(encoder, size);
    if (!encoder->unsteady &&
        (room ? hooks->save(value, room, size, hooks->context) != size : encoder->bytes != NULL))
        encoder->unsteady = type;
}

/* Values one after another, as are all that hold lists or strings. NULL `values` are all zero. */
static void put_array(encoder *encoder, const keel_field *field, const unsigned char *values, size_t count)
{
    const keel_type *type = field->type;
    if (field_is_transient(field) || !kw_saves_lists(type) || !values) {
        put_column(encoder, field, values, keel_field_size(field), count);
        return;
    }
    for (size_t left = count * field_repeats(field); left > 0; left--, values += type->size) {
        if (type->kind == KEEL_KIND_STRING) {
            put_text(encoder, string_at(values));
        } else if (type->kind == KEEL_KIND_LIST) {
            keel_list list = list_at(values);
            put_number(encoder, list_count(list), U32);
            put_array(encoder, &(keel_field){.type = type->element}, list.items, list_count(list));
        }
        for (uint32_t index = 0; index < type->field_count; index++)
            put_array(encoder, &type->fields[index], values + type->fields[index].offset, 1);
    }
}

/* NULL `values` are all zero. */
static void put_values(encoder *encoder, const keel_type *type, const unsigned char *values, size_t count)
{
    if (kw_saves_lists(type)) {
        put_array(encoder, &(keel_field){.type = type}, values, count);
        return;
    }
    for (size_t index = 0; type_is_blob(type) && index < count; index++)
        put_blob(encoder, type, values + index * type->size);
    for (uint32_t index = 0; !type_is_blob(type) && index < type_column_count(type); index++) {
        keel_field column = type_column(type, index);
        put_column(encoder, &column, values ? values + column.offset : NULL, type->size, count);
    }
}

/* ---- Types ---- */

static void put_shape(encoder *encoder, const keel_type *type)
{
    put_text(encoder, type->name);
    if (type->kind >= KEEL_KIND_STRING) {
        put_number(encoder, type->kind, U8);
        if (type->element)
            put_shape(encoder, type->element);
        return;
    }
    if (type->kind != KEEL_KIND_STRUCT && type->kind != KEEL_KIND_POINTER) {
        put_number(encoder, type->kind, U8);
        put_number(encoder, type_width(type), U32);
        if (type->kind == KEEL_KIND_ENUM)
            put_number(encoder, type->enumerator_count, U32);
        for (uint32_t index = 0; index < type->enumerator_count; index++) {
            put_text(encoder, type->enumerators[index].name);
            put_number(encoder, (uint32_t)type->enumerators[index].value, U32);
        }
        return;
    }

    uint32_t saved_count = 0;
    for (uint32_t index = 0; index < type->field_count; index++)
        saved_count += kw_packed_field_size(&type->fields[index]) > 0;
    put_number(encoder, KEEL_KIND_STRUCT, U8);
    put_number(encoder, saved_count, U32);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        if (!kw_packed_field_size(field))
            continue;
        put_text(encoder, field->name);
        put_number(encoder, field->flags & KEEL_FIELD_HIDDEN ? SAVED_HIDDEN : 0, U8);
        put_number(encoder, field_repeats(field), U32);
        put_shape(encoder, field->type);
    }
}

static void put_type(encoder *encoder, const keel_type *type)
{
    size_t start = begin_block(encoder, TAG_TYPE);
    put_number(encoder, type->flags & KEEL_TYPE_TOGGLEABLE ? SAVED_TOGGLEABLE : 0, U8);
    if (type_is_blob(type)) {
        put_text(encoder, type->name);
        put_number(encoder, SAVED_KIND_BLOB, U8);
    } else {
        put_shape(encoder, type);
        put_values(encoder, type, type->default_value, 1);
    }
    end_block(encoder, start);
}

static void put_type_number(encoder *encoder, const keel_type *type)
{
    const keel_type **place = map_get(&encoder->places, type_key(type));
    put_number(encoder, (uint64_t)(place - encoder->types.items), U32);
}

/* ---- Entities ---- */

static void put_slots_marked(encoder *encoder, uint32_t mark)
{
    const entity_index *index = &encoder->world->index;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < index->slot_count; slot++)
        count += index_record(index, slot)->location == (VACANT | mark);
    put_number(encoder, count, U32);
    for (uint32_t slot = 0; count && slot < index->slot_count; slot++)
        if (index_record(index, slot)->location == (VACANT | mark))
            put_number(encoder, slot, U32);
}

static void put_slots(encoder *encoder)
{
    const entity_index *index = &encoder->world->index;
    size_t start = begin_block(encoder, TAG_SLOTS);
    put_number(encoder, index->slot_count, U32);
    unsigned char *generations = claim(encoder, (size_t)index->slot_count * U32);
    for (uint32_t slot = 0; generations && slot < index->slot_count; slot++)
        set_number_at(generations + (size_t)slot * U32, index_record(index, slot)->generation, U32);

    put_number(encoder, index->free.count, U32);
    for (free_list rest = index->free; rest.count;)
        put_number(encoder, free_list_pop(&rest, index), U32);
    put_slots_marked(encoder, RESERVED);
    put_slots_marked(encoder, RETIRED);
    end_block(encoder, start);
}

static void put_part(encoder *encoder, table *table, const part *part)
{
    const keel_type *type = part->component->type;
    unsigned char *off = part->toggles ? claim(encoder, bitmap_size(table->count)) : NULL;
    for (uint32_t row = 0; off && row < table->count; row++)
        off[row / 8] |= (unsigned char)(is_off(place_at(table, row), part) << (row % 8));

    if (type_is_blob(type) || kw_saves_lists(type)) {
        value_room room;
        void *value = room_for(&room, type);
        for (uint32_t row = 0; row < table->count; row++) {
            read_value(place_at(table, row), part, value);
            put_values(encoder, type, value, 1);
        }
        return;
    }
    for (uint32_t field = 0; field < type->field_count; field++) {
        size_t stride = field_stride(part, field);
        for (uint32_t row = 0; row < table->count; row += table_full_rows(table)) {
            place first = place_at(table, row);
            put_column(encoder, &type->fields[field], field_at(first, part, field), stride,
                       chunk_rows(table, first.chunk));
        }
    }
}

static void put_table(encoder *encoder, table *table)
{
    size_t start = begin_block(encoder, TAG_TABLE);
    put_number(encoder, table->part_count, U32);
    for (uint32_t index = 0; index < table->part_count; index++)
        put_type_number(encoder, table->types[index]);
    put_number(encoder, table->count, U32);
    unsigned char *slots = claim(encoder, (size_t)table->count * U32);
    for (uint32_t row = 0; slots && row < table->count; row++)
        set_number_at(slots + (size_t)row * U32, keel_index(*entity_at(place_at(table, row))), U32);
    for (uint32_t index = 0; index < table->part_count; index++)
        put_part(encoder, table, &table->parts[index]);
    end_block(encoder, start);
}

static void put_names(encoder *encoder)
{
    const keel_world *world = encoder->world;
    if (!world->names_by_entity.count)
        return;
    size_t start = begin_block(encoder, TAG_NAMES);
    for (uint32_t slot = 0; slot < world->index.slot_count; slot++) {
        keel_entity entity = make_entity(slot, index_record(&world->index, slot)->generation);
        const char *text = keel_entity_name(world, entity);
        if (text) {
            put_number(encoder, slot, U32);
            put_text(encoder, text);
        }
    }
    end_block(encoder, start);
}

static void put_watch(encoder *encoder, const keel_watch *watch)
{
    size_t start = begin_block(encoder, TAG_WATCH);
    put_text(encoder, watch->name);
    uint32_t slot_count = encoder->world->index.slot_count;
    unsigned char *seen = claim(encoder, bitmap_size(slot_count));
    for (uint32_t slot = 0; slot < smaller(slot_count, watch->pages.count * PAGE_SLOTS); slot++) {
        const shadow_page *page = watch->pages.items[slot >> PAGE_SHIFT];
        if (!page->generations[slot % PAGE_SLOTS])
            continue;
        if (seen)
            seen[slot / 8] |= (unsigned char)(1 << (slot % 8));
        put_number(encoder, page->generations[slot % PAGE_SLOTS], U32);
        put_number(encoder, page->digests[slot % PAGE_SLOTS], U64);
    }
    end_block(encoder, start);
}

static void put_section(encoder *encoder, const stored_section *section)
{
    size_t start = begin_block(encoder, TAG_SECTION);
    put_text(encoder, archive_text(encoder->archive, section->name));
    for (size_t index = 0; index < section->record_count; index++) {
        keel_record record = kw_archive_record(encoder->archive, section->first_record + index);
        put_text(encoder, record.label);
        put_type_number(encoder, record.type);
        put_number(encoder, record.unhashed ? SAVED_UNHASHED : 0, U8);
        put_number(encoder, record.count, U64);
        put_values(encoder, record.type, record.values, record.count);
        /* Every value takes up room, so that a loader can hold any count against the length of the file. */
        if (!type_is_blob(record.type) && !kw_packed_size(record.type))
            claim(encoder, record.count);
    }
    end_block(encoder, start);
}

static void put_file(encoder *encoder)
{
    put_bytes(encoder, KEEL_SAVE_MAGIC, KEEL_SAVE_MAGIC_SIZE);
    put_number(encoder, KEEL_SAVE_VERSION, U32);
    put_number(encoder, encoder->capacity, U64);
    ARRAY_EACH(type, encoder->types)
        put_type(encoder, *type);
    put_slots(encoder);
    for (const match *match = kw_query_matches(encoder->world->everything); match; match = match->next)
        put_table(encoder, match->table);
    put_names(encoder);
    ARRAY_EACH(watch, encoder->watches)
        put_watch(encoder, watch->item);
    ARRAY_EACH(section, encoder->sections)
        put_section(encoder, section->item);
    put_number(encoder, keel_checksum(0, encoder->bytes, encoder->size), CHECKSUM_SIZE);
}

/* ---- Putting things in order ---- */

static int compare_named(const void *a, const void *b)
{
    return strcmp(((const named *)a)->name, ((const named *)b)->name);
}

static void sort_named(named_list *list)
{
    kw_sort(list->items, list->count, sizeof(named), compare_named);
}

static void note_type(encoder *encoder, const keel_type *type)
{
    if (map_get(&encoder->places, type_key(type)))
        return;
    kw_map_put(&encoder->places, type_key(type), &encoder->types.items[encoder->types.count]);
    array_append(&encoder->types, type);
}

static bool list_contents(encoder *encoder)
{
    const keel_world *world = encoder->world;
    const archive *archive = encoder->archive;
    size_t most_types = world->components.count + archive->types.count;
    if (!array_reserve(encoder->allocator, &encoder->types, most_types) ||
        !kw_map_reserve(encoder->allocator, &encoder->places, most_types) ||
        !array_reserve(encoder->allocator, &encoder->watches, world->watches.count) ||
        !array_reserve(encoder->allocator, &encoder->sections, archive->sections.count))
        return false;

    ARRAY_EACH(watch, world->watches)
        if ((*watch)->name && (*watch)->count)
            array_append(&encoder->watches, ((named){(*watch)->name, *watch}));
    ARRAY_EACH(section, archive->sections)
        array_append(&encoder->sections, ((named){archive_text(archive, section->name), section}));
    sort_named(&encoder->watches);
    sort_named(&encoder->sections);

    for (const match *match = kw_query_matches(world->everything); match; match = match->next)
        for (uint32_t index = 0; index < match->table->part_count; index++)
            note_type(encoder, match->table->types[index]);
    ARRAY_EACH(entry, encoder->sections) {
        const stored_section *section = entry->item;
        for (size_t index = 0; index < section->record_count; index++)
            note_type(encoder, archive->records.items[section->first_record + index].type);
    }
    return true;
}

static bool encode(encoder *encoder, keel_bytes *bytes, const keel_error_handler *on_error)
{
    if (!list_contents(encoder))
        return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory");
    for (size_t index = 1; index < encoder->sections.count; index++)
        if (compare_named(&encoder->sections.items[index - 1], &encoder->sections.items[index]) == 0)
            return keel_error_report(on_error, KEEL_ERROR_DUPLICATE, "two sections are named \"%s\"",
                                     encoder->sections.items[index].name);

    put_file(encoder);
    bytes->data = encoder->overflowed ? NULL : allocate(&bytes->allocator, encoder->size);
    if (!bytes->data)
        return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory");
    bytes->size = bytes->capacity = encoder->capacity = encoder->size;
    encoder->bytes = bytes->data;
    encoder->size = 0;
    put_file(encoder);

    if (encoder->unsteady || encoder->overflowed || encoder->size != encoder->capacity)
        return keel_error_report(on_error, KEEL_ERROR_CALLBACK,
                                 "the save hook of %s gave two sizes for one value",
                                 encoder->unsteady ? encoder->unsteady->name : "a type");
    return true;
}

bool kw_encode(const keel_world *world, const archive *sections, keel_bytes *bytes,
               const keel_error_handler *on_error)
{
    static const archive no_sections;
    const keel_allocator allocator = bytes->allocator;
    encoder encoder = {.world = world,
                       .archive = sections ? sections : &no_sections,
                       .allocator = &allocator,
                       .capacity = SIZE_MAX / 2};
    bool ok = encode(&encoder, bytes, on_error);
    array_release(&allocator, &encoder.types);
    kw_map_release(&allocator, &encoder.places);
    array_release(&allocator, &encoder.watches);
    array_release(&allocator, &encoder.sections);
    if (!ok)
        keel_bytes_destroy(bytes);
    return ok;
}
