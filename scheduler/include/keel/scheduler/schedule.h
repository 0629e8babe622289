/* Building a schedule and running it: add stages, sets and systems, prepare once, then run stages.
 *
 * Each stage has one serial order: of the systems whose `after` and `before` constraints are met, the one
 * that was added first goes next, except that a system needed by an earlier one is pulled forward to just
 * before it. Two systems conflict if one writes a key that the other reads or writes. Conflicting or
 * constrained systems keep their serial order; all others may overlap.
 *
 * Lists of names are strings such as "input, physics, audio?". A name ending in '?' is ignored if nothing has
 * it. Names are copied, hold no comma or '?', and have no space at either end. Systems and sets share one
 * namespace across all stages. A set may have members in several stages, and orders them in each.
 *
 * A scheduler is used from one thread at a time. Calls from its own systems, conditions or provider are
 * refused. */
#ifndef KEEL_SCHEDULER_SCHEDULE_H
#define KEEL_SCHEDULER_SCHEDULE_H

#include <keel/scheduler/executor.h>

typedef struct keel_scheduler keel_scheduler;
/* What a provider declares access through. Valid during `resolve`. */
typedef struct keel_resolver keel_resolver;

/* Numbered from 1 in the order added; 0 is none. */
typedef uint32_t keel_stage;

/* One thing that a system touches. */
typedef struct keel_access {
    uint64_t key;     /* means whatever the caller likes */
    bool writes;      /* otherwise it reads */
    const char *name; /* optional, copied; names the key in plans and reports */
} keel_access;

/* Turns a system's opaque parameter into its argument, once, in `prepare`. It declares what the argument
 * touches with keel_resolver_access, and refuses with `return keel_resolver_fail(...)`. The argument stays
 * the provider's, and must last as long as the scheduler runs. */
typedef struct keel_provider {
    bool (*resolve)(keel_resolver *resolver, const void *parameter, void **argument, void *context);
    void *context;
} keel_provider;

typedef struct keel_scheduler_desc {
    keel_executor *executor; /* must outlive the scheduler. NULL: everything runs on the calling thread */
    keel_provider provider;
    keel_scheduler_allocator allocator;
    keel_scheduler_error_handler on_error;
} keel_scheduler_desc;

/* Asked just before a system would run, on that system's thread and under its access. */
typedef struct keel_scheduler_condition {
    bool (*holds)(void *context);
    void *context;
} keel_scheduler_condition;

typedef struct keel_scheduler_set_desc {
    const char *name;
    const char *after; /* these apply to every member */
    const char *before;
} keel_scheduler_set_desc;

typedef struct keel_scheduler_system_desc {
    const char *name;
    keel_stage stage;
    /* `arguments` has what the provider made of each parameter. It may run on any thread. */
    void (*run)(void *const *arguments, void *context);
    void *context;

    const void *const *parameters; /* the array is copied; what it points to must last until `prepare` */
    size_t parameter_count;
    const keel_access *access; /* copied */
    size_t access_count;

    const char *sets;  /* sets that it belongs to; naming one makes it exist, so no '?' */
    const char *after; /* systems or sets in the same stage */
    const char *before;

    keel_scheduler_condition condition;
    bool disabled;       /* at first */
    bool exclusive;      /* conflicts with every system, and runs on the calling thread */
    bool calling_thread; /* runs on the thread that called keel_scheduler_run */
} keel_scheduler_system_desc;

/* The caller owns it. A NULL desc gives every default. */
KEEL_SCHEDULER_API keel_scheduler *keel_scheduler_create(const keel_scheduler_desc *desc);
/* Leaves the executor alone. Refused from one of its own callbacks. */
KEEL_SCHEDULER_API bool keel_scheduler_destroy(keel_scheduler *scheduler);

/* Returns 0 if the name is taken. This and the next two are refused after a successful `prepare`. */
KEEL_SCHEDULER_API keel_stage keel_scheduler_add_stage(keel_scheduler *scheduler, const char *name);
/* Needed only to order a set as a whole: a system that names one makes it exist. */
KEEL_SCHEDULER_API bool keel_scheduler_add_set(keel_scheduler *scheduler,
                                               const keel_scheduler_set_desc *desc);
/* What it names may be added later, so a duplicate name or an unknown target is found by `prepare`. */
KEEL_SCHEDULER_API bool keel_scheduler_add_system(keel_scheduler *scheduler,
                                                  const keel_scheduler_system_desc *desc);

/* Resolves parameters and plans every stage. Reports each duplicate name, unknown target, refused parameter
 * and cycle (with its path), not only the first. After a failure you may add more and try again, which
 * resolves every parameter afresh. */
KEEL_SCHEDULER_API bool keel_scheduler_prepare(keel_scheduler *scheduler);

/* Runs one stage and returns when it is done. Allocates nothing. */
KEEL_SCHEDULER_API bool keel_scheduler_run(keel_scheduler *scheduler, keel_stage stage);
/* The same for each of the stages from `first` to `last`, which costs less than a call for each. */
KEEL_SCHEDULER_API bool keel_scheduler_run_stages(keel_scheduler *scheduler, keel_stage first,
                                                  keel_stage last);

/* Switches a system, or every member of a set, before `prepare` or between runs. A disabled system still
 * orders its neighbours. */
KEEL_SCHEDULER_API bool keel_scheduler_enable(keel_scheduler *scheduler, const char *name, bool enabled);

/* The name of the system whose parameter is being resolved. It lives as long as the scheduler. */
KEEL_SCHEDULER_API const char *keel_resolver_system(const keel_resolver *resolver);
/* Adds to that system's access. False if memory runs out, which `prepare` then reports. */
KEEL_SCHEDULER_API bool keel_resolver_access(keel_resolver *resolver, keel_access access);
/* Reports why the parameter is refused, and fails `prepare`. Returns false. */
KEEL_SCHEDULER_API bool keel_resolver_fail(keel_resolver *resolver, const char *reason);

#endif
