/* Lists and strings: fields of any length, whose memory belongs to whatever stores them.
 *
 *   KEEL_LIST(Waypoints, Point);
 *   KEEL_COMPONENT(Route, (keel_string, name), (Waypoints, points));
 *
 *   keel_set(world, guard, Route, KEEL_STRING("gate"), KEEL_ITEMS(Waypoints, {0, 0}, {4, 2}));
 *   keel_push(&batch.route.points[i], Waypoints, 8, 2);
 *
 * A list that you make is only a view of your own memory. Storing it, in a component, state, command or
 * event, copies its items, so there is nothing to free. keel_get lends a view of the stored items, which is
 * valid until that component is next changed or the world is restored, and may be stored anywhere, its own
 * entity included.
 *
 * Through a write term or a state, items can be changed in place, and the calls below change the length.
 * Never assign to a stored list or string, nor to an item that holds one: use keel_assign and
 * keel_string_set. Give these calls the stored one's own address, never that of a copy of its struct. Items
 * that were only read or lent must not be written, though C cannot make them const.
 *
 * A type that holds lists or strings has no hooks, is at most KEEL_MAX_HOOKED_SIZE bytes, and has empty ones
 * in its default. Items may hold lists and strings themselves. */
#ifndef KEEL_WORLD_LIST_H
#define KEEL_WORLD_LIST_H

#include <keel/world/declare.h>

/* The most items in a list, or bytes in a string. */
#define KEEL_MAX_LENGTH 0x7fffffffu

/* A list is `items` and `count`. The other members are private, and zero in a view. */
#define KEEL_M_LIST_STRUCT(L, T)       \
    typedef struct keel_sequence_##L { \
        T *items;                      \
        uint32_t count;                \
        uint32_t keel_capacity;        \
        const keel_heap *keel_home;    \
    } L

/* Declares L, a type of field: a list of T, which is any type that a field may have. */
#define KEEL_LIST(L, T)                                                                                     \
    KEEL_M_LIST_STRUCT(L, T);                                                                               \
    KEEL_M_CHECK_MOVABLE(T);                                                                                \
    KEEL_M_PLAIN_LITERAL(L);                                                                                \
    typedef KEEL_M_BOX_IF(KEEL_M_IS_SCALAR(T) || KEEL_M_IS_SEQUENCE(T, T), T) keel_argument_of_##L;         \
    KEEL_M_DESCRIPTOR(L, #L, KEEL_KIND_LIST, 0, sizeof(L), KEEL_M_ALIGNOF(L), NULL, 0, NULL, 0, NULL, NULL, \
                      &keel_type_of_##T)

/* What every such list looks like to reflection. */
KEEL_M_LIST_STRUCT(keel_list, void);

/* Text of any length. The members after `text` are private, and zero in a view. */
typedef struct keel_sequence_keel_string {
    const char *text; /* ends in a zero. NULL is empty; a stored string's is never NULL */
    uint32_t keel_capacity;
    const keel_heap *keel_home;
} keel_string;
KEEL_M_PLAIN_TYPE(keel_string, "string", KEEL_KIND_STRING);

#define KEEL_M_ITEM_TYPE(L) __typeof__(*((L *)0)->items)

/* A view of your text, to give where a string is wanted. */
#define KEEL_STRING(text) KEEL_M_STRUCT(keel_string, text, 0, NULL)
/* A view of your array, to give where a list is wanted. */
#define KEEL_SLICE(L, items, count) \
    KEEL_M_STRUCT(L, (KEEL_M_ITEM_TYPE(L) *)KEEL_M_IN(KEEL_M_ITEM_TYPE(L), items), (uint32_t)(count), 0, NULL)
/* A view of these items, which lasts as a KEEL_VALUE does. */
#define KEEL_ITEMS(L, ...)                                                                             \
    KEEL_M_QUIET(KEEL_M_STRUCT(                                                                        \
        L, (KEEL_M_ITEM_TYPE(L) *)KEEL_M_LIST(KEEL_M_ITEM_TYPE(L), KEEL_M_FROM_THE_START __VA_ARGS__), \
        KEEL_M_LENGTH(KEEL_M_ITEM_TYPE(L), KEEL_M_FROM_THE_START __VA_ARGS__), 0, NULL))

/* Replaces `removed` items, from `at`, with copies of `added` new ones (NULL: zeroed), which may be the
 * list's own. It is for a stored list, and reports to that list's owner. Threads may change different lists
 * at once. Pointers to its items do not survive the call. */
KEEL_API bool keel_list_splice(const keel_type *type, void *list, size_t at, size_t removed,
                               const void *items, size_t added);

/* As `at`, the end of the list; as `removed`, all that follow `at`. */
#define KEEL_END SIZE_MAX

/* Appends a struct's fields, a number or a view: keel_push(&route->points, Waypoints, .x = 8), or
 * keel_push(&crew->names, Names, KEEL_STRING("Ada")). */
#define keel_push(list, L, ...) keel_insert(list, L, KEEL_END, __VA_ARGS__)
/* The same, before the item `at`. */
#define keel_insert(list, L, at, ...)                                       \
    KEEL_M_QUIET(keel_list_splice(KEEL_TYPE(L), KEEL_M_OUT(L, list), at, 0, \
                                  KEEL_M_LITERAL(keel_argument_of_##L, __VA_ARGS__), 1))
/* Removes `count` items, and keeps the order of the rest. keel_erase(list, L, 0, KEEL_END) empties it. */
#define keel_erase(list, L, at, count) keel_list_splice(KEEL_TYPE(L), KEEL_M_OUT(L, list), at, count, NULL, 0)
/* Replaces every item with copies of these. */
#define keel_assign(list, L, items, count)                                                                  \
    keel_list_splice(KEEL_TYPE(L), KEEL_M_OUT(L, list), 0, KEEL_END, KEEL_M_IN(KEEL_M_ITEM_TYPE(L), items), \
                     count)

/* Replaces a stored string with a copy of `text` (NULL: empty), which may be part of it. Errors and threads
 * are as for keel_list_splice. */
KEEL_API bool keel_string_set(keel_string *string, const char *text);

#endif
