/* Lists and strings inside values. A stored one has a home, and owns `capacity` items there; a view has no
 * home, and one that was lent keeps its home only to report to. */
#ifndef KW_LIST_H
#define KW_LIST_H

#include "type/type.h"

#define LENT UINT32_MAX

/* Users' structs have other types than keel_list, so these go through memcpy. */
static inline keel_list list_at(const void *bytes)
{
    keel_list list;
    memcpy(&list, bytes, sizeof list);
    return list;
}

static inline void set_list_at(void *bytes, keel_list list)
{
    memcpy(bytes, &list, sizeof list);
}

static inline const char *string_at(const void *bytes)
{
    const char *text = ((const keel_string *)bytes)->text;
    return text ? text : "";
}

/* A view with a count and no items reads as empty. */
static inline uint32_t list_count(keel_list list)
{
    return list.items ? list.count : 0;
}

/* A list's items, as a field of one item. */
static inline keel_field item_field(const keel_type *list)
{
    return (keel_field){.name = "items", .type = list->element};
}

static inline bool is_stored(const keel_heap *home, uint32_t capacity)
{
    return home && capacity != LENT;
}

static inline void *allocate_items(const keel_heap *heap, const keel_type *item, size_t capacity)
{
    size_t size = 0;
    if (capacity > KEEL_MAX_LENGTH || __builtin_mul_overflow(capacity, item->size, &size))
        return NULL;
    return keel_allocator_allocate(&heap->allocator, size, item->alignment);
}

static inline void release_items(const keel_type *item, keel_list list)
{
    if (list.keel_capacity)
        keel_allocator_release(&list.keel_home->allocator, list.items,
                               (size_t)list.keel_capacity * item->size, item->alignment);
}

static inline void release_text(const keel_string *string)
{
    if (is_stored(string->keel_home, string->keel_capacity) && string->keel_capacity)
        keel_allocator_release(&string->keel_home->allocator, (char *)string->text, string->keel_capacity, 1);
}

/* Gives `string` a copy of `text` in `heap`, without releasing what it had. */
bool kw_string_make(keel_string *string, const char *text, const keel_heap *heap);

/* Fills `to` with items of their own, from `from` (NULL: zeroed ones). */
bool kw_items_copy(const keel_type *item, void *to, const void *from, size_t count, const keel_heap *heap);

/* These act on the lists and strings, at any depth, of `count` values in an array. */

/* Replaces each with a copy in `heap`. On failure the values own nothing, and serve only to report it. */
bool kw_lists_own(const keel_type *type, void *values, size_t count, const keel_heap *heap);
/* Says why that failed, and returns false. */
bool kw_lists_report_unowned(const keel_type *type, const void *values, size_t count, const char *owner,
                             const keel_error_handler *on_error);
void kw_lists_release(const keel_type *type, void *values, size_t count);
void kw_lists_lend(const keel_type *type, void *values, size_t count);
/* Zeroes those of one value, so that they point nowhere. */
void kw_lists_clear(const keel_type *type, void *value);
bool kw_lists_are_empty(const keel_type *type, const void *values, size_t count);

#endif
