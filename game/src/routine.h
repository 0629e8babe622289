/* A routine is a keel_function bound to one game: a system's body, its condition, or a service's init.
 * Binding turns each parameter into an argument, and gathers what the routine reads and writes. */
#ifndef KG_ROUTINE_H
#define KG_ROUTINE_H

#include "game.h"

#include <errno.h>

typedef struct routine routine;

/* The placeholders that one batch gave out start at `first` among its lane's. */
typedef struct placeholder_span {
    size_t batch;
    size_t first;
} placeholder_span;

struct keel_call {
    routine *routine;
    bool (*run)(keel_call *call, void *const *arguments); /* its function's */
    void **arguments;
    void *batch;
    size_t batch_index;
    error_log log;
    const void *thread;        /* that is running it, while errors are deferred; atomic */
    uint32_t first_generation; /* of this run's placeholders */
    ARRAY(placeholder_span) spans;
    ARRAY(keel_entity) handles; /* one for each placeholder, filled in when the batches are done */
};

/* Each thread has an errno of its own, so its address tells threads apart with no thread-local of ours. */
static inline const void *this_thread(void)
{
    return &errno;
}

/* Between these two, what goes wrong on this thread is put down to the call. */
static inline void call_enter(keel_call *call)
{
    __atomic_store_n(&call->thread, this_thread(), __ATOMIC_RELAXED);
}

static inline void call_leave(keel_call *call)
{
    __atomic_store_n(&call->thread, NULL, __ATOMIC_RELAXED);
}

typedef struct claim {
    uint64_t key;
    const char *name;
    keel_access_mode mode;
    bool simulation; /* RENDER may not write it */
    bool component;
    bool by_batch;
} claim;

typedef struct local {
    const char *name;
    const keel_type *type;
    void *value;
    const keel_heap *heap;
} local;

/* An argument whose kind has callbacks. */
typedef struct hook {
    const keel_parameter_kind *kind;
    void *argument;
    size_t lane;
} hook;

struct routine {
    keel_game *game;
    const keel_function *function;
    keel_call **lanes;
    size_t lane_count;
    ARRAY(hook) hooks; /* by lane, then parameter */

    keel_query *batch_query;
    keel_batch_list *batch_list; /* with more than one lane */
    bool was_one_batch;          /* at most, in its latest run, so that there is likely nothing to share */
    uint64_t history;            /* what its batches cost, for the executor */

    const char *name;
    void *context;
    keel_value data;
    struct service *service; /* that it initialises */
    struct system *system;   /* whose body or condition it is */
    const char *set;         /* whose condition it is */
    bool renders;
    bool exclusive;
    bool in_order;
    bool reads_world;
    bool reserves; /* entity handles */
    ARRAY(claim) claims;
    ARRAY(local) locals;
};

struct keel_binding {
    routine *routine;
    const keel_parameter *parameter;
    size_t lane;
};

/* Reports a malformed function, or one of another role. */
bool kg_function_check(keel_game *game, const keel_function *function, keel_function_role role,
                       const char *use);

/* Reports every parameter that it cannot bind. */
bool kg_routine_bind(routine *routine);
/* Runs it on its arguments, or once for each batch. */
bool kg_routine_run(routine *routine);

/* The visitor of a loop over its batches, whose context is the first lane. */
void kg_call_run_batch(void *context);

/* One run of a batch routine, without its hooks. */
static inline keel_visit routine_visit(const routine *routine)
{
    keel_call *call = routine->lanes[0];
    call->batch_index = SIZE_MAX;
    return (keel_visit){routine->batch_query, call->batch, kg_call_run_batch, call};
}

void kg_routine_release(routine *routine);

/* Adds to the routine's access, unless it is of a sort that the routine may not have. */
bool kg_binding_claim(keel_binding *binding, claim claim);
bool kg_binding_access(keel_binding *binding, keel_access_mode mode, const char *what, const char *name,
                       claim traits);

/* The kind of a parameter, built in or added; NULL if there is none. */
const keel_parameter_kind *kg_kind_find(const keel_game *game, const char *name);

/* lookup.c */
bool kg_lookup_bind(keel_binding *binding, const keel_parameter *parameter, keel_access_mode mode,
                    void **argument);

#endif
