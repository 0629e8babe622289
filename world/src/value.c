/* Copying, destroying, remapping and hashing values through their reflection. */
#include "list.h"

#define CANONICAL_DOUBLE_NAN 0x7ff8000000000000u
#define DOUBLE_INFINITY 0x7ff0000000000000u

static bool copy_zero(const keel_type *type, void *to)
{
    value_room room;
    return type->hooks->copy(to, memset(room_for(&room, type), 0, type->size), type->hooks->context);
}

bool keel_value_copy(const keel_type *type, void *to, const void *from, const keel_heap *heap)
{
    if (type_is_tag(type))
        return true;
    from = from ? from : type->default_value;
    if (from)
        memmove(to, from, type->size);
    else
        memset(to, 0, type->size);
    if (type->hooks)
        return from ? type->hooks->copy(to, from, type->hooks->context) : copy_zero(type, to);
    return !type_has_lists(type) || kw_lists_own(type, to, 1, heap);
}

bool keel_value_store(const keel_type *type, void *to, const void *from, const keel_heap *heap)
{
    if (!type->hooks || !from)
        return keel_value_copy(type, to, from, heap);
    memcpy(to, from, type->size);
    return true;
}

bool keel_value_report_uncopied(const keel_type *type, const keel_error_handler *on_error)
{
    if (type->hooks)
        return keel_error_report(on_error, KEEL_ERROR_CALLBACK, "the copy hook of %s failed", type->name);
    return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory copying the lists and strings of %s",
                             type->name);
}

void keel_value_lend(const keel_type *type, void *value)
{
    if (type_has_lists(type))
        kw_lists_lend(type, value, 1);
}

void keel_value_destroy(const keel_type *type, void *value)
{
    if (type->hooks)
        type->hooks->destroy(value, type->hooks->context);
    else if (type_has_lists(type))
        kw_lists_release(type, value, 1);
}

void kw_remap_field(const keel_field *field, void *first, keel_entity (*map)(keel_entity, void *),
                    void *context)
{
    const keel_type *type = field->type;
    if (!kw_type_holds(type, KEEL_KIND_ENTITY))
        return;

    unsigned char *element = first;
    for (uint32_t left = keel_field_length(field); left > 0; left--, element += kw_element_size(type)) {
        for (uint32_t index = 0; index < type->field_count; index++)
            kw_remap_field(&type->fields[index], element + type->fields[index].offset, map, context);
        if (type->kind == KEEL_KIND_LIST) {
            keel_list list = list_at(element);
            for (size_t index = 0; index < list_count(list); index++)
                keel_value_remap(type->element, (char *)list.items + index * type->element->size, map,
                                 context);
        } else if (type->kind == KEEL_KIND_ENTITY) {
            keel_entity entity = 0;
            memcpy(&entity, element, sizeof entity);
            entity = entity ? map(entity, context) : KEEL_NULL_ENTITY;
            memcpy(element, &entity, sizeof entity);
        }
    }
}

void keel_value_remap(const keel_type *type, void *value, keel_entity (*map)(keel_entity, void *),
                      void *context)
{
    if (!type_is_tag(type))
        kw_remap_field(&(keel_field){.type = type}, value, map, context);
}

INLINE uint64_t hash_bytes(uint64_t hash, const unsigned char *bytes, size_t size, bool wide)
{
    hash = mix(hash, size);
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t at = start; at < smaller(start + 8, size); at++)
            word |= (uint64_t)bytes[at] << (8 * (at - start));
        hash = wide ? mix_wide(hash, word) : mix(hash, word);
    }
    return hash;
}

uint64_t keel_hash_number(uint64_t hash, uint64_t number)
{
    /* One step alone sees only the two XORed together. */
    return mix(mix(hash, 0), number);
}

uint64_t keel_hash_text(uint64_t hash, const char *text)
{
    /* The last step spreads the final bytes over the high half, which keys rely on. */
    return mix(hash_bytes(hash, (const unsigned char *)text, text ? strlen(text) : 0, false), 0);
}

static inline uint64_t scalar_bits(keel_kind kind, size_t size, const unsigned char *scalar)
{
    if (size == 4) {
        uint32_t bits = 0;
        memcpy(&bits, scalar, sizeof bits);
        return kind == KEEL_KIND_FLOAT && (bits & INT32_MAX) > FLOAT_INFINITY ? CANONICAL_FLOAT_NAN : bits;
    }
    if (size == 8) {
        uint64_t bits = 0;
        memcpy(&bits, scalar, sizeof bits);
        return kind == KEEL_KIND_DOUBLE && (bits & INT64_MAX) > DOUBLE_INFINITY ? CANONICAL_DOUBLE_NAN : bits;
    }
    if (size == 2) {
        uint16_t bits = 0;
        memcpy(&bits, scalar, sizeof bits);
        return bits;
    }
    return *scalar;
}

static uint64_t hash_byte_fields(uint64_t hash, const keel_field *field, const unsigned char *bytes,
                                 size_t stride, size_t count)
{
    size_t size = keel_field_size(field);
    for (size_t index = 0; index < count; index++, bytes += stride) {
        const unsigned char *end = field->type->kind == KEEL_KIND_TEXT ? memchr(bytes, 0, size) : NULL;
        hash = hash_bytes(hash, bytes, end ? (size_t)(end - bytes) : size, true);
    }
    return hash;
}

static uint64_t hash_list_fields(uint64_t hash, const keel_field *field, const unsigned char *first,
                                 size_t stride, size_t count)
{
    const keel_type *type = field->type;
    for (size_t index = 0; index < count; index++) {
        for (uint32_t repeat = 0; repeat < field_repeats(field); repeat++) {
            const unsigned char *cell = first + index * stride + (size_t)repeat * type->size;
            if (type->kind == KEEL_KIND_STRING) {
                hash =
                    hash_bytes(hash, (const unsigned char *)string_at(cell), strlen(string_at(cell)), true);
            } else {
                keel_list list = list_at(cell);
                hash = keel_hash_values(mix(hash, list_count(list)), type->element, list.items,
                                        list_count(list));
            }
        }
    }
    return hash;
}

uint64_t kw_hash_field(uint64_t hash, const keel_field *field, const void *first, size_t stride, size_t count)
{
    const keel_type *type = field->type;
    if (field_is_transient(field))
        return hash;
    if (type->kind == KEEL_KIND_TEXT || type->kind == KEEL_KIND_BYTES)
        return hash_byte_fields(hash, field, first, stride, count);
    if (type->kind >= KEEL_KIND_STRING)
        return hash_list_fields(hash, field, first, stride, count);

    size_t size = kw_element_size(type);
    size_t field_size = keel_field_size(field);
    for (size_t index = 0; index < count; index++) {
        const unsigned char *value = (const unsigned char *)first + index * stride;
        for (const unsigned char *element = value; element < value + field_size; element += size) {
            if (type->kind != KEEL_KIND_STRUCT)
                hash = (size > WORD ? mix_wide : mix)(hash, scalar_bits(type->kind, size, element));
            for (uint32_t member = 0; member < type->field_count; member++)
                hash =
                    kw_hash_field(hash, &type->fields[member], element + type->fields[member].offset, 0, 1);
        }
    }
    return hash;
}

uint64_t keel_hash_values(uint64_t hash, const keel_type *type, const void *values, size_t count)
{
    if (type_is_tag(type))
        return hash;
    if (!type->hooks || !type->hooks->hash)
        return kw_hash_field(hash, &(keel_field){.type = type}, values, type->size, count);
    for (size_t index = 0; index < count; index++)
        hash = mix(hash, type->hooks->hash((const char *)values + index * type->size, type->hooks->context));
    return hash;
}
