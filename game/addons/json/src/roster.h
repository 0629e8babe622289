/* Things to find by a name, a number or both. It is a sorted array, so no choice of keys makes it slow, and
 * the entries of one name lie side by side. */
#ifndef KJ_ROSTER_H
#define KJ_ROSTER_H

#include "common.h"

typedef struct entry {
    const char *name; /* borrowed; "" where only the number counts */
    uint64_t number;
    void *item;
} entry;

/* Starts as zero. Give it back with array_release. */
typedef struct roster {
    entry *items;
    size_t count;
    size_t capacity;
    size_t sorted; /* entries added since the last sort are not found */
} roster;

/* False, with no report, if memory runs out. */
bool kj_roster_add(const keel_allocator *allocator, roster *roster, const char *name, uint64_t number,
                   const void *item);
void kj_roster_sort(roster *roster);

/* The first entry of that name whose number is at least `least`, and less than `end`; or NULL. */
const entry *kj_roster_between(const roster *roster, const char *name, uint64_t least, uint64_t end);
/* The item of the first entry of that name, or of the nameless one with that number; or NULL. */
void *kj_roster_named(const roster *roster, const char *name);
void *kj_roster_numbered(const roster *roster, uint64_t number);

#endif
