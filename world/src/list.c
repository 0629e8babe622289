#include "list.h"

/* Calls `visit` on each list and string of the values, but not on those within items, until it returns false.
 */
typedef bool visitor(const keel_type *type, void *cell, void *context);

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

static bool is_stored(const keel_heap *home, uint32_t capacity)
{
    return home && capacity != LENT;
}

static void *allocate_items(const keel_heap *heap, const keel_type *item, size_t capacity)
{
    size_t size = 0;
    if (capacity > KEEL_MAX_LENGTH || __builtin_mul_overflow(capacity, item->size, &size))
        return NULL;
    return keel_allocator_allocate(&heap->allocator, size, item->alignment);
}

static void release_items(const keel_type *item, keel_list list)
{
    if (list.keel_capacity)
        keel_allocator_release(&list.keel_home->allocator, list.items,
                               (size_t)list.keel_capacity * item->size, item->alignment);
}

static void release_text(const keel_string *string)
{
    if (is_stored(string->keel_home, string->keel_capacity) && string->keel_capacity)
        keel_allocator_release(&string->keel_home->allocator, (char *)string->text, string->keel_capacity, 1);
}

static bool make_string(keel_string *string, const char *text, const keel_heap *heap)
{
    size_t size = *text ? strlen(text) + 1 : 0;
    char *copy = size ? allocate_items(heap, KEEL_TYPE(char), size) : NULL;
    if (size && !copy)
        return false;
    *string = (keel_string){size ? memcpy(copy, text, size) : "", (uint32_t)size, heap};
    return true;
}

/* Fills `to` with items of their own. */
static bool copy_items(const keel_type *item, void *to, const void *from, size_t count, const keel_heap *heap)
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
        if (!make_string(cell, string_at(cell), owning->heap))
            return false;
    } else {
        keel_list view = list_at(cell);
        keel_list own = {NULL, list_count(view), list_count(view), owning->heap};
        own.items = own.count ? allocate_items(owning->heap, type->element, own.count) : NULL;
        if (own.count &&
            !(own.items && copy_items(type->element, own.items, view.items, own.count, owning->heap))) {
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

bool kw_lists_own(const keel_type *type, void *values, size_t count, const keel_heap *heap)
{
    static const keel_heap standard;
    owning owning = {heap ? heap : &standard, 0};
    if (each_cell(type, values, count, own_cell, &owning))
        return true;
    each_cell(type, values, count, release_cell, &owning.done);
    return false;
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

static bool clear_cell(const keel_type *type, void *cell, void *context)
{
    (void)context;
    memset(cell, 0, type->size);
    return true;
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

/* ---- Changing a stored one ---- */

static bool check_stored(const keel_heap *home, uint32_t capacity, const char *name)
{
    return is_stored(home, capacity) ||
           keel_error_report(
               home ? &home->on_error : NULL, KEEL_ERROR_ARGUMENT,
               "cannot change this %s: it is %s; change the stored one through a write term, or "
               "store a whole new value",
               name, home ? "only lent, as by keel_get" : "a view, not a stored one");
}

typedef struct splice {
    const keel_type *item;
    size_t at;
    size_t removed;
    const unsigned char *items;
    size_t added;
} splice;

static unsigned char *item_at(const splice *splice, keel_list list, size_t index)
{
    return (unsigned char *)list.items + index * splice->item->size;
}

/* Whether nothing that can fail, or that reads the list's own items, would come after a change to them. */
static bool is_safe_in_place(const splice *splice, keel_list list)
{
    if (list.count - splice->removed + splice->added > list.keel_capacity)
        return false;
    uintptr_t distance = (uintptr_t)splice->items - (uintptr_t)list.items;
    return !splice->added || splice->at == list.count ||
           (!kw_shape_has_lists(splice->item) && distance >= (size_t)list.keel_capacity * splice->item->size);
}

static bool splice_in_place(const splice *splice, keel_list list)
{
    size_t rest = splice->at + splice->removed;
    kw_lists_release(splice->item, item_at(splice, list, splice->at), splice->removed);
    memmove(item_at(splice, list, splice->at + splice->added), item_at(splice, list, rest),
            (list.count - rest) * splice->item->size);
    return copy_items(splice->item, item_at(splice, list, splice->at), splice->items, splice->added,
                      list.keel_home);
}

static bool splice_afresh(const splice *splice, keel_list *list, size_t count)
{
    keel_list old = *list;
    size_t capacity = count <= old.keel_capacity
                          ? old.keel_capacity
                          : larger(count, smaller((size_t)old.keel_capacity * 2, KEEL_MAX_LENGTH));
    keel_list fresh = {allocate_items(old.keel_home, splice->item, capacity), 0, (uint32_t)capacity,
                       old.keel_home};
    if (!fresh.items || !copy_items(splice->item, item_at(splice, fresh, splice->at), splice->items,
                                    splice->added, old.keel_home)) {
        release_items(splice->item, fresh);
        return false;
    }

    size_t rest = splice->at + splice->removed;
    if (old.count) {
        memcpy(fresh.items, old.items, splice->at * splice->item->size);
        memcpy(item_at(splice, fresh, splice->at + splice->added), item_at(splice, old, rest),
               (old.count - rest) * splice->item->size);
        kw_lists_release(splice->item, item_at(splice, old, splice->at), splice->removed);
    }
    release_items(splice->item, old);
    *list = fresh;
    return true;
}

bool keel_list_splice(const keel_type *type, void *cell, size_t at, size_t removed, const void *items,
                      size_t added)
{
    keel_list list = cell ? list_at(cell) : (keel_list){0};
    const keel_error_handler *on_error = list.keel_home ? &list.keel_home->on_error : NULL;
    if (!cell || !type_key(type) || type->kind != KEEL_KIND_LIST)
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "cannot change a list: %s",
                                 cell ? "the type is not one from KEEL_LIST" : "it is NULL");
    if (!check_stored(list.keel_home, list.keel_capacity, type->name))
        return false;

    at = at == KEEL_END ? list.count : at;
    removed = removed == KEEL_END && at <= list.count ? list.count - at : removed;
    if (at > list.count || removed > list.count - at)
        return keel_error_report(
            on_error, KEEL_ERROR_ARGUMENT, "cannot %s at item %zu of a %s: it has %u items",
            at > list.count ? "make a change" : "remove that many", at, type->name, list.count);
    if (added > KEEL_MAX_LENGTH - (list.count - removed))
        return keel_error_report(on_error, KEEL_ERROR_LIMIT, "cannot add %zu items to a %s: the limit is %u",
                                 added, type->name, KEEL_MAX_LENGTH);
    if (!added && !removed)
        return true;

    size_t count = list.count - removed + added;
    const splice splice = {type->element, at, removed, items, added};
    if (!(is_safe_in_place(&splice, list) ? splice_in_place(&splice, list)
                                          : splice_afresh(&splice, &list, count)))
        return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory adding to a %s", type->name);
    list.count = (uint32_t)count;
    set_list_at(cell, list);
    return true;
}

bool keel_string_set(keel_string *string, const char *text)
{
    if (!string)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot change a string: it is NULL");
    if (!check_stored(string->keel_home, string->keel_capacity, "string"))
        return false;

    text = text ? text : "";
    keel_string old = *string;
    size_t size = strlen(text) + 1;
    if (size <= old.keel_capacity) {
        memmove((char *)old.text, text, size);
        return true;
    }
    if (!make_string(string, text, old.keel_home))
        return keel_error_report(&old.keel_home->on_error, KEEL_ERROR_MEMORY,
                                 "out of memory for a string of %zu bytes", size);
    release_text(&old);
    return true;
}
