/* A query's batches by index. Only those that are got are stamped. */
#include "query/query.h"

typedef struct listed_run {
    run run;
    size_t rows_before;
    bool taken; /* atomic */
} listed_run;

struct keel_batch_list {
    keel_query *query;
    keel_batch_list *next; /* of that query */
    keel_iterator loop;
    bool open;
    size_t rows;
    ARRAY(listed_run) runs;
};

keel_batch_list *keel_batch_list_create(keel_query *query)
{
    if (!query) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot create a batch list: the query is NULL");
        return NULL;
    }
    keel_batch_list *list = allocate(&query->world->allocator, sizeof *list);
    if (!list) {
        keel_error_report(&query->on_error, KEEL_ERROR_MEMORY, "out of memory creating a batch list");
        return NULL;
    }
    *list = (keel_batch_list){.query = query, .next = query->lists};
    query->lists = list;
    return list;
}

void keel_batch_list_destroy(keel_batch_list *list)
{
    if (!list)
        return;
    const keel_allocator *allocator = &list->query->world->allocator;
    keel_batch_list **link = &list->query->lists;
    while (*link != list)
        link = &(*link)->next;
    *link = list->next;

    keel_batch_list_close(list);
    array_release(allocator, &list->runs);
    release(allocator, list, sizeof *list);
}

void kw_batch_lists_release(keel_query *query)
{
    for (keel_batch_list *list = query->lists, *next = NULL; list; list = next) {
        next = list->next;
        keel_batch_list_destroy(list);
    }
}

bool keel_batch_list_open(keel_batch_list *list, const keel_query_type *type)
{
    if (!list)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot open a batch list: it is NULL");
    keel_query *query = list->query;
    if (list->open)
        return keel_error_report(&query->on_error, KEEL_ERROR_LIFECYCLE,
                                 "the batch list of %s is already open; close it first", query->name);
    if (!keel_iterator_open(&list->loop, query, type))
        return false;

    list->open = true;
    for (run run; kw_iterator_step(&list->loop, &run); list->rows += run.end - run.begin) {
        if (!array_reserve(&query->world->allocator, &list->runs, 1)) {
            keel_batch_list_close(list);
            return keel_error_report(&query->on_error, KEEL_ERROR_MEMORY,
                                     "out of memory listing the batches of %s", query->name);
        }
        array_append(&list->runs, ((listed_run){run, list->rows, false}));
    }
    return true;
}

void keel_batch_list_close(keel_batch_list *list)
{
    if (!list || !list->open)
        return;
    /* Writes may have come after someone's look, and so after their stamp. */
    keel_world *world = list->query->world;
    if (world_version(world) != list->loop.opened) {
        ARRAY_EACH(listed, list->runs)
            if (listed->taken)
                kw_iterator_stamp(&list->loop, listed->run.match, listed->run.chunk);
    }
    list->open = false;
    list->rows = 0;
    list->runs.count = 0;
    /* If the query was destroyed meanwhile, this may be the end of it and of the list. */
    end_loop(world);
}

size_t keel_batch_list_count(const keel_batch_list *list)
{
    if (list && !list->open)
        keel_error_report(&list->query->on_error, KEEL_ERROR_LIFECYCLE,
                          "the batch list of %s is not open; call keel_batch_list_open first",
                          list->query->name);
    return list ? list->runs.count : 0;
}

size_t keel_batch_list_rows_before(const keel_batch_list *list, size_t index)
{
    if (!list)
        return 0;
    return index < list->runs.count ? list->runs.items[index].rows_before : list->rows;
}

bool keel_batch_list_get(const keel_batch_list *list, size_t index, void *batch)
{
    if (index >= keel_batch_list_count(list))
        return false;
    const run *run = &list->runs.items[index].run;
    __atomic_store_n(&list->runs.items[index].taken, true, __ATOMIC_RELAXED);
    kw_iterator_stamp(&list->loop, run->match, run->chunk);
    kw_batch_fill(run, batch);
    return true;
}
