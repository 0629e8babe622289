/* Looking at a prepared scheduler, between runs: its plan, its ambiguities, and where the time goes. */
#ifndef KEEL_SCHEDULER_INSPECT_H
#define KEEL_SCHEDULER_INSPECT_H

#include <keel/scheduler/schedule.h>

#include <stdio.h>

typedef struct keel_system_info {
    const char *name; /* strings live as long as the scheduler */
    const char *stage_name;
    keel_stage stage;
    void *context;
    bool enabled;
    bool exclusive;
    bool calling_thread;
    bool conditional; /* it has a condition of its own */
    /* Counted while timing is on. */
    uint64_t runs;
    uint64_t last_ns;
    uint64_t total_ns;
} keel_system_info;

/* Lists systems by stage, then in serial order. Returns false past the last. */
KEEL_SCHEDULER_API bool keel_scheduler_system_at(const keel_scheduler *scheduler, size_t index,
                                                 keel_system_info *info);

/* Lists the keys that the system with that index reads and writes, its parameters' included. A key may come
 * more than once. Returns false past the last. */
KEEL_SCHEDULER_API bool keel_scheduler_access_at(const keel_scheduler *scheduler, size_t system, size_t index,
                                                 keel_access *access);

/* Two systems that an `after` or `before` orders, directly or through sets. */
typedef struct keel_constraint {
    const char *first;
    const char *second;
} keel_constraint;

/* Calls `visit` for each such pair, which is valid during the call. It may look at the scheduler, but not
 * change it. */
KEEL_SCHEDULER_API bool keel_scheduler_constraints(const keel_scheduler *scheduler,
                                                   void (*visit)(const keel_constraint *pair, void *context),
                                                   void *context);

/* Two systems that conflict, and that no chain of `after` and `before` separates. */
typedef struct keel_ambiguity {
    const char *first;
    const char *second;
    const char *key; /* the name of one key that they conflict on; NULL if it has none or one is exclusive */
} keel_ambiguity;

/* Calls `visit` for each such pair, as keel_scheduler_constraints does. `first` is the earlier. */
KEEL_SCHEDULER_API bool keel_scheduler_ambiguities(const keel_scheduler *scheduler,
                                                   void (*visit)(const keel_ambiguity *pair, void *context),
                                                   void *context);

typedef enum keel_plan_format {
    KEEL_PLAN_TEXT,
    KEEL_PLAN_DOT, /* for Graphviz */
} keel_plan_format;

/* Prints what each system waits for and why, and flushes the file. Fails if it cannot be written. */
KEEL_SCHEDULER_API bool keel_scheduler_print_plan(const keel_scheduler *scheduler, keel_plan_format format,
                                                  FILE *file);

typedef struct keel_profile_desc {
    bool timings;        /* time each system */
    size_t trace_length; /* also keep this many of the latest system runs for a trace; implies `timings` */
} keel_profile_desc;

/* Starts measuring afresh, before `prepare` or after. NULL stops, and keeps what was measured. It is off at
 * first, and then costs nothing. */
KEEL_SCHEDULER_API bool keel_scheduler_profile(keel_scheduler *scheduler, const keel_profile_desc *desc);

/* What is being measured now: all zero while nothing is. */
KEEL_SCHEDULER_API keel_profile_desc keel_scheduler_profiling(const keel_scheduler *scheduler);

/* Writes the kept runs in the Trace Event JSON format, which Perfetto opens. Fails if no trace was kept. */
KEEL_SCHEDULER_API bool keel_scheduler_print_trace(const keel_scheduler *scheduler, FILE *file);

#endif
