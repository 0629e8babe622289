/* What follows from a type descriptor: its sizes, its layout and its key. */
#include "type/type.h"

enum {
    PORTABLE_POINTER_SIZE = 8,
    PORTABLE_LIST_SIZE = 24
};

static const uint8_t scalar_sizes[] = {
    [KEEL_KIND_INT8] = 1,
    [KEEL_KIND_INT16] = 2,
    [KEEL_KIND_INT32] = 4,
    [KEEL_KIND_INT64] = 8,
    [KEEL_KIND_UINT8] = 1,
    [KEEL_KIND_UINT16] = 2,
    [KEEL_KIND_UINT32] = 4,
    [KEEL_KIND_UINT64] = 8,
    [KEEL_KIND_FLOAT] = 4,
    [KEEL_KIND_DOUBLE] = 8,
    [KEEL_KIND_BOOL] = 1,
    [KEEL_KIND_ENTITY] = 8,
    [KEEL_KIND_ENUM] = 4,
    [KEEL_KIND_TEXT] = 1,
    [KEEL_KIND_BYTES] = 1,
    [KEEL_KIND_POINTER] = sizeof(void *),
    [KEEL_KIND_STRING] = sizeof(keel_string),
    [KEEL_KIND_LIST] = sizeof(keel_list),
};

uint32_t kw_element_size(const keel_type *type)
{
    return type->kind == KEEL_KIND_STRUCT ? type->size : scalar_sizes[type->kind];
}

uint32_t keel_field_size(const keel_field *field)
{
    return field ? field->type->size * field_repeats(field) : 0;
}

uint32_t keel_field_length(const keel_field *field)
{
    return field ? keel_field_size(field) / kw_element_size(field->type) : 0;
}

const keel_field *keel_type_find_field(const keel_type *type, const char *name)
{
    for (uint32_t index = 0; type && name && index < type->field_count; index++)
        if (strcmp(type->fields[index].name, name) == 0)
            return &type->fields[index];
    return NULL;
}

const keel_type *keel_type_builtin(const char *name)
{
    static const keel_type *const builtins[] = {
        KEEL_TYPE(int8_t),  KEEL_TYPE(int16_t),   KEEL_TYPE(int32_t),      KEEL_TYPE(int64_t),
        KEEL_TYPE(uint8_t), KEEL_TYPE(uint16_t),  KEEL_TYPE(uint32_t),     KEEL_TYPE(uint64_t),
        KEEL_TYPE(float),   KEEL_TYPE(double),    KEEL_TYPE(bool),         KEEL_TYPE(keel_entity),
        KEEL_TYPE(char),    KEEL_TYPE(keel_byte), KEEL_TYPE(keel_pointer), KEEL_TYPE(keel_string),
    };
    for (size_t index = 0; name && index < sizeof builtins / sizeof builtins[0]; index++)
        if (strcmp(builtins[index]->name, name) == 0)
            return builtins[index];
    return NULL;
}

void keel_type_lay_out(keel_type *type, keel_field *fields, uint32_t field_count)
{
    if (!type)
        return;
    /* A bad field counts as a byte and a huge size is capped, for keel_type_check to explain. */
    uint64_t size = 0;
    uint32_t alignment = 1;
    for (uint32_t index = 0; fields && index < field_count; index++) {
        const keel_type *member = fields[index].type;
        member = member && member->alignment ? member : KEEL_TYPE(keel_byte);
        fields[index].offset = (uint32_t)align_up((size_t)size, member->alignment);
        size = fields[index].offset + (uint64_t)member->size * field_repeats(&fields[index]);
        size = size > KEEL_MAX_TYPE_SIZE ? (uint64_t)2 * KEEL_MAX_TYPE_SIZE : size;
        alignment = (uint32_t)larger(alignment, member->alignment);
    }
    type->fields = fields;
    type->field_count = field_count;
    type->alignment = alignment;
    type->size = (uint32_t)align_up((size_t)size, alignment);
}

bool kw_type_holds(const keel_type *type, keel_kind kind)
{
    for (uint32_t index = 0; index < type->field_count; index++)
        if (kw_type_holds(type->fields[index].type, kind))
            return true;
    return type->kind == kind || (type->element && kw_type_holds(type->element, kind));
}

bool kw_shape_has_lists(const keel_type *type)
{
    for (uint32_t index = 0; index < type->field_count; index++)
        if (kw_shape_has_lists(type->fields[index].type))
            return true;
    return type->kind >= KEEL_KIND_STRING;
}

bool keel_type_has_lists(const keel_type *type)
{
    return type_has_lists(type);
}

uint32_t kw_portable_size(const keel_type *type)
{
    if (type->kind == KEEL_KIND_POINTER)
        return type->size / (uint32_t)sizeof(void *) * PORTABLE_POINTER_SIZE;
    if (type->kind != KEEL_KIND_STRUCT)
        return type->kind >= KEEL_KIND_STRING ? PORTABLE_LIST_SIZE : type->size;

    uint32_t size = 0;
    for (const keel_field *field = type->fields; field && field < type->fields + type->field_count; field++) {
        /* A transient opaque type is usually a platform's own, so its size says nothing. */
        bool foreign =
            field->type->kind == KEEL_KIND_BYTES && field->type->size > 1 && field_is_transient(field);
        size += field_repeats(field) * (foreign ? PORTABLE_POINTER_SIZE : kw_portable_size(field->type));
    }
    return size;
}

/* Names of nested types are left out: a field is its name and its contents. */
static uint64_t hash_shape(uint64_t hash, const keel_type *type)
{
    hash = mix(mix(mix(hash, type->kind), type->size), type->field_count);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        hash = mix(mix(keel_hash_text(hash, field->name), field->offset), field->flags);
        hash = mix(mix(hash, keel_field_size(field)), field->type->kind);
        if (field->type->kind == KEEL_KIND_STRUCT || field->type->kind == KEEL_KIND_ENUM ||
            field->type->element)
            hash = hash_shape(hash, field->type);
    }
    if (type->element)
        hash = mix(hash_shape(hash, type->element), type->element->alignment);
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        hash = mix(keel_hash_text(hash, type->enumerators[index].name),
                   (uint32_t)type->enumerators[index].value);
    return hash;
}

uint64_t keel_type_key(const keel_type *type)
{
    uint64_t key = type && type->key ? __atomic_load_n(type->key, __ATOMIC_RELAXED) : 0;
    if (key || !type || !keel_type_check(type, &(keel_error_handler){kw_ignore_error, NULL}))
        return key;

    uint64_t name = keel_hash_text(0, type->name);
    uint64_t hooks = type->hooks ? 1 + !!type->hooks->hash : 0;
    uint64_t shape = mix(mix(mix(hash_shape(name, type), type->alignment), type->flags), hooks);
    key = (name & ~(uint64_t)UINT32_MAX) | (shape & (KEY_HAS_LISTS - 1));
    key |= kw_shape_has_lists(type) ? KEY_HAS_LISTS : 0;
    key += !key;
    if (type->key)
        __atomic_store_n(type->key, key, __ATOMIC_RELAXED);
    return key;
}
