/* Systems: functions whose declared parameters are both their arguments and their access.
 *
 *   KEEL_SYSTEM(move, (batch, Moving, batch), (resource, Config, config))
 *   {
 *       KEEL_SIMD_ROWS(i, batch)
 *           batch.position.x[i] += batch.velocity.x[i] * config->speed;
 *   }
 *
 *   (query, Q, name)               keel_query *, for KEEL_BATCHES
 *   (batch, Q, name)               Q: the system runs once for each batch
 *   (lookup, T, name)              const keel_lookup *: component T of any entity
 *   (lookup_write, T, name)        keel_lookup *
 *   (watch, T, name)               keel_watch *: who has gained, lost or changed component T
 *   (resource, T, name)            const T *
 *   (optional_resource, T, name)   const T *, or NULL
 *   (read, T, name)                const T *: a state or an input
 *   (write, T, name)               T *: a state
 *   (service, T, name)             const T *, shared; what it was injected with counts as access too
 *   (service_write, T, name)       T *, which no other system uses meanwhile
 *   (local, T, name)               T *: this system's own reflected state, starting from T's default
 *   (data, T, name)                const T *: the `data` that it was added with
 *   (world_read, name)             const keel_world *: reads every component
 *   (world, name)                  keel_world *: exclusive, and changes are immediate
 *   (game, name)                   keel_game *: exclusive
 *   (call, name)                   keel_call *, to report errors in order
 *
 * Modules add more: commands, time, timers, events and random numbers.
 *
 * A system's batches run in parallel, unless it writes anything besides them (a state, service, local, lookup
 * or query), or also reads what they write through a lookup or query. Then they run in order. Either way the
 * result is the same on any number of threads: commands, events and errors merge in batch order. On one
 * thread, in a large world, neighbouring systems that touch only their own rows take turns on each batch.
 *
 * In C++, an exception that leaves a system, a condition or an init ends the program, and no other callback
 * may throw either. The body can be a function-try-block whose handler calls keel_call_fail. */
#ifndef KEEL_GAME_SYSTEM_H
#define KEEL_GAME_SYSTEM_H

#include <keel/game/builder.h>
#include <keel/game/private/macros.h>

/* Of a keel_function that is filled in by hand. The macros take fewer. */
#define KEEL_MAX_PARAMETERS 64

/* A function in the act of running, on one thread. It belongs to the game. */
typedef struct keel_call keel_call;

typedef struct keel_parameter {
    const char *kind; /* the keyword */
    const char *name;
    const keel_type *type; /* these three are for the kind to interpret */
    const keel_query_type *query;
    const char *text;
} keel_parameter;

typedef enum keel_function_role {
    KEEL_FUNCTION_SYSTEM,
    KEEL_FUNCTION_CONDITION,
    KEEL_FUNCTION_INIT,
} keel_function_role;

/* What the macros write, and what a binding for another language fills in. A batch arrives as a pointer. */
typedef struct keel_function {
    const char *name;
    keel_function_role role;
    bool (*run)(keel_call *call, void *const *arguments); /* a system's result is ignored */
    const keel_parameter *parameters;
    size_t parameter_count;
} keel_function;

/* The descriptor that KEEL_SYSTEM, KEEL_CONDITION or KEEL_SERVICE_INIT made under that name. */
#define KEEL_FUNCTION(name) (&keel_function_of_##name)

/* A system that only its own file can add. */
#define KEEL_SYSTEM(...)                                                                      \
    KEEL_M_FUNCTION(KEEL_M_STATIC, KEEL_FUNCTION_SYSTEM, void, KEEL_M_THEN_TRUE, __VA_ARGS__, \
                    (keel_m_none, ~))

/* A test of whether a system should run, asked just before. It returns bool and may only read. */
#define KEEL_CONDITION(...)                                                                       \
    KEEL_M_FUNCTION(KEEL_M_STATIC, KEEL_FUNCTION_CONDITION, bool, KEEL_M_ITS_RESULT, __VA_ARGS__, \
                    (keel_m_none, ~))

/* The same, for any file that says KEEL_EXTERN(name). */
#define KEEL_PUBLIC_SYSTEM(...)                                                               \
    KEEL_M_FUNCTION(KEEL_M_PUBLIC, KEEL_FUNCTION_SYSTEM, void, KEEL_M_THEN_TRUE, __VA_ARGS__, \
                    (keel_m_none, ~))
#define KEEL_PUBLIC_CONDITION(...)                                                                \
    KEEL_M_FUNCTION(KEEL_M_PUBLIC, KEEL_FUNCTION_CONDITION, bool, KEEL_M_ITS_RESULT, __VA_ARGS__, \
                    (keel_m_none, ~))
#define KEEL_EXTERN(name) KEEL_M_EXTERN const keel_function keel_function_of_##name

/* Within a stage, systems run as if in the order added, unless `after` and `before` say otherwise. Lists of
 * names are as in libscheduler: "input, physics, audio?", where '?' means "if there is one". */
typedef struct keel_system_desc {
    const char *name; /* NULL: the function's. Give one to add a function again */
    const char *after;
    const char *before;
    const char *sets;
    const keel_function *when; /* KEEL_FUNCTION(a_condition) */
    keel_value data;           /* for its `data` parameter, and its condition's */
    void *context;             /* for keel_call_context */
    bool disabled;             /* at first */
    bool calling_thread;       /* for code that must stay on one thread; its batches run in order */
} keel_system_desc;

/* keel_add_system(builder, KEEL_UPDATE, move, .after = "steer"). The stage, the names in the desc and what
 * the parameters ask for may be added later: `finish` checks them. */
#define keel_add_system(builder, stage, ...)                                                         \
    KEEL_M_QUIET(keel_builder_add_system(KEEL_M_HANDLE(keel_builder, builder), stage,                \
                                         &KEEL_M_JOIN(keel_function_of_, KEEL_M_FIRST(__VA_ARGS__)), \
                                         KEEL_M_OPTIONS(keel_system_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_system(keel_builder *builder, const char *stage, const keel_function *function,
                                      const keel_system_desc *desc);

/* Applies to every system that names the set in its `sets`. */
typedef struct keel_set_desc {
    const char *after;
    const char *before;
    const keel_function *when; /* asked before each member's own condition. A member needs all to be true */
    void *context;             /* for keel_call_context, in that condition */
} keel_set_desc;

/* Only for a set that has an order or a condition: naming it in `sets` is enough to make one. */
#define keel_add_set(builder, name, ...)                                          \
    KEEL_M_QUIET(keel_builder_add_set(KEEL_M_HANDLE(keel_builder, builder), name, \
                                      KEEL_M_LITERAL(keel_set_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_set(keel_builder *builder, const char *name, const keel_set_desc *desc);

/* Reports an error under the system's name. It reaches the handler on the thread that runs the game, by the
 * end of the stage, in serial order. A KEEL_ERROR_MEMORY fails the tick. Returns false. */
KEEL_API bool keel_call_fail(keel_call *call, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));
/* The name of its system, or of the service that it initialises. It lasts as long as the game. */
KEEL_API const char *keel_call_name(const keel_call *call);
/* The `context` that its system, set or service was added with. */
KEEL_API void *keel_call_context(const keel_call *call);

/* A kind of parameter is a macro KEEL_PARAMETER_<keyword>, which gives the argument's C type (a pointer) and
 * name, then the kind, type, query and text of its keel_parameter. See parameter.h for the other half. */
#define KEEL_PARAMETER(pointer_type, name, kind, type, query, text) \
    ~, (argument, , pointer_type, name, kind, type, query, text)

/* clang-format off */
#define KEEL_M_TYPED(qualifier, T, name, kind) KEEL_PARAMETER(qualifier T *, name, kind, &keel_type_of_##T, NULL, NULL)
#define KEEL_PARAMETER_query(Q, name) KEEL_PARAMETER(keel_query *, name, "query", NULL, KEEL_TYPE(Q), NULL)
#define KEEL_PARAMETER_batch(Q, name) ~, (argument, *, const Q *, name, "batch", NULL, KEEL_TYPE(Q), NULL)
#define KEEL_PARAMETER_lookup(T, name) KEEL_PARAMETER(const keel_lookup *, name, "lookup", KEEL_TYPE(T), NULL, NULL)
#define KEEL_PARAMETER_lookup_write(T, name) KEEL_PARAMETER(keel_lookup *, name, "lookup_write", KEEL_TYPE(T), NULL, NULL)
#define KEEL_PARAMETER_watch(T, name) KEEL_PARAMETER(keel_watch *, name, "watch", KEEL_TYPE(T), NULL, NULL)
#define KEEL_PARAMETER_resource(T, name) KEEL_M_TYPED(const, T, name, "resource")
#define KEEL_PARAMETER_optional_resource(T, name) KEEL_M_TYPED(const, T, name, "optional_resource")
#define KEEL_PARAMETER_read(T, name) KEEL_M_TYPED(const, T, name, "read")
#define KEEL_PARAMETER_write(T, name) KEEL_M_TYPED(, T, name, "write")
#define KEEL_PARAMETER_service(T, name) KEEL_M_TYPED(const, T, name, "service")
#define KEEL_PARAMETER_service_write(T, name) KEEL_M_TYPED(, T, name, "service_write")
#define KEEL_PARAMETER_local(T, name) KEEL_M_TYPED(, T, name, "local")
#define KEEL_PARAMETER_data(T, name) KEEL_M_TYPED(const, T, name, "data")
#define KEEL_PARAMETER_world_read(name) KEEL_PARAMETER(const keel_world *, name, "world_read", NULL, NULL, NULL)
#define KEEL_PARAMETER_world(name) KEEL_PARAMETER(keel_world *, name, "world", NULL, NULL, NULL)
#define KEEL_PARAMETER_game(name) KEEL_PARAMETER(keel_game *, name, "game", NULL, NULL, NULL)
#define KEEL_PARAMETER_call(name) KEEL_PARAMETER(keel_call *, name, "call", NULL, NULL, NULL)
/* clang-format on */

#endif
