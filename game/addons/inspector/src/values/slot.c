/* Finding the way through a reflected value. */
#include "slot.h"

static keel_list list_in(slot slot)
{
    keel_list list = {.count = UINT32_MAX};
    if (slot.data)
        memcpy(&list, slot.data, sizeof list);
    return list;
}

/* Of one item of an array; or of the whole, if it is none. */
static size_t item_size(slot slot)
{
    keel_kind kind = slot.type->kind;
    if (is_run(slot.type))
        return slot.size;
    if (slot.size > slot.type->size || kind == KEEL_KIND_STRUCT || kind >= KEEL_KIND_STRING)
        return slot.type->size;
    return slot.type->size / width_of(slot.type);
}

shape ki_shape(slot slot)
{
    if (item_size(slot) < slot.size)
        return SHAPE_ARRAY;
    return slot.type->kind == KEEL_KIND_STRUCT ? SHAPE_STRUCT
           : slot.type->kind == KEEL_KIND_LIST ? SHAPE_LIST
                                               : SHAPE_LEAF;
}

size_t ki_item_count(slot slot)
{
    size_t size = item_size(slot);
    return size && size < slot.size ? slot.size / size : list_in(slot).count;
}

slot ki_item(slot owner, size_t index)
{
    if (ki_shape(owner) == SHAPE_ARRAY)
        return (slot){owner.type, slot_data_at(owner, index * item_size(owner)), item_size(owner)};
    const keel_type *element = owner.type->element;
    const unsigned char *items = (const unsigned char *)list_in(owner).items;
    return whole_slot(element, items ? items + (index * element->size) : NULL);
}

/* A name made at run time may hold a dot or a bracket, so the longest that fits is taken. */
static bool enter_field(slot *slot, const char **rest)
{
    const keel_field *found = NULL;
    size_t longest = 0;
    for (uint32_t index = 0; ki_shape(*slot) == SHAPE_STRUCT && index < slot->type->field_count; index++) {
        const keel_field *field = &slot->type->fields[index];
        size_t length = strlen(field->name);
        if (is_shown(field) && length > longest && strncmp(*rest, field->name, length) == 0 &&
            strchr(".[", (*rest)[length])) {
            found = field;
            longest = length;
        }
    }
    if (found)
        *slot = field_slot(*slot, found);
    *rest += longest;
    return found;
}

static bool enter_item(slot *slot, const char **rest)
{
    uint64_t index = 0;
    if (ki_shape(*slot) < SHAPE_ARRAY || !scan_decimal(rest, UINT32_MAX, &index) || *(*rest)++ != ']' ||
        index >= ki_item_count(*slot))
        return false;
    *slot = ki_item(*slot, index);
    return true;
}

bool ki_follow(request *request, slot *slot, const char *path)
{
    const char *owner = slot->type->name;
    bool found = true;
    for (const char *rest = path; found && *rest;) {
        if (*rest == '[') {
            rest++;
            found = enter_item(slot, &rest);
        } else {
            found = (rest == path || *rest++ == '.') && enter_field(slot, &rest);
        }
    }
    if (!found && request)
        ki_refuse(request, STATUS_NOT_FOUND, "%.200s has no field '%.200s'", owner, path);
    return found;
}

const char *ki_slot_text(slot slot, size_t *length)
{
    if (slot.type->kind == KEEL_KIND_TEXT) {
        *length = strnlen((const char *)slot.data, slot.size);
        return (const char *)slot.data;
    }
    keel_string string;
    memcpy(&string, slot.data, sizeof string);
    const char *text = string.text ? string.text : "";
    *length = strlen(text);
    return text;
}

keel_type ki_leaf_type(slot slot)
{
    const keel_type *type = slot.type;
    return (keel_type){
        .name = type->kind == KEEL_KIND_ENUM ? type->name : "the field",
        .kind = type->kind,
        .size = (uint32_t)slot.size,
        .alignment = is_run(type)                  ? 1
                     : type->alignment < slot.size ? type->alignment
                                                   : (uint32_t)slot.size,
        .enumerators = type->enumerators,
        .enumerator_count = type->enumerator_count,
    };
}
