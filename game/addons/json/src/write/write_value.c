/* Reflected values as JSON, with nothing rounded. */
#include "output.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    NUMBER_CAPACITY = 48
};

/* The locale's decimal point may be anything, of any length. */
static void use_full_stop(char *text)
{
    char *point = text + strspn(text, "-0123456789");
    if (!*point || *point == 'e')
        return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

/* With the fewest digits that read back as the same number, which for a float is by way of a double. What
 * JSON has no number for is a string. */
static void write_real(output *out, const void *bytes, bool single)
{
    real value = {.u64 = 0};
    memcpy(&value, bytes, single ? sizeof(float) : sizeof(double));
    double number = single ? value.f32 : value.f64;
    char text[NUMBER_CAPACITY];
    if (!isfinite(number)) {
        snprintf(text, sizeof text, "nan:%" PRIx64, single ? value.u32 : value.u64);
        kj_string(out, isnan(number) ? text : number > 0 ? "inf" : "-inf");
        return;
    }
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        double read = strtod(text, NULL);
        if (single ? (float)read == value.f32 : read == number)
            break;
    }
    use_full_stop(text);
    /* Other readers would take "-0" for an integer, and lose its sign. */
    kj_raw(out, same_text(text, "-0") ? "-0.0" : text);
}

static void write_enum(output *out, const keel_type *type, int64_t value)
{
    const keel_enumerator *known = enumerator_of(type, value);
    if (known && is_utf8(known->name))
        kj_string(out, known->name);
    else
        kj_signed(out, value);
}

void kj_handle(output *out, keel_entity entity)
{
    char text[NUMBER_CAPACITY];
    snprintf(text, sizeof text, "\"" KEEL_ENTITY_FORMAT "\"", KEEL_ENTITY_PARTS(entity));
    kj_raw(out, entity ? text : "null");
}

/* Only what the simulation itself holds has a key here, since the text must follow from the state alone. */
static void write_asset(output *out, keel_asset asset)
{
    if (!asset) {
        kj_raw(out, "null");
    } else if (!out->assets || !keel_asset_references(out->assets, asset)) {
        kj_unsigned(out, asset);
    } else {
        kj_open(out, '{', LAYOUT_INLINE);
        kj_key(out, "type");
        kj_string(out, keel_asset_type_name(out->assets, asset));
        kj_key(out, "key");
        kj_string(out, keel_asset_key(out->assets, asset));
        kj_close(out, '}');
    }
}

static void write_scalar(output *out, const keel_type *type, const void *bytes)
{
    const keel_kind kind = type->kind;
    if (kind == KEEL_KIND_ENTITY)
        (out->write_entity ? out->write_entity : kj_handle)(out, (keel_entity)load_integer(kind, bytes));
    else if (out->silent || kind == KEEL_KIND_POINTER)
        kj_raw(out, "null");
    else if (is_asset(type))
        write_asset(out, (keel_asset)load_integer(kind, bytes));
    else if (kind == KEEL_KIND_UINT64)
        kj_unsigned(out, (uint64_t)load_integer(kind, bytes));
    else if (is_integer(kind))
        kj_signed(out, load_integer(kind, bytes));
    else if (kind == KEEL_KIND_BOOL)
        kj_bool(out, load_integer(kind, bytes));
    else if (kind == KEEL_KIND_ENUM)
        write_enum(out, type, load_integer(kind, bytes));
    else
        write_real(out, bytes, kind == KEEL_KIND_FLOAT);
}

static void write_scalars(output *out, const keel_type *type, const unsigned char *value)
{
    size_t width = width_of(type);
    size_t size = type->size / width;
    if (width > 1)
        kj_open(out, '[', LAYOUT_INLINE);
    for (size_t index = 0; index < width; index++)
        write_scalar(out, type, value + index * size);
    if (width > 1)
        kj_close(out, ']');
}

static void write_run(output *out, const keel_type *type, const void *bytes, size_t size)
{
    if (type->kind == KEEL_KIND_TEXT)
        kj_text(out, bytes, size);
    else
        kj_hex(out, bytes, size);
}

static void write_element(output *out, const keel_type *type, const void *value, layout layout);

static void write_array(output *out, const keel_type *type, const unsigned char *items, size_t count,
                        layout layout)
{
    kj_open(out, '[', type->kind == KEEL_KIND_STRUCT ? layout : LAYOUT_INLINE);
    for (size_t index = 0; index < count && !out->failed; index++)
        write_element(out, type, items + index * type->size, layout);
    kj_close(out, ']');
}

static void write_struct(output *out, const keel_type *type, const unsigned char *value, layout layout)
{
    kj_open(out, '{', layout);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        if (!is_written(field))
            continue;
        kj_key(out, field->name);
        if (is_run(field->type))
            write_run(out, field->type, value + field->offset, keel_field_size(field));
        else if (field->count > 1)
            write_array(out, field->type, value + field->offset, field->count, layout);
        else
            write_element(out, field->type, value + field->offset, layout);
    }
    kj_close(out, '}');
}

static void write_element(output *out, const keel_type *type, const void *value, layout layout)
{
    if (type->kind == KEEL_KIND_STRUCT) {
        write_struct(out, type, value, layout);
    } else if (type->kind == KEEL_KIND_LIST) {
        keel_list list;
        memcpy(&list, value, sizeof list);
        if (is_byte_list(type))
            kj_hex(out, list.items, list.count);
        else
            write_array(out, type->element, list.items, list.count, layout);
    } else if (type->kind == KEEL_KIND_STRING) {
        const keel_string *string = value;
        kj_string(out, string->text ? string->text : "");
    } else if (is_run(type)) {
        write_run(out, type, value, type->size);
    } else {
        write_scalars(out, type, value);
    }
}

static void write_saved(output *out, const keel_type *type, const void *value, layout layout)
{
    const keel_hooks *hooks = type->hooks;
    size_t size = hooks->save(value, NULL, 0, hooks->context);
    void *bytes = size <= KEEL_MAX_LENGTH ? keel_allocator_allocate(out->allocator, size, 1) : NULL;
    if (!bytes)
        (void)OUTPUT_FAIL(out, MEMORY, "out of memory");
    else if (hooks->save(value, bytes, size, hooks->context) != size)
        (void)OUTPUT_FAIL(out, CALLBACK, "the save hook of %s gave two sizes for one value", type->name);
    else
        write_element(out, KEEL_TYPE(saved_form), &(saved_form){{.items = bytes, .count = (uint32_t)size}},
                      layout);
    keel_allocator_release(out->allocator, bytes, size, 1);
}

void kj_value(output *out, const keel_type *type, const void *value, layout layout)
{
    if (saves_itself(type))
        write_saved(out, type, value, layout);
    else
        write_element(out, type, value, layout);
}

void kj_values(output *out, const keel_type *type, const void *values, size_t count)
{
    values = count ? values : "";
    if (is_run(type) && type->size == 1 && (type->kind == KEEL_KIND_BYTES || !memchr(values, 0, count))) {
        write_run(out, type, values, count);
        return;
    }
    kj_open(out, '[', LAYOUT_INLINE);
    for (size_t index = 0; index < count && !out->failed; index++)
        kj_value(out, type, (const unsigned char *)values + index * type->size, LAYOUT_INLINE);
    kj_close(out, ']');
}
