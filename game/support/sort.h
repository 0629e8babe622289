/* A heapsort with qsort's arguments. qsort may take memory behind the owner's allocator. */
#ifndef KEEL_SUPPORT_SORT_H
#define KEEL_SUPPORT_SORT_H

#include <stddef.h>

typedef struct sort_run {
    unsigned char *items;
    size_t item_size;
    int (*compare)(const void *a, const void *b);
} sort_run;

static inline int sort_compare(sort_run run, size_t a, size_t b)
{
    return run.compare(run.items + a * run.item_size, run.items + b * run.item_size);
}

static inline void sort_swap(sort_run run, size_t a, size_t b)
{
    unsigned char *first = run.items + a * run.item_size;
    unsigned char *second = run.items + b * run.item_size;
    for (size_t at = 0; at < run.item_size; at++) {
        unsigned char byte = first[at];
        first[at] = second[at];
        second[at] = byte;
    }
}

static inline void sort_sift(sort_run run, size_t parent, size_t count)
{
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && sort_compare(run, child, child + 1) < 0;
        if (sort_compare(run, parent, child) >= 0)
            return;
        sort_swap(run, parent, child);
    }
}

static inline void sort_in_place(void *items, size_t count, size_t item_size,
                                 int (*compare)(const void *a, const void *b))
{
    const sort_run run = {items, item_size, compare};
    for (size_t parent = count / 2; parent-- > 0;)
        sort_sift(run, parent, count);
    for (; count > 1; count--) {
        sort_swap(run, 0, count - 1);
        sort_sift(run, 0, count - 1);
    }
}

#endif
