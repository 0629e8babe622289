/* Other ways through a query's batches than KEEL_BATCHES: by callback, fused with other queries, or by index
 * from several threads. */
#ifndef KEEL_WORLD_BATCH_H
#define KEEL_WORLD_BATCH_H

#include <keel/world/query.h>

/* A whole loop in one call: fills `batch`, then calls `visit`, for each. It is the quickest way over small
 * tables. `visit` must not leave by longjmp, nor undo a keel_world_lock that was taken before. */
KEEL_API bool keel_query_each(keel_query *query, void *batch, void (*visit)(void *context), void *context);

#define KEEL_MAX_VISITS 32

typedef struct keel_visit {
    keel_query *query;
    void *batch;
    void (*visit)(void *context);
    void *context;
} keel_visit;

/* Several such loops over one world, each of which touches only the rows of its batch. Where it pays, they
 * take turns on each batch of rows while it is in the cache. Each gets its usual batches in order, and any
 * one row is visited in the order of the list. */
KEEL_API bool keel_query_each_fused(const keel_visit *visits, size_t count);

/* A query's batches by index, to share among threads. It keeps its memory from one opening to the next. */
typedef struct keel_batch_list keel_batch_list;

KEEL_API keel_batch_list *keel_batch_list_create(keel_query *query);
/* Destroy it before its query and world. */
KEEL_API void keel_batch_list_destroy(keel_batch_list *list);

/* Opens a loop, and finds the batches that an iterator would yield now. Later toggles do not redraw them. */
KEEL_API bool keel_batch_list_open(keel_batch_list *list);
KEEL_API void keel_batch_list_close(keel_batch_list *list);

/* Any thread may call these while the list is open. */
KEEL_API size_t keel_batch_list_count(const keel_batch_list *list);
/* The rows in the batches before `index`; with the count for `index`, in all of them. */
KEEL_API size_t keel_batch_list_rows_before(const keel_batch_list *list, size_t index);
/* False past the last. Only a batch that is got counts as written. */
KEEL_API bool keel_batch_list_get(const keel_batch_list *list, size_t index, void *batch);

#endif
