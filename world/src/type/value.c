/* Copying, destroying and remapping values through their reflection. */
#include "type/list.h"

static bool copy_zero(const keel_type *type, void *to)
{
    value_room room;
    return type->hooks->copy(to, memset(room_for(&room, type), 0, type->size), type->hooks->context);
}

bool keel_value_copy(const keel_type *type, void *to, const void *from, const keel_heap *heap)
{
    if (!type || type_is_tag(type))
        return type;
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
    if (!type || !type->hooks || !from)
        return keel_value_copy(type, to, from, heap);
    memcpy(to, from, type->size);
    return true;
}

bool keel_value_report_uncopied(const keel_type *type, const void *from, const keel_error_handler *on_error)
{
    if (!type)
        return keel_type_check(type, on_error);
    if (type->hooks)
        return keel_error_report(on_error, KEEL_ERROR_CALLBACK, "the copy hook of %s failed", type->name);
    return kw_lists_report_unowned(type, from, from ? 1 : 0, type->name, on_error);
}

void keel_value_lend(const keel_type *type, void *value)
{
    if (type_has_lists(type))
        kw_lists_lend(type, value, 1);
}

void keel_value_destroy(const keel_type *type, void *value)
{
    if (type && type->hooks)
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
    if (type && !type_is_tag(type))
        kw_remap_field(&(keel_field){.type = type}, value, map, context);
}
