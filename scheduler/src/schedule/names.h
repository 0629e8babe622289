/* Names, and lists of them. Each distinct name has one symbol, made when it is first mentioned, which comes
 * to mean something once a system, set or stage takes the name. */
#ifndef KS_NAMES_H
#define KS_NAMES_H

#include "base/collections.h"

#include <keel/scheduler/schedule.h>

typedef struct symbol {
    struct symbol *same_hash;
    struct system_record *system; /* the first to take the name */
    ARRAY(struct system_record *) members;
    ARRAY(keel_stage) stages; /* those that hold the system, or any member */
    uint32_t set_index;       /* in the scheduler's `sets` */
    bool is_set;
    bool names_stage;
    const struct set_record *declaration; /* the first, if keel_scheduler_add_set was given the name */
    char name[];
} symbol;

typedef struct reference {
    symbol *target;
    bool optional;
} reference;

typedef struct name_list {
    reference *items;
    size_t count;
} name_list;

/* These two return NULL if the text is well formed, and otherwise the rest of a sentence about it. */
const char *ks_name_fault(const char *name);
const char *ks_list_fault(const char *list);

symbol *ks_symbol_find(const map *symbols, const char *name);

/* These two fail only for lack of memory. The list must be well formed, or NULL. */
symbol *ks_symbol_intern(map *symbols, arena *memory, const char *name);
bool ks_list_intern(map *symbols, arena *memory, const char *list, name_list *parsed);

bool ks_symbol_in_stage(const symbol *named, keel_stage stage);

#endif
