/* A world as a whole: its lifetime, its memory, its components and its hash. */
#ifndef KEEL_WORLD_STORAGE_H
#define KEEL_WORLD_STORAGE_H

#include <keel/world/type.h>

/* Slots in one world, whether living, free, reserved or retired. */
#define KEEL_MAX_ENTITIES 0x7fff0000u
/* On one entity. */
#define KEEL_MAX_ENTITY_COMPONENTS 1024

/* Keeps chunks that one world has let go for the next that needs one. Worlds on any thread may share it. */
typedef struct keel_chunk_pool keel_chunk_pool;

typedef struct keel_chunk_pool_desc {
    keel_allocator allocator;
    keel_error_handler on_error;
} keel_chunk_pool_desc;

/* The caller owns it. Full-size chunks come from its allocator, and all else from each world's. */
KEEL_API keel_chunk_pool *keel_chunk_pool_create(const keel_chunk_pool_desc *desc);
/* The pool lasts until its worlds are destroyed too. */
KEEL_API void keel_chunk_pool_destroy(keel_chunk_pool *pool);

typedef struct keel_world_desc {
    keel_allocator allocator;
    keel_error_handler on_error;
    keel_chunk_pool *chunk_pool; /* NULL: a pool of its own */
    /* The last generation of a slot, after which it is retired. Lower it to keep handles in fewer bits, such
     * as the 53 of a double. Worlds that share snapshots or saves need the same. 0: UINT32_MAX. */
    uint32_t last_generation;
} keel_world_desc;

/* The caller owns it. A NULL desc gives every default. */
KEEL_API keel_world *keel_world_create(const keel_world_desc *desc);

/* Its queries, listeners and watches end with it. Listeners first hear of every entity, while all are still
 * readable. Refused inside a loop or a callback. */
KEEL_API bool keel_world_destroy(keel_world *world);

/* Despawns every entity, hidden ones too, and needs no memory to do so. Listeners first hear of them all.
 * Reserved handles stay reserved. */
KEEL_API bool keel_world_clear(keel_world *world);

/* Living entities, without the hidden ones. */
KEEL_API size_t keel_world_count(const keel_world *world);

/* Drops empty tables and returns unused memory to the allocator, the pool's included. It counts as
 * structural, but changes no handle, order or hash. */
KEEL_API bool keel_world_trim(keel_world *world);

/* A hash of all that decides the world's future: values, row order, toggles, names, watches, generations, and
 * the order in which slots will be reused. It is the same on every platform. */
KEEL_API uint64_t keel_world_hash(const keel_world *world);

/* Storing or querying a component registers it, so this is needed only to find it by name beforehand. Returns
 * the world's own copy, which lives as long as the world. Another shape under a known name is an error. */
KEEL_API const keel_type *keel_world_register(keel_world *world, const keel_type *component);

/* Takes the hooks and the default from `component` again, as after reloading the library that declares it. */
KEEL_API bool keel_world_rebind(keel_world *world, const keel_type *component);

/* The world's copy of the component with that name. NULL if it has not met it. */
KEEL_API const keel_type *keel_world_find_component(const keel_world *world, const char *name);

/* Its components, in the order that it met them. NULL past the last. */
KEEL_API const keel_type *keel_world_component_at(const keel_world *world, size_t index);

/* Writes up to `capacity` living entities, hidden ones too, in iteration order. Returns how many there
 * are. */
KEEL_API size_t keel_world_entities(const keel_world *world, keel_entity *entities, size_t capacity);

#endif
