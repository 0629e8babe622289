/* For modules: new kinds of system parameter. The core modules are written on this alone.
 *
 * A system whose batches run in parallel has several lanes, each with its own keel_call. A lane takes a
 * stretch of the batches in order, and the stretches follow lane order, so what the lanes gather merges in
 * batch order. Every other function has one lane. */
#ifndef KEEL_GAME_PARAMETER_H
#define KEEL_GAME_PARAMETER_H

#include <keel/game/system.h>

/* One parameter being bound, in `finish`. Valid during `bind`. */
typedef struct keel_binding keel_binding;

typedef struct keel_parameter_kind {
    const char *name;         /* as in keel_parameter.kind */
    const keel_type *service; /* optional: the service that `bind` is given */
    bool per_lane;            /* bind once for each lane, instead of sharing the argument */
    bool injectable;          /* a service's init may have it too; `begin` and `end` are not called there */
    bool passive; /* its argument is plain data, and reports nothing, so its systems can be fused */

    /* Declares the access and makes the argument. On failure: return keel_binding_fail(...). */
    bool (*bind)(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument);
    /* Around each run of the system, under its access, for each argument in lane order. */
    void (*begin)(void *argument);
    void (*end)(void *argument);
    /* When the game is destroyed, before the services are, for each argument that `bind` made. */
    void (*dispose)(void *argument);
} keel_parameter_kind;

/* The kind is borrowed, and must outlive the game. Its name must be new. */
KEEL_API bool keel_builder_add_parameter_kind(keel_builder *builder, const keel_parameter_kind *kind);

typedef enum keel_access_mode {
    KEEL_ACCESS_READ,
    KEEL_ACCESS_WRITE,   /* its batches run in order */
    KEEL_ACCESS_APPEND,  /* a write that only `begin` and `end` make, so its batches stay parallel */
    KEEL_ACCESS_PRIVATE, /* it changes data that is the system's alone: batches in order, and no conflict */
} keel_access_mode;

/* Declares access to the thing called `what` `name` (which may be NULL), such as "event" "Hit". WRITE and
 * APPEND are for simulation state, and are refused to conditions and in RENDER. */
KEEL_API bool keel_binding_access(keel_binding *binding, keel_access_mode mode, const char *what,
                                  const char *name);

/* The `what` of a component, for a kind that reads or writes one through the world. */
#define KEEL_COMPONENT_ACCESS "component"

/* Zeroed memory that lasts as long as the game. NULL, with a report, if there is none. */
KEEL_API void *keel_binding_allocate(keel_binding *binding, size_t size, size_t alignment);

/* The lane being bound, which lasts as long as the game. */
KEEL_API keel_call *keel_binding_call(const keel_binding *binding);

/* Reports under the names of the system and the parameter. Returns false. */
KEEL_API bool keel_binding_fail(keel_binding *binding, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));

/* The game gives no access of its own: touch only what the parameter declared. */
KEEL_API keel_game *keel_call_game(const keel_call *call);
/* Whether it runs a system's body, a condition or a service's init. */
KEEL_API keel_function_role keel_call_role(const keel_call *call);
/* The `sets` of the system whose body or condition it is, or "". */
KEEL_API const char *keel_call_sets(const keel_call *call);
/* Whether it belongs to a RENDER system, whose own data stays outside snapshots and hashes. */
KEEL_API bool keel_call_renders(const keel_call *call);
/* Whether it belongs to a system with a `batch` parameter. */
KEEL_API bool keel_call_is_batched(const keel_call *call);
/* In such a system's body: which batch of this run it has, from 0. */
KEEL_API size_t keel_call_batch(const keel_call *call);

/* Runs the call's system, which must be in an on-demand stage, as keel_game_run_stage would. Unless the
 * system is exclusive, this may also be done from inside a notice. */
KEEL_API bool keel_call_run(keel_call *call);

/* The `what` that a parameter must APPEND to before it may call keel_call_reserve. */
#define KEEL_ENTITY_HANDLES "entity handles"

/* A reserved handle or, in a batch system, a placeholder: a handle that is never alive, and for which a real
 * one is reserved once all batches are done. The null entity, with a report, on failure. */
KEEL_API keel_entity keel_call_reserve(keel_call *call);

/* For `end`. Whether the lane gave out placeholders in this run. */
KEEL_API bool keel_call_has_placeholders(const keel_call *call);
/* For `end`. The handle for one of them; any other entity comes back as it is. */
KEEL_API keel_entity keel_call_resolve(const keel_call *call, keel_entity entity);

#endif
