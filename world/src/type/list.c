/* Owning, releasing and lending the lists and strings of whole values. */
#include "type/list.h"

typedef bool visitor(const keel_type *type, void *cell, void *context);

/* Visits each list and string of the values, but not those within items, until `visit` returns false. */
static bool each_cell(const keel_type *type, void *values, size_t count, visitor *visit, void *context)
{
    if (!kw_shape_has_lists(type))
        return true;
    unsigned char *value = values;
    for (size_t index = 0; index < count; index++, value += type->size) {
        if (type->kind != KEEL_KIND_STRUCT && !visit(type, value, context))
            return false;
        for (const keel_field *field = type->fields; field && field < type->fields + type->field_count;
             field++)
            if (!each_cell(field->type, value + field->offset, field_repeats(field), visit, context))
                return false;
    }
    return true;
}

bool kw_string_make(keel_string *string, const char *text, const keel_heap *heap)
{
    size_t size = *text ? strlen(text) + 1 : 0;
    char *copy = size ? allocate_items(heap, KEEL_TYPE(char), size) : NULL;
    if (size && !copy)
        return false;
    *string = (keel_string){size ? memcpy(copy, text, size) : "", (uint32_t)size, heap};
    return true;
}

bool kw_items_copy(const keel_type *item, void *to, const void *from, size_t count, const keel_heap *heap)
{
    if (from)
        memcpy(to, from, count * item->size);
    else
        memset(to, 0, count * item->size);
    return kw_lists_own(item, to, count, heap);
}

typedef struct owning {
    const keel_heap *heap;
    size_t done;
} owning;

static bool own_cell(const keel_type *type, void *cell, void *context)
{
    owning *owning = context;
    if (type->kind == KEEL_KIND_STRING) {
        if (!kw_string_make(cell, string_at(cell), owning->heap))
            return false;
    } else {
        keel_list view = list_at(cell);
        keel_list own = {NULL, list_count(view), list_count(view), owning->heap};
        own.items = own.count ? allocate_items(owning->heap, type->element, own.count) : NULL;
        if (own.count &&
            !(own.items && kw_items_copy(type->element, own.items, view.items, own.count, owning->heap))) {
            release_items(type->element, own);
            return false;
        }
        set_list_at(cell, own);
    }
    owning->done++;
    return true;
}

/* `left` counts down how many to release. */
static bool release_cell(const keel_type *type, void *cell, void *left)
{
    if (!(*(size_t *)left)--)
        return false;
    if (type->kind == KEEL_KIND_STRING) {
        release_text(cell);
        return true;
    }
    keel_list list = list_at(cell);
    if (is_stored(list.keel_home, list.keel_capacity)) {
        kw_lists_release(type->element, list.items, smaller(list.count, list.keel_capacity));
        release_items(type->element, list);
    }
    return true;
}

static bool clear_cell(const keel_type *type, void *cell, void *context)
{
    (void)context;
    memset(cell, 0, type->size);
    return true;
}

static bool disown_cell(const keel_type *type, void *cell, void *left)
{
    return release_cell(type, cell, left) && clear_cell(type, cell, NULL);
}

bool kw_lists_own(const keel_type *type, void *values, size_t count, const keel_heap *heap)
{
    static const keel_heap standard;
    owning owning = {heap ? heap : &standard, 0};
    if (each_cell(type, values, count, own_cell, &owning))
        return true;
    each_cell(type, values, count, disown_cell, &owning.done);
    return false;
}

static bool cell_fits(const keel_type *type, void *cell, void *context)
{
    if (type->kind == KEEL_KIND_STRING)
        return strlen(string_at(cell)) < KEEL_MAX_LENGTH;
    keel_list list = list_at(cell);
    return list_count(list) <= KEEL_MAX_LENGTH &&
           each_cell(type->element, list.items, list_count(list), cell_fits, context);
}

bool kw_lists_report_unowned(const keel_type *type, const void *values, size_t count, const char *owner,
                             const keel_error_handler *on_error)
{
    if (each_cell(type, (void *)values, count, cell_fits, NULL))
        return keel_error_report(on_error, KEEL_ERROR_MEMORY,
                                 "out of memory copying the lists and strings of %s", owner);
    return keel_error_report(on_error, KEEL_ERROR_LIMIT, "a list or string of %s is longer than %u", owner,
                             KEEL_MAX_LENGTH);
}

void kw_lists_release(const keel_type *type, void *values, size_t count)
{
    each_cell(type, values, count, release_cell, &(size_t){SIZE_MAX});
}

static bool lend_cell(const keel_type *type, void *cell, void *context)
{
    (void)context;
    size_t offset = type->kind == KEEL_KIND_STRING ? offsetof(keel_string, keel_capacity)
                                                   : offsetof(keel_list, keel_capacity);
    memcpy((unsigned char *)cell + offset, &(uint32_t){LENT}, sizeof(uint32_t));
    return true;
}

void kw_lists_lend(const keel_type *type, void *values, size_t count)
{
    each_cell(type, values, count, lend_cell, NULL);
}

void kw_lists_clear(const keel_type *type, void *value)
{
    each_cell(type, value, 1, clear_cell, NULL);
}

static bool cell_is_empty(const keel_type *type, void *cell, void *context)
{
    (void)context;
    return type->kind == KEEL_KIND_STRING ? !*string_at(cell) : !list_at(cell).count;
}

bool kw_lists_are_empty(const keel_type *type, const void *values, size_t count)
{
    return each_cell(type, (void *)values, count, cell_is_empty, NULL);
}
