/* The inside of a scheduler: what was added to it. plan.h has what `prepare` makes of that.
 * Symbols that the library's files share are prefixed ks_. */
#ifndef KS_SCHEDULER_H
#define KS_SCHEDULER_H

#include "base/report.h"
#include "schedule/names.h"
#include "schedule/plan.h"

#include <stdatomic.h>
#include <stdio.h>

typedef struct key_record {
    const char *name; /* the first that anyone gave it, or NULL */
    uint64_t key;
    size_t index; /* keys are numbered in the order met */
} key_record;

typedef struct key_use {
    const key_record *key;
    bool writes;
} key_use;

typedef struct system_timing {
    uint64_t runs;
    uint64_t last_ns;
    uint64_t total_ns;
} system_timing;

typedef struct system_record {
    void (*run)(void *const *arguments, void *context);
    void **arguments;
    void *context;
    keel_scheduler_condition condition;
    bool enabled;
    bool exclusive;
    bool calling_thread; /* also set for an exclusive system */

    symbol *symbol;
    keel_stage stage;
    uint32_t index; /* among its stage's systems, in the order added */
    name_list sets;
    name_list after;
    name_list before;
    const void **parameters;
    size_t parameter_count;
    keel_access *access;
    size_t access_count;

    /* From `prepare`. */
    ARRAY(key_use) uses; /* its own access and its parameters' */
    system_call *call;

    system_timing timing;
} system_record;

typedef struct set_record {
    symbol *symbol;
    name_list after;
    name_list before;
} set_record;

typedef struct stage_record {
    stage_plan plan;
    const char *name;
    ARRAY(system_record *) systems; /* in the order added */
} stage_record;

typedef struct profiler {
    bool on;
    arena memory;
    struct trace_event *trace; /* a ring */
    size_t trace_length;
    uint64_t traced; /* events so far, including those overwritten */
    uint64_t origin_ns;
} profiler;

/* What a scheduler is in the middle of. User code that it calls meanwhile must not change it. */
typedef enum activity {
    IDLE,
    CHANGING,
    PREPARING,
    RUNNING,
    LISTING,
} activity;

struct keel_scheduler {
    _Atomic(activity) activity;
    bool prepared;
    ARRAY(stage_record) stages;
    profiler profile;

    keel_executor *executor;
    keel_provider provider;
    keel_scheduler_error_handler on_error;

    arena memory; /* for what was added, and the scheduler itself */
    map symbols;
    ARRAY(const symbol *) sets;
    ARRAY(set_record *) set_declarations;

    arena plan_memory; /* for what `prepare` made, so that a failure can drop it */
    size_t key_count;
};

/* Reports why `call` cannot go ahead: there is no scheduler, or it is busy with `current`. Returns false. */
bool ks_refuse(const keel_scheduler *scheduler, activity current, const char *call);

/* Every call that changes a scheduler lies between these two. */
static inline bool begin_activity(keel_scheduler *scheduler, activity next, const char *call)
{
    activity current = scheduler ? atomic_load_explicit(&scheduler->activity, memory_order_acquire) : IDLE;
    if (scheduler && current == IDLE) {
        atomic_store_explicit(&scheduler->activity, next, memory_order_relaxed);
        return true;
    }
    ks_refuse(scheduler, current, call);
    return false;
}

static inline bool end_activity(keel_scheduler *scheduler, bool result)
{
    atomic_store_explicit(&scheduler->activity, IDLE, memory_order_release);
    return result;
}

/* These report, and return false, unless the stated thing is so. */
bool ks_check_prepared(const keel_scheduler *scheduler, const char *call);
bool ks_check_inspectable(const keel_scheduler *scheduler, const char *call);
bool ks_check_file(const keel_scheduler *scheduler, FILE *file, const char *call);
bool ks_check_written(const keel_scheduler *scheduler, FILE *file, const char *call);

bool ks_out_of_memory(const keel_scheduler *scheduler, const char *call);

static inline const char *stage_name(const keel_scheduler *scheduler, keel_stage stage)
{
    return scheduler->stages.items[stage - 1].name;
}

/* Writes text as the inside of a double-quoted string. */
void ks_print_escaped(FILE *file, const char *text, bool as_json);

#endif
