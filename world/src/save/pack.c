/* Values as a file holds them: little-endian, with no padding and nothing transient. */
#include "save/format.h"

bool kw_saves_lists(const keel_type *type)
{
    for (uint32_t index = 0; index < type->field_count; index++)
        if (!field_is_transient(&type->fields[index]) && kw_saves_lists(type->fields[index].type))
            return true;
    return type->kind >= KEEL_KIND_STRING;
}

size_t kw_packed_size(const keel_type *type)
{
    if (type->kind >= KEEL_KIND_STRING)
        return type->kind == KEEL_KIND_LIST ? U32 : 1;
    if (type->kind != KEEL_KIND_STRUCT)
        return type->kind == KEEL_KIND_POINTER ? 0 : type->size;
    size_t size = 0;
    for (uint32_t index = 0; index < type->field_count; index++)
        size += kw_packed_field_size(&type->fields[index]);
    return size;
}

size_t kw_packed_field_size(const keel_field *field)
{
    return field_is_transient(field) ? 0 : field_repeats(field) * kw_packed_size(field->type);
}

/* What follows the end of a text is no part of it, and must not make equal states differ. */
static void pack_scalars(unsigned char *packed, const keel_type *type, const unsigned char *scalars,
                         size_t size)
{
    if (type->kind == KEEL_KIND_TEXT) {
        strncpy((char *)packed, (const char *)scalars, size);
    } else if (type->kind == KEEL_KIND_BOOL) {
        for (size_t at = 0; at < size; at++)
            packed[at] = scalars[at] != 0;
    } else {
        copy_little_endian(packed, scalars, size, kw_element_size(type));
    }
}

unsigned char *kw_pack(unsigned char *packed, const keel_field *field, const void *first, size_t stride,
                       size_t count)
{
    const keel_type *type = field->type;
    size_t size = keel_field_size(field);
    if (field_is_transient(field) || !count)
        return packed;
    if (stride == size && type->kind != KEEL_KIND_STRUCT && type->kind != KEEL_KIND_TEXT) {
        pack_scalars(packed, type, first, size * count);
        return packed + size * count;
    }

    for (size_t index = 0; index < count; index++) {
        const unsigned char *value = (const unsigned char *)first + index * stride;
        if (type->kind != KEEL_KIND_STRUCT) {
            pack_scalars(packed, type, value, size);
            packed += size;
            continue;
        }
        for (const unsigned char *element = value; element < value + size; element += type->size)
            for (const keel_field *member = type->fields; member < type->fields + type->field_count; member++)
                packed = kw_pack(packed, member, element + member->offset, 0, 1);
    }
    return packed;
}

const unsigned char *kw_unpack(const unsigned char *packed, const keel_field *field, void *first,
                               size_t stride, size_t count)
{
    const keel_type *type = field->type;
    size_t size = keel_field_size(field);
    if (field_is_transient(field) || !count)
        return packed;
    if (stride == size && type->kind != KEEL_KIND_STRUCT) {
        copy_little_endian(first, packed, size * count, kw_element_size(type));
        return packed + size * count;
    }

    for (size_t index = 0; index < count; index++) {
        unsigned char *value = (unsigned char *)first + index * stride;
        if (type->kind != KEEL_KIND_STRUCT) {
            copy_little_endian(value, packed, size, kw_element_size(type));
            packed += size;
            continue;
        }
        for (unsigned char *element = value; element < value + size; element += type->size)
            for (const keel_field *member = type->fields; member < type->fields + type->field_count; member++)
                packed = kw_unpack(packed, member, element + member->offset, 0, 1);
    }
    return packed;
}

bool kw_packed_is_valid(const unsigned char *packed, const keel_field *field, size_t count)
{
    const keel_type *type = field->type;
    if (!kw_type_holds(type, KEEL_KIND_BOOL))
        return true;

    for (size_t left = count * keel_field_length(field); left > 0; left--) {
        if (type->kind == KEEL_KIND_BOOL && *packed++ > 1)
            return false;
        for (uint32_t index = 0; index < type->field_count; index++) {
            if (!kw_packed_is_valid(packed, &type->fields[index], 1))
                return false;
            packed += kw_packed_field_size(&type->fields[index]);
        }
    }
    return true;
}

static bool same_enumerators(const keel_type *a, const keel_type *b)
{
    if (a->enumerator_count != b->enumerator_count)
        return false;
    for (uint32_t index = 0; index < a->enumerator_count; index++)
        if (a->enumerators[index].value != b->enumerators[index].value ||
            strcmp(a->enumerators[index].name, b->enumerators[index].name) != 0)
            return false;
    return true;
}

static const keel_field *next_saved_field(const keel_type *type, uint32_t *index)
{
    while (*index < type->field_count)
        if (kw_packed_field_size(&type->fields[(*index)++]))
            return &type->fields[*index - 1];
    return NULL;
}

static bool same_contents(const keel_field *a, const keel_field *b)
{
    size_t size = kw_packed_field_size(a);
    if (size != kw_packed_field_size(b))
        return false;
    if (!size)
        return true;
    if (a->type->kind != b->type->kind || !same_enumerators(a->type, b->type))
        return false;
    if (a->type->kind == KEEL_KIND_LIST)
        return kw_same_saved_shape(a->type->element, b->type->element);

    for (uint32_t in_a = 0, in_b = 0;;) {
        const keel_field *first = next_saved_field(a->type, &in_a);
        const keel_field *second = next_saved_field(b->type, &in_b);
        if (!first || !second)
            return first == second;
        if (strcmp(first->name, second->name) != 0 || !same_contents(first, second))
            return false;
    }
}

bool kw_same_saved_shape(const keel_type *a, const keel_type *b)
{
    if (type_is_blob(a) || type_is_blob(b))
        return type_is_blob(a) && type_is_blob(b);
    return same_contents(&(keel_field){.type = a}, &(keel_field){.type = b});
}
