/* Changing one stored list or string. */
#include "type/list.h"

static bool check_stored(const keel_heap *home, uint32_t capacity, const char *name)
{
    return is_stored(home, capacity) ||
           keel_error_report(
               home ? &home->on_error : NULL, KEEL_ERROR_ARGUMENT,
               "cannot change this %s: it is %s; change the stored one through a write term, or "
               "store a whole new value",
               name, home ? "only lent, as by keel_get" : "a view, not a stored one");
}

typedef struct splicing {
    const keel_type *item;
    size_t at;
    size_t removed;
    const unsigned char *items;
    size_t added;
} splicing;

static unsigned char *item_at(const splicing *splice, keel_list list, size_t index)
{
    return (unsigned char *)list.items + index * splice->item->size;
}

/* Whether nothing that can fail, or that reads the list's own items, would come after a change to them. */
static bool is_safe_in_place(const splicing *splice, keel_list list)
{
    if (list.count - splice->removed + splice->added > list.keel_capacity)
        return false;
    uintptr_t distance = (uintptr_t)splice->items - (uintptr_t)list.items;
    return !splice->added || splice->at == list.count ||
           (!kw_shape_has_lists(splice->item) && distance >= (size_t)list.keel_capacity * splice->item->size);
}

static bool splice_in_place(const splicing *splice, keel_list list)
{
    size_t rest = splice->at + splice->removed;
    kw_lists_release(splice->item, item_at(splice, list, splice->at), splice->removed);
    memmove(item_at(splice, list, splice->at + splice->added), item_at(splice, list, rest),
            (list.count - rest) * splice->item->size);
    return kw_items_copy(splice->item, item_at(splice, list, splice->at), splice->items, splice->added,
                         list.keel_home);
}

static bool splice_afresh(const splicing *splice, keel_list *list, size_t count)
{
    keel_list old = *list;
    size_t capacity = count <= old.keel_capacity
                          ? old.keel_capacity
                          : larger(count, smaller((size_t)old.keel_capacity * 2, KEEL_MAX_LENGTH));
    keel_list fresh = {allocate_items(old.keel_home, splice->item, capacity), 0, (uint32_t)capacity,
                       old.keel_home};
    if (!fresh.items || !kw_items_copy(splice->item, item_at(splice, fresh, splice->at), splice->items,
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
    const splicing splice = {type->element, at, removed, items, added};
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
    if (!kw_string_make(string, text, old.keel_home))
        return keel_error_report(&old.keel_home->on_error, KEEL_ERROR_MEMORY,
                                 "out of memory for a string of %zu bytes", size);
    release_text(&old);
    return true;
}
