/* Reflected values as JSON, with nothing rounded. The command never sets a locale, so a point stays a
 * point. */
#include "command.h"
#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_CAPACITY = 40
};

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
} scalar;

/* With the fewest digits that read back as the same number. What JSON has no number for is a string. */
static void write_real(json *out, scalar value, bool single)
{
    double number = single ? value.f32 : value.f64;
    char text[NUMBER_CAPACITY];
    if (!isfinite(number)) {
        snprintf(text, sizeof text, "nan:%" PRIx64, single ? value.u32 : value.u64);
        json_string(out, isnan(number) ? text : number > 0 ? "inf" : "-inf");
        return;
    }
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (single ? strtof(text, NULL) == value.f32 : strtod(text, NULL) == number)
            break;
    }
    /* Readers would take "-0" for an integer, and lose its sign. */
    json_raw(out, strcmp(text, "-0") == 0 ? "-0.0" : text);
}

static void write_enum(json *out, const keel_type *type, int32_t value)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++) {
        if (type->enumerators[index].value == value) {
            json_string(out, type->enumerators[index].name);
            return;
        }
    }
    json_signed(out, value);
}

void json_entity(json *out, keel_entity entity)
{
    char text[NUMBER_CAPACITY];
    snprintf(text, sizeof text, "\"" KEEL_ENTITY_FORMAT "\"", KEEL_ENTITY_PARTS(entity));
    json_raw(out, entity ? text : "null");
}

static void write_scalar(json *out, const keel_type *type, const void *bytes, size_t size)
{
    scalar value = {.u64 = 0};
    memcpy(&value, bytes, size);
    if (type->kind <= KEEL_KIND_INT64)
        json_signed(out, size == 1 ? value.i8 : size == 2 ? value.i16 : size == 4 ? value.i32 : value.i64);
    else if (type->kind <= KEEL_KIND_UINT64)
        json_unsigned(out, size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64);
    else if (type->kind <= KEEL_KIND_DOUBLE)
        write_real(out, value, type->kind == KEEL_KIND_FLOAT);
    else if (type->kind == KEEL_KIND_BOOL)
        json_bool(out, value.u8);
    else if (type->kind == KEEL_KIND_ENTITY)
        json_entity(out, value.u64);
    else if (type->kind == KEEL_KIND_ENUM)
        write_enum(out, type, value.i32);
    else
        json_raw(out, "null");
}

static void write_element(json *out, const keel_type *type, const unsigned char *value);

static bool is_string(const keel_type *type)
{
    return type->kind == KEEL_KIND_TEXT || type->kind == KEEL_KIND_BYTES;
}

static void write_string(json *out, const keel_type *type, const void *bytes, size_t size)
{
    if (type->kind == KEEL_KIND_TEXT)
        json_text(out, bytes, size);
    else
        json_hex(out, bytes, size);
}

static void write_field(json *out, const keel_field *field, const unsigned char *bytes)
{
    const keel_type *type = field->type;
    if (is_string(type)) {
        write_string(out, type, bytes, keel_field_size(field));
    } else if (field->count <= 1) {
        write_element(out, type, bytes);
    } else {
        json_open(out, '[', JSON_INLINE);
        for (size_t index = 0; index < field->count; index++)
            write_element(out, type, bytes + index * type->size);
        json_close(out, ']');
    }
}

static void write_element(json *out, const keel_type *type, const unsigned char *value)
{
    if (type->kind == KEEL_KIND_STRUCT) {
        json_open(out, '{', JSON_INLINE);
        for (uint32_t index = 0; index < type->field_count; index++) {
            json_key(out, type->fields[index].name);
            write_field(out, &type->fields[index], value + type->fields[index].offset);
        }
        json_close(out, '}');
        return;
    }

    size_t width = keel_field_length(&(keel_field){.type = type});
    size_t size = type->size / width;
    if (width > 1)
        json_open(out, '[', JSON_INLINE);
    for (size_t index = 0; index < width; index++)
        write_scalar(out, type, value + index * size, size);
    if (width > 1)
        json_close(out, ']');
}

static bool write_blob(json *out, const keel_hooks *hooks, const void *value)
{
    size_t size = hooks->save(value, NULL, 0, hooks->context);
    void *bytes = malloc(size + 1);
    if (!bytes) {
        complain("out of memory");
        return false;
    }
    json_hex(out, bytes, hooks->save(value, bytes, size, hooks->context));
    free(bytes);
    return true;
}

bool json_value(json *out, const keel_type *type, const void *value)
{
    if (type->hooks && type->hooks->save)
        return write_blob(out, type->hooks, value);
    write_field(out, &(keel_field){.type = type}, value);
    return true;
}

bool json_values(json *out, const keel_type *type, const void *values, size_t count)
{
    if (is_string(type) && type->size == 1 && (type->kind == KEEL_KIND_BYTES || !memchr(values, 0, count))) {
        write_string(out, type, values, count);
        return true;
    }
    json_open(out, '[', JSON_INLINE);
    bool ok = true;
    for (size_t index = 0; ok && index < count; index++)
        ok = json_value(out, type, (const unsigned char *)values + index * type->size);
    json_close(out, ']');
    return ok;
}
