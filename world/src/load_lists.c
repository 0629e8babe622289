/* Reading values that hold lists or strings, which a file has one after another instead of in columns. They
 * are rebuilt as views: of the file's own bytes for strings, and of the loader's memory for items. */
#include "list.h"
#include "load.h"

static void take_array(loader *loader, const keel_field *field, unsigned char *values, size_t count);

static void *take_many(loader *loader, const keel_type *type, uint64_t count)
{
    /* Each takes up room in the file, which bounds the memory that a count can ask for. */
    const unsigned char *start = loader->next;
    if (!kw_take_items(loader, count, kw_packed_size(type)) || !count)
        return NULL;
    loader->next = start;
    void *values = kw_load_allocate(loader, (size_t)count, type->size);
    take_array(loader, &(keel_field){.type = type}, values, (size_t)count);
    return values;
}

static void take_one(loader *loader, const keel_type *type, unsigned char *value)
{
    if (type->kind == KEEL_KIND_STRING) {
        *(keel_string *)value = KEEL_STRING(kw_take_text(loader));
    } else if (type->kind == KEEL_KIND_LIST) {
        uint32_t count = (uint32_t)kw_take_number(loader, U32);
        set_list_at(value, (keel_list){.items = take_many(loader, type->element, count), .count = count});
    }
    for (uint32_t index = 0; index < type->field_count; index++)
        take_array(loader, &type->fields[index], value + type->fields[index].offset, 1);
}

static void take_array(loader *loader, const keel_field *field, unsigned char *values, size_t count)
{
    if (kw_shape_has_lists(field->type)) {
        for (size_t index = 0; index < count * field_repeats(field) && !loader->failed; index++)
            take_one(loader, field->type, values + index * field->type->size);
        return;
    }
    const unsigned char *packed = kw_take_column(loader, field, count, field->type->name);
    if (packed)
        kw_unpack(packed, field, values, keel_field_size(field), count);
}

const unsigned char *kw_take_values_with_lists(loader *loader, const keel_type *type, uint64_t count)
{
    return take_many(loader, type, count);
}
