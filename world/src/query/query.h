/* A query's cache of tables, and the stepping through it that every kind of loop shares.
 *
 * A query has a match for each table that can satisfy it. Only those with rows are on its sorted list, so
 * empty tables cost nothing. A table that fills or empties just marks its queries stale; the next loop mends
 * the list, which takes no memory and so cannot fail. */
#ifndef KW_QUERY_H
#define KW_QUERY_H

#include "world.h"

typedef struct term {
    keel_term_kind kind;
    uint32_t first_view; /* its pointers in a batch */
    uint32_t view_count;
    component *component;
} term;

static inline bool term_is_optional(keel_term_kind kind)
{
    return kind == KEEL_TERM_OPTIONAL_READ || kind == KEEL_TERM_OPTIONAL_WRITE;
}

/* Where one pointer of a batch leads. An offset of 0 is a NULL pointer. */
typedef struct view {
    uint32_t offset;
    uint32_t size;
} view;

typedef struct match {
    struct match *next; /* on the sorted list, or among those waiting to join it */
    table *table;
    chunk *first_chunk;
    const void **first_batch; /* laid out as a batch, but for its count */
    uint32_t *stamps;         /* for each term that writes, its part's index */
    view *views;              /* the entities, then the terms' */
    bool listed;
    bool filtered; /* toggles decide which of its rows match */

    keel_query *query;
    struct match *next_of_query;
    struct match *next_of_table;
    struct match **link_of_table; /* what points at this one */
    const part *parts[];          /* for each term; NULL where the table lacks it */
} match;

struct keel_query {
    keel_world *world;
    uint64_t key;
    match *sorted;
    bool stale;
    bool lock; /* for mending, which loops on several threads may come to at once */
    bool tracks_changes;
    bool splits_chunks; /* it has a toggleable or an optional term */
    bool sees_hidden;
    bool is_wide; /* it has too many tables for all of them to stay in the cache */
    bool retired;
    uint32_t view_count;
    uint32_t write_count;
    uint8_t *writes; /* the indices of the terms that write */
    uint64_t seen;   /* the version up to which changes have been handed out */

    match *woken;
    match *matches;
    keel_batch_list *lists;
    keel_query *next;
    keel_query **link;
    component *filed_under;
    keel_query *next_filed;
    keel_query **filed_link;
    keel_error_handler on_error;
    const char *owner;
    char *name;
    size_t size;
    uint32_t term_count;
    term terms[];
};

/* Rows [begin, end) of a chunk. */
typedef struct run {
    const match *match;
    chunk *chunk;
    uint32_t begin;
    uint32_t end;
} run;

void kw_query_mend(keel_query *query);

/* The query's tables that have rows, in order. */
static inline const match *kw_query_matches(keel_query *query)
{
    if (UNLIKELY(__atomic_load_n(&query->stale, __ATOMIC_ACQUIRE)))
        kw_query_mend(query);
    return query->sorted;
}

/* 0 if the type is malformed. */
uint64_t kw_query_type_key(const keel_query_type *type);

keel_query *kw_query_create_everything(keel_world *world);
/* Does not report. */
bool kw_queries_add_table(keel_world *world, table *table);
/* Forgets the empty tables. */
void kw_queries_trim(keel_world *world);
void kw_queries_release(keel_world *world);
void kw_queries_release_retired(keel_world *world);

/* The last to end, of loops and locks, frees the queries that were destroyed meanwhile. */
static inline void end_loop(keel_world *world)
{
    if (__atomic_sub_fetch(&world->loops, 1, __ATOMIC_ACQ_REL) == 0 &&
        UNLIKELY(__atomic_load_n(&world->has_retired, __ATOMIC_RELAXED)) && !world_locks(world))
        kw_queries_release_retired(world);
}

/* For a new query, which must be released even if this fails. Does not report. */
bool kw_matches_find(keel_query *query);
void kw_matches_release(keel_query *query);

/* For a query that is being released, and so has no open list. */
void kw_batch_lists_release(keel_query *query);

/* For a table that has gained its first row or lost its last, and for one whose columns have moved. */
void kw_matches_wake(table *table);
void kw_matches_refresh_views(table *table);

/* A walk that locks nothing, stamps nothing and ignores `changed` terms. It needs no closing. */
keel_iterator kw_iterator_peek(keel_query *query);
bool kw_iterator_step(keel_iterator *iterator, run *run);
void kw_iterator_stamp(const keel_iterator *iterator, const match *match, chunk *chunk);
void kw_batch_fill(const run *run, void *batch);

#endif
