/* Checking a type descriptor, and saying what is wrong with it. */
#include "type/list.h"

#define MALFORMED(problem, ...)                                                                    \
    keel_error_report(on_error, KEEL_ERROR_TYPE, "the type %s is malformed: " problem, type->name, \
                      __VA_ARGS__)

static bool check_nested(const keel_type *type, unsigned depth, const keel_error_handler *on_error);

static bool check_fields(const keel_type *type, unsigned depth, const keel_error_handler *on_error)
{
    if (type->field_count > KEEL_MAX_FIELDS)
        return MALFORMED("it has %u fields, and the limit is %d", type->field_count, KEEL_MAX_FIELDS);
    if ((type->field_count > 0) != (type->size > 0) || (type->field_count && !type->fields))
        return MALFORMED("%s", "a struct needs both fields and a size; keel_type_lay_out sets them");

    uint64_t end = 0;
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        if (!field->name || !field->name[0])
            return MALFORMED("field %u has no name", index);
        if (keel_type_find_field(type, field->name) != field)
            return MALFORMED("it has two fields named %s", field->name);
        if (!field->type)
            return MALFORMED("its field %s has no type", field->name);
        if (!check_nested(field->type, depth + 1, on_error))
            return false;
        if (type_is_tag(field->type))
            return MALFORMED("its field %s is a tag, which has no value", field->name);
        if (field->type->hooks)
            return MALFORMED("its field %s has hooks, which only the outermost type may have", field->name);
        if (field->offset < end)
            return MALFORMED("its field %s overlaps the one before; list fields in order", field->name);
        if (field->offset % field->type->alignment || type->alignment < field->type->alignment)
            return MALFORMED("its field %s is not aligned", field->name);
        end = field->offset + (uint64_t)field->type->size * field_repeats(field);
        if (end > type->size)
            return MALFORMED("its field %s runs past its size, %u", field->name, type->size);
    }
    return true;
}

static bool is_all_transient(const keel_type *type)
{
    for (uint32_t index = 0; index < type->field_count; index++)
        if (!field_is_transient(&type->fields[index]) && !is_all_transient(type->fields[index].type))
            return false;
    return type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_POINTER;
}

static bool check_items(const keel_type *type, unsigned depth, const keel_error_handler *on_error)
{
    if (!type->element)
        return MALFORMED("%s", "a list needs an `element` type");
    if (!check_nested(type->element, depth + 1, on_error))
        return false;
    if (type->element->hooks)
        return MALFORMED("its items, %s, have hooks, which only the outermost type may have",
                         type->element->name);
    return !is_all_transient(type->element) ||
           MALFORMED("its items, %s, have nothing that can be hashed or saved", type->element->name);
}

/* For the outermost type. */
static bool check_lists(const keel_type *type, const keel_error_handler *on_error)
{
    if (type->hooks)
        return MALFORMED("%s", "it cannot have both hooks and lists or strings");
    return type->size <= KEEL_MAX_HOOKED_SIZE ||
           MALFORMED("with lists or strings it can have %d bytes, not %u", KEEL_MAX_HOOKED_SIZE, type->size);
}

/* For nested types too, since a command that sets one field holds a value of that field's type. */
static bool check_default(const keel_type *type, const keel_error_handler *on_error)
{
    return !type->default_value || kw_lists_are_empty(type, type->default_value, 1) ||
           MALFORMED("%s", "the lists and strings of its default must be empty; a prefab can fill them");
}

static bool check_scalars(const keel_type *type, const keel_error_handler *on_error)
{
    if (type->kind >= KEEL_KIND_STRING &&
        (type->size != kw_element_size(type) || type->alignment < _Alignof(keel_list)))
        return MALFORMED("%s", "a list or a string has the size and alignment of keel_list or keel_string");
    if (type->field_count)
        return MALFORMED("%s", "only a struct can have fields");
    if (!type->size || type->size % kw_element_size(type))
        return MALFORMED("its size, %u, is not a multiple of %u", type->size, kw_element_size(type));
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        if (!type->enumerators || !type->enumerators[index].name)
            return MALFORMED("enumerator %u has no name", index);
    return true;
}

static bool check_hooks(const keel_type *type, const keel_error_handler *on_error)
{
    const keel_hooks *hooks = type->hooks;
    if (!hooks->copy || !hooks->destroy)
        return MALFORMED("%s", "its hooks need both copy and destroy");
    if (!hooks->hash != !hooks->save || !hooks->hash != !hooks->load)
        return MALFORMED("%s", "its hooks need all of hash, save and load, or none");
    if (type_is_tag(type) || type->size > KEEL_MAX_HOOKED_SIZE)
        return MALFORMED("with hooks its size must be 1 to %d bytes, not %u", KEEL_MAX_HOOKED_SIZE,
                         type->size);
    return true;
}

static bool check_nested(const keel_type *type, unsigned depth, const keel_error_handler *on_error)
{
    if (!type->name || !type->name[0])
        return keel_error_report(on_error, KEEL_ERROR_TYPE, "a type has no name");
    if (depth > KEEL_MAX_NESTING)
        return MALFORMED("it contains itself, or is nested more than %d deep", KEEL_MAX_NESTING);
    if ((unsigned)type->kind > KEEL_KIND_LIST)
        return MALFORMED("%u is not a kind", (unsigned)type->kind);
    if (type->size > KEEL_MAX_TYPE_SIZE)
        return MALFORMED("it is larger than the limit, %u bytes", KEEL_MAX_TYPE_SIZE);
    if (!type->alignment || type->alignment > KEEL_MAX_ALIGNMENT || (type->alignment & (type->alignment - 1)))
        return MALFORMED("its alignment, %u, is not a power of two up to %d", type->alignment,
                         KEEL_MAX_ALIGNMENT);
    if (type->size % type->alignment)
        return MALFORMED("its size, %u, is not a multiple of its alignment", type->size);
    if (type->enumerator_count && type->kind != KEEL_KIND_ENUM)
        return MALFORMED("%s", "only an enum can have enumerators");
    if (type->element && type->kind != KEEL_KIND_LIST)
        return MALFORMED("%s", "only a list can have an `element` type");
    if ((type->hooks && !check_hooks(type, on_error)) ||
        (type->kind == KEEL_KIND_LIST && !check_items(type, depth, on_error)))
        return false;
    bool sound =
        type->kind == KEEL_KIND_STRUCT ? check_fields(type, depth, on_error) : check_scalars(type, on_error);
    return sound && check_default(type, on_error);
}

bool keel_type_check(const keel_type *type, const keel_error_handler *on_error)
{
    if (!type)
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "the type is NULL");
    return check_nested(type, 0, on_error) && (!kw_shape_has_lists(type) || check_lists(type, on_error));
}
