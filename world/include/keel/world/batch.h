/* Other ways through a query's batches than KEEL_BATCHES: by callback, fused with other queries, or by index
 * from several threads.
 *
 * `batch` is the struct that KEEL_QUERY declared for the query, or keel_query_batch_size bytes. Only
 * keel_batch_list_open can check that it is. */
#ifndef KEEL_WORLD_BATCH_H
#define KEEL_WORLD_BATCH_H

#include <keel/world/query.h>

/* A whole loop in one call: fills `batch`, then calls `visit`, for each. It is the quickest way over small
 * tables. `visit` must not leave by longjmp, nor undo a keel_world_lock that was taken before. */
KEEL_API bool keel_query_each(keel_query *query, void *batch, void (*visit)(void *context), void *context);

/* In one keel_query_each_fused. */
#define KEEL_MAX_VISITS 32

/* The arguments of one keel_query_each. */
typedef struct keel_visit {
    keel_query *query;
    void *batch;
    void (*visit)(void *context);
    void *context;
} keel_visit;

/* Several such loops over one world, each of which touches only the rows of its batch. Where it pays, they
 * take turns on each batch of rows while it is in the cache. Each gets its usual batches in order, and any
 * one row is visited in the order of the list. False if any loop failed; the others still run. */
KEEL_API bool keel_query_each_fused(const keel_visit *visits, size_t count);

/* A query's batches by index, to share among threads. It keeps its memory from one opening to the next. */
typedef struct keel_batch_list keel_batch_list;

/* It belongs to the query, and ends with it. Making and destroying one need the query to themselves. */
KEEL_API keel_batch_list *keel_batch_list_create(keel_query *query);
/* Optional. It closes the list first. */
KEEL_API void keel_batch_list_destroy(keel_batch_list *list);

/* Opens a loop, and finds the batches that an iterator would yield now. Later toggles do not redraw them.
 * `type` is that of the batches that you will get, and unless NULL must have the query's terms. */
KEEL_API bool keel_batch_list_open(keel_batch_list *list, const keel_query_type *type);
/* Call it once every thread is done with its batches. Closing twice is harmless. */
KEEL_API void keel_batch_list_close(keel_batch_list *list);

/* How many batches there are. Any thread may call this and the next two, while the list is open. */
KEEL_API size_t keel_batch_list_count(const keel_batch_list *list);
/* The rows in the batches before `index`; with the count for `index`, in all of them. */
KEEL_API size_t keel_batch_list_rows_before(const keel_batch_list *list, size_t index);
/* Fills `batch`, or returns false past the last. Only a batch that is got counts as written. */
KEEL_API bool keel_batch_list_get(const keel_batch_list *list, size_t index, void *batch);

#endif
