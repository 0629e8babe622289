/* Queries and the loops over them.
 *
 *   KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity), (without, Frozen));
 *
 *   KEEL_BATCHES(Moving, batch, query) {
 *       KEEL_SIMD_ROWS(i, batch)
 *           batch.position.x[i] += batch.velocity.x[i];
 *   }
 *
 * A batch is a run of at most 2,048 matching rows of one table: `count`, `entities`, and a view for each term
 * that has a name. Tables come in the order of their components' names, then rows. That order, and where
 * batches begin and end, follow from the world's present state alone.
 *
 *   (read, T, name)  (write, T, name)     T's columns, const when read
 *   (optional_read, T, name)              the same, but NULL in batches that lack T. A tag's view is a
 *   (optional_write, T, name)             pointer that only says whether it is there
 *   (with, T)  (without, T)               filters
 *   (any_of, A, B, ...)                   at least one of them
 *   (changed, T)                          as `with`, skipping chunks where T is untouched since this query's
 *                                         last whole loop
 *
 * A `changed` term never misses, but may raise false alarms, so use it only for work that is harmless to
 * repeat. With several, any change will do. What the query's own write terms wrote need not count. Such a
 * query is for one thread at a time. */
#ifndef KEEL_WORLD_QUERY_H
#define KEEL_WORLD_QUERY_H

#include <keel/world/value.h>

/* In a query made at run time, each alternative counted. KEEL_QUERY takes 32. */
#define KEEL_MAX_TERMS 128

/* A list of terms, and the tables of one world that match it. */
typedef struct keel_query keel_query;

/* The keywords of KEEL_QUERY. */
typedef enum keel_term_kind {
    KEEL_TERM_READ,
    KEEL_TERM_WRITE,
    KEEL_TERM_OPTIONAL_READ,
    KEEL_TERM_OPTIONAL_WRITE,
    KEEL_TERM_WITH,
    KEEL_TERM_WITHOUT,
    KEEL_TERM_CHANGED,
    KEEL_TERM_ANY_OF, /* starts a group of alternatives */
    KEEL_TERM_OR,     /* continues it */
} keel_term_kind;

typedef struct keel_term {
    keel_term_kind kind;
    const keel_type *component;
} keel_term;

/* What KEEL_QUERY declares. Bindings fill one in at run time. */
typedef struct keel_query_type {
    const char *name; /* for messages */
    const keel_term *terms;
    uint32_t term_count;
    uint64_t *key; /* optional, as in keel_type */
} keel_query_type;

/* Declares the descriptor KEEL_TYPE(Q), and the struct Q, which is one batch. */
#define KEEL_QUERY(Q, ...) KEEL_M_CALL(KEEL_M_QUERY_TYPE, Q KEEL_M_EACH(KEEL_M_TERM_ITEM, ~, __VA_ARGS__))

/* The query belongs to the world, follows its tables as they come and go, and keeps nothing of `type`.
 * Making one visits tables, so make it once and keep it. */
KEEL_API keel_query *keel_query_create(keel_world *world, const keel_query_type *type);
/* Optional. Its batch lists end with it, once the loops that are open have run to their end. Refused for a
 * query that a layer lent. */
KEEL_API bool keel_query_destroy(keel_query *query);

/* How many entities match. A `changed` term counts as `with`. */
KEEL_API size_t keel_query_count(keel_query *query);

/* How every batch starts. Pointers follow, for each term that has a view: one per field in the column layout,
 * otherwise one. They are valid until the loop closes. */
typedef struct keel_batch {
    uint32_t count;
    const keel_entity *entities;
} keel_batch;

/* For code with no struct for its batches: their size in bytes. */
KEEL_API size_t keel_query_batch_size(const keel_query *query);
/* One of the pointers that follow `entities`, from 0. The index is not checked. */
KEEL_API void *keel_batch_column(const keel_batch *batch, size_t index);

/* One open loop. Its members are private. */
typedef struct keel_iterator {
    keel_query *query;
    const void *match;
    void *chunk;
    uint32_t row;
    uint32_t mode;
    uint64_t since;
    uint64_t opened;
} keel_iterator;

/* Locks the world against structural changes until `close`. `type`, unless NULL, must have the query's terms.
 * After a failure the iterator yields nothing. */
KEEL_API bool keel_iterator_open(keel_iterator *iterator, keel_query *query, const keel_query_type *type);
/* Fills `batch`, or returns false at the end. */
KEEL_API bool keel_iterator_next(keel_iterator *iterator, void *batch);
/* Closing twice is harmless. Code that leaves a loop by longjmp must close it this way. */
KEEL_API void keel_iterator_close(keel_iterator *iterator);

/* clang-format off */
/* Declares `batch`, a Q, and runs the body for each. If Q is not the query's type, it reports and runs none.
 * `break` leaves the whole loop; it, `return` and `goto` close it. The library fills a hidden twin of `batch`,
 * so that the compiler knows that nothing else can change the user's own. */
#define KEEL_BATCHES(Q, batch, query)                                                               \
    for (keel_iterator keel_loop_##batch __attribute__((cleanup(keel_iterator_close))),             \
         *keel_once_##batch = (keel_iterator_open(&keel_loop_##batch, KEEL_M_HANDLE(keel_query, query), \
                                                  KEEL_M_CONST_HANDLE(keel_query_type, KEEL_TYPE(Q))), \
                               &keel_loop_##batch);                                                 \
         keel_once_##batch; keel_once_##batch = NULL)                                               \
        for (Q keel_twin_##batch, batch KEEL_M_UNUSED;                                              \
             keel_iterator_next(&keel_loop_##batch, &keel_twin_##batch) && (batch = keel_twin_##batch, true);)

/* An ordinary loop, with `row` from 0 up to the batch's count. */
#define KEEL_ROWS(row, batch) for (size_t row = 0; row < (batch).count; row++)

/* Also promises that no row depends on another, which lets the loop vectorise. A sum, a minimum or a counter
 * over the rows breaks that promise, and may then differ from one build to another: use KEEL_ROWS for those.
 * It cannot be left early. Sixteen rows a turn, a cache line of floats, is faster than one vector a turn. */
#define KEEL_SIMD_ROWS(row, batch) _Pragma("omp simd simdlen(16)") KEEL_ROWS(row, batch)
/* clang-format on */

#endif
