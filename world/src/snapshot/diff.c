/* Finding the first difference between two worlds or snapshots. Values are compared by their hashes, so the
 * two can never disagree about what counts. */
#include "query/watch.h"
#include "snapshot/snapshot.h"
#include "storage/row.h"
#include "type/list.h"

#include <stdarg.h>

enum {
    VALUE_TEXT = 200
};

__attribute__((format(KEEL_M_PRINTF, 3, 4))) static void append(char *text, size_t capacity,
                                                                const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, capacity - length, format, arguments);
    va_end(arguments);
}

#define APPEND(member, ...) append(member, sizeof(member), __VA_ARGS__)

/* Finishes the sentence, and is true. */
#define FOUND(difference, ...) (APPEND((difference)->text, __VA_ARGS__), true)

static bool fields_differ(const keel_field *field, const void *a, const void *b)
{
    return kw_hash_field(0, field, a, 0, 1) != kw_hash_field(0, field, b, 0, 1);
}

/* What goes between the component's name and the path. */
static const char *dot(const keel_difference *difference)
{
    return difference->field[0] && difference->field[0] != '[' ? "." : "";
}

static bool show_values(keel_difference *difference, const keel_type *type, const void *a, const void *b)
{
    char first[VALUE_TEXT];
    char second[VALUE_TEXT];
    keel_value_format(type, a, first, sizeof first);
    keel_value_format(type, b, second, sizeof second);
    return FOUND(difference, "%s%s%s is %s in the first and %s in the second", difference->component,
                 dot(difference), difference->field, first, second);
}

static bool explain_field(keel_difference *difference, const keel_field *field, const unsigned char *a,
                          const unsigned char *b);

static bool explain_list(keel_difference *difference, const keel_type *type, keel_list a, keel_list b)
{
    const keel_field item = {.type = type->element};
    for (size_t index = 0; index < smaller(list_count(a), list_count(b)); index++) {
        const unsigned char *first = (const unsigned char *)a.items + index * item.type->size;
        const unsigned char *second = (const unsigned char *)b.items + index * item.type->size;
        if (fields_differ(&item, first, second)) {
            APPEND(difference->field, "[%zu]", index);
            return explain_field(difference, &item, first, second);
        }
    }
    return FOUND(difference, "%s%s%s has %u items in the first and %u in the second", difference->component,
                 dot(difference), difference->field, list_count(a), list_count(b));
}

/* Follows a field that differs down to the first scalar that does. */
static bool explain_field(keel_difference *difference, const keel_field *field, const unsigned char *a,
                          const unsigned char *b)
{
    if (field->name)
        APPEND(difference->field, "%s%s", difference->field[0] ? "." : "", field->name);

    keel_type element = *field->type;
    bool whole = element.kind == KEEL_KIND_TEXT || element.kind == KEEL_KIND_BYTES;
    element.size = whole ? keel_field_size(field) : kw_element_size(&element);
    uint32_t index = 0;
    for (; !fields_differ(&(keel_field){.type = &element}, a, b); index++) {
        a += element.size;
        b += element.size;
    }
    if (element.size < keel_field_size(field))
        APPEND(difference->field, "[%u]", index);

    for (const keel_field *member = element.fields; member && member < element.fields + element.field_count;
         member++)
        if (fields_differ(member, a + member->offset, b + member->offset))
            return explain_field(difference, member, a + member->offset, b + member->offset);
    if (element.kind == KEEL_KIND_LIST)
        return explain_list(difference, &element, list_at(a), list_at(b));
    return show_values(difference, &element, a, b);
}

static bool values_differ(const keel_type *type, const void *a, const void *b)
{
    return keel_hash_values(0, type, a, 1) != keel_hash_values(0, type, b, 1);
}

static bool explain_value(keel_difference *difference, const keel_type *type, const void *a, const void *b)
{
    if (type->hooks && type->hooks->hash)
        return FOUND(difference, "%s differs, by its hash hook", type->name);
    return explain_field(difference, &(keel_field){.type = type}, a, b);
}

static keel_difference *about(keel_difference *difference, keel_entity entity, const keel_type *component)
{
    difference->entity = entity;
    APPEND(difference->text, "entity " KEEL_ENTITY_FORMAT ": ", KEEL_ENTITY_PARTS(entity));
    if (component)
        APPEND(difference->component, "%s", component->name);
    return difference;
}

#define FOUND_IN(difference, entity, component, ...) \
    (about(difference, entity, component), FOUND(difference, __VA_ARGS__))

static bool diff_part(keel_difference *difference, place a, place b, uint32_t index)
{
    const part *first = &a.table->parts[index];
    const part *second = &b.table->parts[index];
    const keel_type *type = first->component->type;
    keel_entity entity = *entity_at(a);
    if (first->key != second->key)
        return FOUND_IN(difference, entity, type, "%s is declared differently in the two", type->name);
    if (is_off(a, first) != is_off(b, second))
        return FOUND_IN(difference, entity, type, "%s is switched off only in the %s", type->name,
                        is_off(a, first) ? "first" : "second");

    if (type->hooks && type->hooks->hash) {
        value_room rooms[2];
        void *values[] = {room_for(&rooms[0], type), room_for(&rooms[1], type)};
        read_value(a, first, values[0]);
        read_value(b, second, values[1]);
        return values_differ(type, values[0], values[1]) &&
               explain_value(about(difference, entity, type), type, values[0], values[1]);
    }
    for (uint32_t field = 0; field < type->field_count; field++)
        if (fields_differ(&type->fields[field], field_at(a, first, field), field_at(b, second, field)))
            return explain_field(about(difference, entity, type), &type->fields[field],
                                 field_at(a, first, field), field_at(b, second, field));
    return false;
}

static bool diff_components(keel_difference *difference, place a, place b)
{
    for (uint32_t index = 0; index < larger(a.table->part_count, b.table->part_count); index++) {
        const keel_type *first = index < a.table->part_count ? a.table->types[index] : NULL;
        const keel_type *second = index < b.table->part_count ? b.table->types[index] : NULL;
        int order = first && second ? strcmp(first->name, second->name) : first ? -1 : 1;
        const keel_type *lone = order < 0 ? first : second;
        if (order != 0)
            return lone && FOUND_IN(difference, *entity_at(a), lone, "it has %s only in the %s", lone->name,
                                    order < 0 ? "first" : "second");
        if (diff_part(difference, a, b, index))
            return true;
    }
    return false;
}

static record record_of(const keel_world *world, uint32_t slot)
{
    return slot < world->index.slot_count ? *index_record(&world->index, slot) : FRESH_RECORD;
}

static keel_entity handle_of(const keel_world *world, uint32_t slot)
{
    return make_entity(slot, record_of(world, slot).generation);
}

static bool diff_slot(keel_difference *difference, const keel_world *a, const keel_world *b, uint32_t slot)
{
    keel_entity entity = handle_of(a, slot);
    keel_entity other = handle_of(b, slot);
    if (keel_entity_alive(a, entity) != keel_entity_alive(b, entity) ||
        keel_entity_reserved(a, entity) != keel_entity_reserved(b, entity)) {
        bool alive = keel_entity_alive(a, entity) != keel_entity_alive(b, entity);
        bool first = alive ? keel_entity_alive(a, entity) : keel_entity_reserved(a, entity);
        return FOUND_IN(difference, entity, NULL, "it is %s only in the %s", alive ? "alive" : "reserved",
                        first ? "first" : "second");
    }
    if (entity != other && (keel_entity_alive(b, other) || keel_entity_reserved(b, other)))
        return FOUND_IN(difference, other, NULL, "it is %s only in the second",
                        keel_entity_alive(b, other) ? "alive" : "reserved");
    if (!keel_entity_alive(a, entity))
        return false;

    const char *first = keel_entity_name(a, entity);
    const char *second = keel_entity_name(b, entity);
    if (strcmp(first ? first : "", second ? second : "") != 0)
        return FOUND_IN(difference, entity, NULL, "it is named \"%s\" in the first and \"%s\" in the second",
                        first ? first : "", second ? second : "");
    return diff_components(difference, place_of(a, entity), place_of(b, entity));
}

static bool diff_entities(keel_difference *difference, const keel_world *a, const keel_world *b)
{
    for (uint32_t slot = 0; slot < larger(a->index.slot_count, b->index.slot_count); slot++)
        if (diff_slot(difference, a, b, slot))
            return true;
    return false;
}

static bool diff_watches(keel_difference *difference, const keel_world *a, const keel_world *b)
{
    ARRAY_EACH(watch, a->watches)
        if (kw_watch_hash(*watch) != kw_watch_hash(kw_watch_find(b, (*watch)->name)))
            return FOUND(difference, "the watch %s remembers different things in the two", (*watch)->name);
    return false;
}

/* For worlds with the same entities and values. */
static bool diff_history(keel_difference *difference, const keel_world *a, const keel_world *b)
{
    bool same_slots = a->index.slot_count == b->index.slot_count &&
                      !memcmp(&a->index.free, &b->index.free, sizeof(free_list));
    for (uint32_t slot = 0; slot < smaller(a->index.slot_count, b->index.slot_count); slot++) {
        record first = record_of(a, slot);
        record second = record_of(b, slot);
        keel_entity entity = handle_of(a, slot);
        if (first.location & VACANT) {
            same_slots &= first.generation == second.generation && first.location == second.location;
            continue;
        }
        uint32_t rows[] = {place_of(a, entity).chunk->first_row + place_of(a, entity).row,
                           place_of(b, entity).chunk->first_row + place_of(b, entity).row};
        if (rows[0] != rows[1])
            return FOUND_IN(difference, entity, NULL,
                            "it is in row %u of its table in the first and row %u in the second", rows[0],
                            rows[1]);
    }
    if (!same_slots)
        return FOUND(difference, "the two would give different handles to new entities");
    return diff_watches(difference, a, b) || diff_watches(difference, b, a);
}

/* Steps through the records of a section that the hash covers. */
typedef struct record_cursor {
    const archive *archive;
    const stored_section *section;
    size_t next;
    keel_record record;
} record_cursor;

static bool advance(record_cursor *cursor)
{
    while (cursor->next < cursor->section->record_count) {
        cursor->record = kw_archive_record(cursor->archive, cursor->section->first_record + cursor->next++);
        if (!cursor->record.unhashed)
            return true;
    }
    return false;
}

static bool diff_record(keel_difference *difference, const keel_record *a, const keel_record *b)
{
    const keel_type *type = a->type;
    if (strcmp(a->label, b->label) != 0 || type_key(type) != type_key(b->type))
        return FOUND(difference, "the first has the record \"%s\" of %s where the second has \"%s\" of %s",
                     a->label, type->name, b->label, b->type->name);

    for (size_t index = 0; type->size && index < smaller(a->count, b->count); index++) {
        const char *first = (const char *)a->values + index * type->size;
        const char *second = (const char *)b->values + index * type->size;
        if (!values_differ(type, first, second))
            continue;
        APPEND(difference->component, "%s", type->name);
        APPEND(difference->text, a->count > 1 ? "in \"%s\"[%zu], " : "in \"%s\", ", a->label, index);
        return explain_value(difference, type, first, second);
    }
    if (a->count == b->count)
        return false;
    APPEND(difference->component, "%s", type->name);
    return FOUND(difference, "\"%s\" has %zu values in the first and %zu in the second", a->label, a->count,
                 b->count);
}

static bool diff_section(keel_difference *difference, record_cursor *a, record_cursor *b)
{
    for (;;) {
        bool first = advance(a);
        bool second = advance(b);
        if (first != second)
            return FOUND(difference, "only the %s has the record \"%s\"", first ? "first" : "second",
                         first ? a->record.label : b->record.label);
        if (!first || diff_record(difference, &a->record, &b->record))
            return first;
    }
}

static bool diff_sections(keel_difference *difference, const archive *a, const archive *b)
{
    for (size_t index = 0; index < a->sections.count + b->sections.count; index++) {
        const archive *own = index < a->sections.count ? a : b;
        size_t position = own == a ? index : index - a->sections.count;
        const stored_section *section = &own->sections.items[position];
        const char *name = archive_text(own, section->name);
        const stored_section *other = kw_archive_find(own == a ? b : a, name, position);

        APPEND(difference->section, "%s", name);
        APPEND(difference->text, "%s: ", name);
        if (!other)
            return FOUND(difference, "only the %s has it", own == a ? "first" : "second");
        if (own == a && diff_section(difference, &(record_cursor){a, section, 0, {0}},
                                     &(record_cursor){b, other, 0, {0}}))
            return true;
        difference->section[0] = difference->text[0] = '\0';
    }
    return false;
}

static uint64_t hash_of(const keel_world *world, const archive *sections)
{
    return sections ? kw_sections_hash(sections, keel_world_hash(world)) : keel_world_hash(world);
}

static bool diff(const keel_world *a, const keel_world *b, const archive *first, const archive *second,
                 keel_difference *difference)
{
    keel_difference unwanted;
    difference = difference ? difference : &unwanted;
    *difference = (keel_difference){0};
    if (!a || !b)
        return a != b && FOUND(difference, "the %s is NULL or empty", a ? "second" : "first");
    /* The search stops at a type that is declared differently, which need not matter to the hash. */
    if (hash_of(a, first) == hash_of(b, second))
        return false;
    return diff_entities(difference, a, b) || (first && diff_sections(difference, first, second)) ||
           diff_history(difference, a, b);
}

bool keel_world_diff(const keel_world *a, const keel_world *b, keel_difference *difference)
{
    return diff(a, b, NULL, NULL, difference);
}

bool keel_snapshot_diff(const keel_snapshot *a, const keel_snapshot *b, keel_difference *difference)
{
    return diff(keel_snapshot_world(a), keel_snapshot_world(b), a ? a->sections : NULL,
                b ? b->sections : NULL, difference);
}
