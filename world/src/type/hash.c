/* Hashing values through their reflection, to the same result on every platform. */
#include "type/list.h"

#define CANONICAL_DOUBLE_NAN 0x7ff8000000000000u
#define DOUBLE_INFINITY 0x7ff0000000000000u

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
    if (!type || type_is_tag(type))
        return hash;
    if (!type->hooks || !type->hooks->hash)
        return kw_hash_field(hash, &(keel_field){.type = type}, values, type->size, count);
    for (size_t index = 0; index < count; index++)
        hash = mix(hash, type->hooks->hash((const char *)values + index * type->size, type->hooks->context));
    return hash;
}
