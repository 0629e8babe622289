/* Object pools: working objects that are costly to make, kept to be used again.
 *
 * An object that is taken is always as if fresh, so nothing but its address shows the pool's history. Pools
 * are therefore outside snapshots and hashes, and any system may use one, in parallel and in RENDER too.
 *
 * A restore neither takes objects back nor brings them back. So the simulation puts back within a tick what
 * it took, never keeps the pointer in a component, state or local, and never orders by address. The view and
 * the host may keep objects for as long as they like. Those still out when the game is destroyed are
 * reported, and destroyed, after the services that were injected with their pool. */
#ifndef KEEL_MODULES_OBJECT_POOL_H
#define KEEL_MODULES_OBJECT_POOL_H

#include <keel/game.h>

/* "keel.object_pool". keel_add_object_pool adds it. */
KEEL_API const keel_module keel_object_pool_module;

/* The callbacks run on the thread that takes or puts back, so several may run at once, on different objects.
 * They must not use the game or its pools. */
typedef struct keel_object_pool_desc {
    size_t keep; /* how many wait to be used again; any more that come back are destroyed. 0: 64 */
    /* Optional. Prepares a new object, which holds the type's default. Returns false, having kept nothing, if
     * it cannot. */
    bool (*create)(void *object, void *context);
    /* Runs on every object as it is taken, a new one too, and must leave nothing of an earlier use to be
     * seen. NULL: it gets the type's default, which will not do with `create` or `destroy`. */
    void (*reset)(void *object, void *context);
    /* Optional. Frees what the object owns; the pool frees the object itself. */
    void (*destroy)(void *object, void *context);
    void *context; /* it must outlive the game */
} keel_object_pool_desc;

/* keel_add_object_pool(builder, Path, .keep = 8). T is a reflected type that owns no memory of itself, or any
 * struct with KEEL_OPAQUE. */
#define keel_add_object_pool(builder, ...)                                                            \
    KEEL_M_QUIET(keel_builder_add_object_pool(KEEL_M_HANDLE(keel_builder, builder),                   \
                                              &KEEL_M_JOIN(keel_type_of_, KEEL_M_FIRST(__VA_ARGS__)), \
                                              KEEL_M_OPTIONS(keel_object_pool_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_object_pool(keel_builder *builder, const keel_type *type,
                                           const keel_object_pool_desc *desc);

/* The objects of one type. It belongs to the game. */
typedef struct keel_object_pool keel_object_pool;

/* For systems, conditions and services. It conflicts with nothing. */
#define KEEL_PARAMETER_object_pool(T, name) \
    KEEL_PARAMETER(keel_object_pool *, name, "object_pool", KEEL_TYPE(T), NULL, NULL)

/* It lasts as long as the game. NULL, with a report, if there is none. */
#define keel_object_pool_of(game, T) keel_game_object_pool(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T))
KEEL_API keel_object_pool *keel_game_object_pool(keel_game *game, const keel_type *type);

/* An object at its type's alignment, which never moves. It is the caller's until it is put back. NULL, with a
 * report, on failure. */
#define keel_take_object(pool, T) \
    ((T *)keel_object_pool_take(KEEL_M_HANDLE(keel_object_pool, pool), KEEL_TYPE(T)))
KEEL_API void *keel_object_pool_take(keel_object_pool *pool, const keel_type *type);

/* Anyone may put back what another took. A pointer that is not out of this pool is refused, without being
 * followed. It accepts NULL, and allocates nothing. */
KEEL_API bool keel_object_pool_put(keel_object_pool *pool, void *object);

#endif
