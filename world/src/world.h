/* The world's own struct, and the checks that every change begins with. */
#ifndef KW_WORLD_H
#define KW_WORLD_H

#include "base/array.h"
#include "base/map.h"
#include "storage/component.h"
#include "storage/index.h"
#include "storage/scratch.h"
#include "storage/table.h"

struct keel_world {
    /* Writes are stamped with this. It rises whenever someone needs to tell later writes from earlier
     * ones. */
    uint64_t version;
    uint32_t locks;            /* one thread counts them, and any may look */
    uint32_t callbacks;        /* listeners and hooks in progress */
    ARRAY(chunk_entry) chunks; /* by chunk id */
    entity_index index;

    uint32_t free_chunk; /* the first vacant id, plus one */
    uint32_t loops;      /* that are open; any thread counts them */
    size_t visible_count;

    map tables_by_signature;
    ARRAY(table *) tables;
    map components_by_key;
    map components_by_name; /* by the high half of the key; chained */
    ARRAY(component *) components;

    keel_query *queries;
    keel_query *unfiled_queries; /* those that need no one component */
    keel_query *everything;      /* matches all tables, hidden too, and so holds their order */
    bool has_retired;            /* queries that were destroyed during a loop are not yet freed; atomic */

    ARRAY(keel_listener *) listeners;
    size_t dependant_listeners;
    uint32_t holds;
    ARRAY(keel_notice) held;
    bool notifying; /* the innermost callback is a notice */
    bool mending;   /* or a `mend` */

    map names_by_entity;
    map names_by_text; /* by hash; chained */
    uint64_t names_version;

    ARRAY(keel_watch *) watches;
    keel_snapshot *snapshots; /* those that last met this world */
    bool snapshots_lock;
    bool ticking;
    const char *owner;

    scratch scratch;
    keel_chunk_pool *pool;
    union {
        keel_heap heap;
        struct {
            keel_allocator allocator;
            keel_error_handler on_error;
        };
    };
};

#define FAIL(world, code, ...) \
    (keel_error_report((world) ? &(world)->on_error : NULL, KEEL_ERROR_##code, __VA_ARGS__), false)
#define OUT_OF_MEMORY(world, doing) FAIL(world, MEMORY, "out of memory " doing)

static inline uint64_t world_version(const keel_world *world)
{
    return __atomic_load_n(&world->version, __ATOMIC_RELAXED);
}

/* Returns a version that no earlier write exceeds and that every later one does. */
static inline uint64_t world_mark(keel_world *world)
{
    return __atomic_fetch_add(&world->version, 1, __ATOMIC_RELAXED);
}

static inline uint32_t world_locks(const keel_world *world)
{
    return __atomic_load_n(&world->locks, __ATOMIC_RELAXED);
}

/* Nonzero while there is a loop or a lock. */
static inline uint32_t world_loops(const keel_world *world)
{
    return __atomic_load_n(&world->loops, __ATOMIC_RELAXED) | world_locks(world);
}

/* Whether any change is allowed. */
INLINE bool world_is_free(const keel_world *world)
{
    return LIKELY(world && !(world->callbacks | world_loops(world)));
}

/* What a caller is doing, for messages: "cannot <verb> <component> <preposition> <entity>". */
typedef struct action {
    const char *verb;
    const keel_type *component;
    const char *preposition;
    keel_entity entity;
} action;

/* Each reports why `action` is refused. */
__attribute__((cold)) void kw_report_locked(const keel_world *world, action action);
__attribute__((cold)) void kw_report_dead(const keel_world *world, action action);
__attribute__((cold)) void kw_report_refused(const keel_world *world, keel_error_code code, action action,
                                             const char *reason);

/* These are macros so that the action is only built on failure. */
#define ACTION(...) ((struct action){.verb = __VA_ARGS__})
#define MAY_WRITE(world, ...) \
    (LIKELY((world) && !(world)->callbacks) || (kw_report_locked(world, ACTION(__VA_ARGS__)), false))
#define MAY_SET(world, ...)                                           \
    (LIKELY((world) && !((world)->callbacks | world_locks(world))) || \
     (kw_report_locked(world, ACTION(__VA_ARGS__)), false))
#define MAY_RESTRUCTURE(world, ...) \
    (world_is_free(world) || (kw_report_locked(world, ACTION(__VA_ARGS__)), false))
#define DEAD(world, ...) (kw_report_dead(world, ACTION(__VA_ARGS__)), false)
#define REFUSE(world, code, reason, ...) \
    (kw_report_refused(world, KEEL_ERROR_##code, ACTION(__VA_ARGS__), reason), false)

#define LOOP_REASON \
    "a loop is open or systems are running; make the change afterwards or, in a game, record a command"
#define MANAGED_REASON "it is kept by a module, and only that module's calls can change it"
#define UNMANAGED(world, type, verb, ...) \
    (LIKELY(!type_is_managed(type)) || REFUSE(world, ACCESS, MANAGED_REASON, verb, type, __VA_ARGS__))

/* Whether it has no owner. Otherwise reports that `what` cannot be destroyed. */
bool kw_check_unowned(const keel_world *world, const char *owner, const char *what);

#endif
