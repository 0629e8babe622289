/* Values and entities as text, for people. */
#include "storage/row.h"
#include "type/list.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* Writes to a file, or to a buffer as snprintf does. */
typedef struct writer {
    FILE *file;
    char *text;
    size_t capacity;
    size_t length;
} writer;

__attribute__((format(KEEL_M_PRINTF, 2, 3))) static void put(writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = writer->text && writer->length < writer->capacity ? writer->capacity - writer->length : 0;
    int length = writer->file
                     ? vfprintf(writer->file, format, arguments)
                     : vsnprintf(room ? writer->text + writer->length : NULL, room, format, arguments);
    va_end(arguments);
    writer->length += length > 0 ? (size_t)length : 0;
}

typedef union scalar {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    void *pointer;
} scalar;

/* With the fewest digits, from six up, that read back as the same number. */
static void put_real(writer *writer, double value, bool single)
{
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (single ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            break;
    }
    put(writer, "%s", text);
}

static void put_enum(writer *writer, const keel_type *type, int32_t value)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++) {
        if (type->enumerators[index].value == value) {
            put(writer, "%s", type->enumerators[index].name);
            return;
        }
    }
    put(writer, "%" PRId32, value);
}

static void put_entity(writer *writer, keel_entity entity)
{
    if (entity)
        put(writer, KEEL_ENTITY_FORMAT, KEEL_ENTITY_PARTS(entity));
    else
        put(writer, "null");
}

static void put_scalar(writer *writer, const keel_type *type, const unsigned char *bytes)
{
    scalar value = {.u64 = 0};
    size_t size = kw_element_size(type);
    memcpy(&value, bytes, size);
    if (type->kind <= KEEL_KIND_INT64)
        put(writer, "%" PRId64,
            size == 1   ? value.i8
            : size == 2 ? value.i16
            : size == 4 ? value.i32
                        : value.i64);
    else if (type->kind <= KEEL_KIND_UINT64)
        put(writer, "%" PRIu64,
            size == 1   ? value.u8
            : size == 2 ? value.u16
            : size == 4 ? value.u32
                        : value.u64);
    else if (type->kind <= KEEL_KIND_DOUBLE)
        put_real(writer, size == 4 ? value.f32 : value.f64, size == 4);
    else if (type->kind == KEEL_KIND_BOOL)
        put(writer, value.u8 ? "true" : "false");
    else if (type->kind == KEEL_KIND_ENTITY)
        put_entity(writer, value.u64);
    else if (type->kind == KEEL_KIND_ENUM)
        put_enum(writer, type, value.i32);
    else
        put(writer, "0x%" PRIxPTR, (uintptr_t)value.pointer);
}

static void put_quoted(writer *writer, const unsigned char *text, size_t size)
{
    put(writer, "\"");
    for (size_t at = 0; at < size && text[at]; at++) {
        if (text[at] == '"' || text[at] == '\\')
            put(writer, "\\%c", text[at]);
        else
            put(writer, text[at] < ' ' ? "\\x%02x" : "%c", text[at]);
    }
    put(writer, "\"");
}

static void put_field(writer *writer, const keel_field *field, const unsigned char *bytes);

/* The struct is at `bytes`, or, if that is NULL, in the columns of `part`. */
static void put_struct(writer *writer, const keel_type *type, const unsigned char *bytes, place at,
                       const part *part)
{
    const char *separator = "";
    put(writer, "{");
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        if (field->flags & KEEL_FIELD_HIDDEN)
            continue;
        put(writer, "%s%s: ", separator, field->name);
        put_field(writer, field, part ? field_at(at, part, index) : bytes + field->offset);
        separator = ", ";
    }
    put(writer, "}");
}

static void put_list(writer *writer, const keel_type *type, keel_list list)
{
    const keel_field item = item_field(type);
    put(writer, "[");
    for (size_t index = 0; index < list_count(list); index++) {
        put(writer, "%s", index ? ", " : "");
        put_field(writer, &item, (const unsigned char *)list.items + index * item.type->size);
    }
    put(writer, "]");
}

static void put_field(writer *writer, const keel_field *field, const unsigned char *bytes)
{
    const keel_type *type = field->type;
    uint32_t length = keel_field_length(field);
    if (type->kind == KEEL_KIND_TEXT) {
        put_quoted(writer, bytes, length);
        return;
    }
    if (type->kind == KEEL_KIND_BYTES) {
        for (uint32_t at = 0; at < length; at++)
            put(writer, "%s%02x%s", at ? "" : "<", bytes[at], at + 1 < length ? "" : ">");
        return;
    }

    for (uint32_t index = 0; index < length; index++, bytes += kw_element_size(type)) {
        put(writer, "%s", index ? ", " : length > 1 ? "[" : "");
        if (type->kind == KEEL_KIND_STRUCT)
            put_struct(writer, type, bytes, (place){0}, NULL);
        else if (type->kind == KEEL_KIND_LIST)
            put_list(writer, type, list_at(bytes));
        else if (type->kind == KEEL_KIND_STRING)
            put_quoted(writer, (const unsigned char *)string_at(bytes), SIZE_MAX);
        else
            put_scalar(writer, type, bytes);
    }
    put(writer, "%s", length > 1 ? "]" : "");
}

size_t keel_value_format(const keel_type *type, const void *value, char *text, size_t capacity)
{
    writer writer = {.text = text, .capacity = capacity};
    if (!type || type_is_tag(type))
        put(&writer, type ? "{}" : "(no type)");
    else
        put_field(&writer, &(keel_field){.type = type}, value);
    return writer.length;
}

static void describe_entity(writer *writer, const keel_world *world, keel_entity entity)
{
    place at;
    put_entity(writer, entity);
    if (!world || !locate(world, entity, &at)) {
        put(writer, "%s", !entity ? "" : keel_entity_reserved(world, entity) ? " (reserved)" : " (dead)");
        return;
    }

    const char *name = keel_entity_name(world, entity);
    if (name) {
        put(writer, " ");
        put_quoted(writer, (const unsigned char *)name, SIZE_MAX);
    }
    for (const part *part = at.table->parts; part < at.table->parts + at.table->part_count; part++) {
        const keel_type *type = part->component->type;
        put(writer, " %s%s", type->name, is_off(at, part) ? "(off)" : "");
        if (!type_is_tag(type))
            put_struct(writer, type, NULL, at, part);
    }
}

size_t keel_entity_format(const keel_world *world, keel_entity entity, char *text, size_t capacity)
{
    writer writer = {.text = text, .capacity = capacity};
    describe_entity(&writer, world, entity);
    return writer.length;
}

void keel_entity_print(const keel_world *world, keel_entity entity, FILE *file)
{
    writer writer = {.file = file ? file : stdout};
    describe_entity(&writer, world, entity);
    put(&writer, "\n");
}
