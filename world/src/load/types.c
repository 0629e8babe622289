/* Rebuilding the types that a file describes.
 *
 * Nested types are spelt out in place and a default value follows, so neither a type's description nor its
 * size can be larger in memory than a small multiple of what the file spends on it. */
#include "load/load.h"

enum {
    LEAST_ENUMERATOR_SIZE = 1 + U32,
    LEAST_FIELD_SIZE = 1 + U8 + U32 + 1 + U8,
};

static void take_shape(loader *loader, keel_type *type, unsigned depth);

static void take_fields(loader *loader, keel_type *type, unsigned depth)
{
    uint32_t count = kw_take_count(loader, LEAST_FIELD_SIZE);
    if (count > KEEL_MAX_FIELDS)
        kw_load_corrupt(loader, "the type %s has %u fields", type->name, (unsigned)count);
    keel_field *fields = kw_load_allocate(loader, count, sizeof *fields);
    keel_type *types = kw_load_allocate(loader, count, sizeof *types);

    for (uint32_t index = 0; index < count && !loader->failed; index++) {
        keel_field *field = &fields[index];
        field->name = kw_take_text(loader);
        field->flags = kw_take_flag(loader, SAVED_HIDDEN) ? KEEL_FIELD_HIDDEN : 0;
        field->count = (uint32_t)kw_take_number(loader, U32);
        field->type = &types[index];
        if (!field->count)
            kw_load_corrupt(loader, "the field %s.%s has a length of 0", type->name, field->name);
        take_shape(loader, &types[index], depth + 1);
    }
    if (!loader->failed)
        keel_type_lay_out(type, fields, count);
}

static void take_enumerators(loader *loader, keel_type *type)
{
    uint32_t count = kw_take_count(loader, LEAST_ENUMERATOR_SIZE);
    keel_enumerator *enumerators = kw_load_allocate(loader, count, sizeof *enumerators);
    for (uint32_t index = 0; index < count && !loader->failed; index++) {
        enumerators[index].name = kw_take_text(loader);
        enumerators[index].value = (int32_t)kw_take_number(loader, U32);
    }
    type->enumerators = enumerators;
    type->enumerator_count = count;
}

static void take_scalars(loader *loader, keel_type *type)
{
    uint64_t size = kw_take_number(loader, U32) * kw_element_size(type);
    if (size > KEEL_MAX_TYPE_SIZE)
        kw_load_corrupt(loader, "the type %s is larger than any can be", type->name);
    type->size = (uint32_t)size;
    type->alignment = kw_element_size(type);
    if (type->kind == KEEL_KIND_ENUM)
        take_enumerators(loader, type);
}

static void take_list(loader *loader, keel_type *type, unsigned depth)
{
    type->size = kw_element_size(type);
    type->alignment = _Alignof(keel_list);
    keel_type *element = type->kind == KEEL_KIND_LIST ? kw_load_allocate(loader, 1, sizeof *element) : NULL;
    if (element)
        take_shape(loader, element, depth + 1);
    type->element = element;
}

static void take_shape(loader *loader, keel_type *type, unsigned depth)
{
    type->name = kw_take_text(loader);
    unsigned kind = (unsigned)kw_take_number(loader, U8);
    if (depth > KEEL_MAX_NESTING) {
        kw_load_corrupt(loader, "types are nested more than %d deep", KEEL_MAX_NESTING);
    } else if (kind == SAVED_KIND_BLOB) {
        *type = kw_blob_type(type->name);
    } else if (kind == KEEL_KIND_STRUCT) {
        take_fields(loader, type, depth);
    } else if (kind <= KEEL_KIND_BYTES) {
        type->kind = (keel_kind)kind;
        take_scalars(loader, type);
    } else if (kind == KEEL_KIND_STRING || kind == KEEL_KIND_LIST) {
        type->kind = (keel_kind)kind;
        take_list(loader, type, depth);
    } else {
        TOO_NEW(loader, "the type %s, of the unknown kind %u", type->name, kind);
    }
}

static void report_malformed(const keel_error *error, void *loader)
{
    kw_load_corrupt(loader, "%s", error->message);
}

static void take_default(loader *loader, keel_type *type)
{
    value_run run = kw_take_values(loader, type, 1);
    void *value = kw_load_allocate(loader, 1, type->size);
    if (value)
        kw_run_unpack(&run, 0, value);
    type->default_value = value;
    if (!loader->failed)
        keel_type_check(type, &(keel_error_handler){report_malformed, loader});
}

void kw_load_type(loader *loader)
{
    saved_type *saved = kw_load_allocate(loader, 1, sizeof *saved);
    if (!saved)
        return;
    keel_type *type = &saved->type;
    bool toggleable = kw_take_flag(loader, SAVED_TOGGLEABLE);
    take_shape(loader, type, 0);
    type->flags = toggleable ? KEEL_TYPE_TOGGLEABLE : 0;
    saved->name = type->name;
    if (loader->failed || !keel_type_check(type, &(keel_error_handler){report_malformed, loader}))
        return;

    type->key = kw_load_allocate(loader, 1, sizeof *type->key);
    if (!type_is_blob(type))
        take_default(loader, type);
    if (array_reserve(loader->allocator, &loader->types, 1))
        array_append(&loader->types, saved);
    else
        kw_load_fail(loader, KEEL_ERROR_MEMORY, "out of memory");
}
