/* Checking a run of saved values, and making the program's values from them one at a time. */
#include "load/load.h"
#include "type/list.h"

/* `owner` names the type, for messages. */
static const unsigned char *take_column(loader *loader, const keel_field *column, uint64_t count,
                                        const char *owner)
{
    const unsigned char *packed = kw_take_items(loader, count, kw_packed_field_size(column));
    if (packed && !kw_packed_is_valid(packed, column, (size_t)count))
        kw_load_corrupt(loader, "a bool in %s is neither true nor false", owner);
    return loader->failed ? NULL : packed;
}

static void take_array(loader *loader, const keel_field *field, unsigned char *values, size_t count);

/* A file has values that hold lists or strings one after another, instead of in columns. They are rebuilt as
 * views: of the file's own bytes for strings, and of the loader's memory for items. */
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
    const unsigned char *packed = take_column(loader, field, count, field->type->name);
    if (packed)
        kw_unpack(packed, field, values, keel_field_size(field), count);
}

value_run kw_take_values(loader *loader, const keel_type *type, uint64_t count)
{
    value_run run = {type, loader->next, (size_t)count};
    if (kw_saves_lists(type)) {
        run.bytes = take_many(loader, type, count);
        return run;
    }
    if (type_is_blob(type)) {
        for (uint64_t index = 0; index < count && !loader->failed; index++)
            kw_take_items(loader, kw_take_number(loader, U64), 1);
        return run;
    }

    for (uint32_t index = 0; index < type_column_count(type); index++) {
        keel_field column = type_column(type, index);
        take_column(loader, &column, count, type->name);
    }
    return run;
}

void kw_run_unpack(const value_run *run, size_t index, void *value)
{
    const unsigned char *packed = run->bytes;
    if (kw_saves_lists(run->type)) {
        memcpy(value, packed + index * run->type->size, run->type->size);
        return;
    }
    for (uint32_t at = 0; at < type_column_count(run->type); at++) {
        keel_field column = type_column(run->type, at);
        size_t size = kw_packed_field_size(&column);
        kw_unpack(packed + index * size, &column, (unsigned char *)value + column.offset, 0, 1);
        packed += run->count * size;
    }
}

static bool load_blob(loader *loader, value_run *run, const keel_type *type, void *value)
{
    size_t size = (size_t)number_at(run->bytes, U64);
    const unsigned char *bytes = run->bytes + U64;
    run->bytes = bytes + size;
    if (kw_blob_load(type, value, bytes, size, loader->allocator))
        return true;
    if (type->hooks->load == run->type->hooks->load)
        return kw_load_fail(loader, KEEL_ERROR_MEMORY, "out of memory");
    return kw_load_fail(loader, KEEL_ERROR_CALLBACK, "the load hook of %s refused a value of %zu bytes",
                        type->name, size);
}

/* Like a default, a value that owns memory is put together as plain bytes and then copied. */
static bool make_value(loader *loader, route *route, const void *old, void *plain, void *value)
{
    const keel_type *type = route->to.type;
    if (type->default_value)
        memcpy(plain, type->default_value, type->size);
    else
        memset(plain, 0, type->size);
    kw_load_convert(loader, route, old, plain);
    if (loader->failed || (!type->hooks && !kw_load_migrate(loader, route, old, plain)))
        return false;
    if (!keel_value_copy(type, value, plain, &loader->world->heap))
        return load_require(loader, keel_value_report_uncopied(type, plain, &loader->on_error));
    if (!type->hooks || kw_load_migrate(loader, route, old, value))
        return true;
    keel_value_destroy(type, value);
    return false;
}

void *kw_load_value(loader *loader, value_run *run, size_t index, route *route)
{
    const keel_type *type = route->to.type;
    size_t size = align_up(larger(type->size, 1), WORD_ALIGNMENT);
    if (loader->failed ||
        !load_require(loader, kw_staging_reserve(loader->world, 2 * size + run->type->size)))
        return NULL;
    unsigned char *value = loader->world->scratch.staging;
    unsigned char *plain = value + size;
    unsigned char *old = plain + size;

    if (type_is_blob(type) && route->identical)
        return load_blob(loader, run, type, value) ? value : NULL;
    if (!type_is_blob(run->type))
        kw_run_unpack(run, index, memset(old, 0, run->type->size));
    else if (!load_blob(loader, run, run->type, old))
        return NULL;
    bool made = make_value(loader, route, old, plain, value);
    keel_value_destroy(run->type, old);
    return made ? value : NULL;
}
