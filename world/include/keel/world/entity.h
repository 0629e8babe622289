/* One entity at a time: spawning, reading, changing and despawning.
 *
 * A change is structural if it spawns or despawns, or adds or removes a component. It is refused while a loop
 * is open. Storing a value that has hooks hands it over, unless the call fails, and destroys the value that
 * was there. Reading one only lends it, so never store that back: set a field, or store a copy. Lists and
 * strings are copied instead (see list.h).
 *
 * keel_get, keel_get_field and keel_enable are partly inline. GCC refuses that, as it does intrinsics, in a
 * function with target("arch=..."); name the features there, as in target("avx2"), or call the function. */
#ifndef KEEL_WORLD_ENTITY_H
#define KEEL_WORLD_ENTITY_H

#include <keel/world/value.h>

#include <stdio.h>

/* keel_spawn(world, KEEL_VALUE(Position, 1, 2), KEEL_DEFAULT(Frozen)). Of a repeated component, the last
 * wins. */
#define keel_spawn(...) \
    KEEL_M_QUIET(       \
        keel_entity_spawn(KEEL_M_HANDLE(keel_world, KEEL_M_FIRST(__VA_ARGS__)), KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API keel_entity keel_entity_spawn(keel_world *world, const keel_value *values, size_t count);

/* Its dependants (see listener.h) go first. An entity that is not alive is an error, as in every change. */
#define keel_despawn(world, entity) keel_entity_despawn(KEEL_M_HANDLE(keel_world, world), entity)
KEEL_API bool keel_entity_despawn(keel_world *world, keel_entity entity);

/* False for any other handle: despawned, reserved, null or made up. */
#define keel_alive(world, entity) keel_entity_alive(KEEL_M_CONST_HANDLE(keel_world, world), entity)
KEEL_API bool keel_entity_alive(const keel_world *world, keel_entity entity);

/* True also for a component that is switched off. */
#define keel_has(world, entity, T) \
    keel_entity_has(KEEL_M_CONST_HANDLE(keel_world, world), entity, KEEL_TYPE(T))
KEEL_API bool keel_entity_has(const keel_world *world, keel_entity entity, const keel_type *component);

/* Copies the value out. False, leaving `out` alone, if the entity is dead or lacks the component. */
#define keel_get(world, entity, T, out) \
    keel_m_get(KEEL_M_CONST_HANDLE(keel_world, world), entity, KEEL_TYPE(T), KEEL_M_OUT(T, out))
KEEL_API bool keel_entity_get(const keel_world *world, keel_entity entity, const keel_type *component,
                              void *out);

/* The same for one field. */
#define keel_get_field(world, entity, T, field, out)                                                     \
    keel_m_get_field(KEEL_M_CONST_HANDLE(keel_world, world), entity, KEEL_TYPE(T), KEEL_FIELD(T, field), \
                     KEEL_M_OUT(KEEL_M_FIELD_TYPE(T, field), out), sizeof(KEEL_M_FIELD_TYPE(T, field)))
KEEL_API bool keel_entity_get_field(const keel_world *world, keel_entity entity, const keel_type *component,
                                    uint32_t field, void *out);

/* Stores a whole value (NULL: the default), adding the component if it is missing. */
#define keel_set(world, entity, T, ...)                                                  \
    KEEL_M_QUIET(keel_entity_set(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T), \
                                 KEEL_M_VALUE(T, __VA_ARGS__)))
/* The same, from a struct that you have. */
#define keel_set_from(world, entity, T, ...) \
    keel_entity_set(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_entity_set(keel_world *world, keel_entity entity, const keel_type *component,
                              const void *value);

/* Stores one field; a missing component is added with its default first. A field that holds a pointer which
 * the component owns cannot be set alone. */
#define keel_set_field(world, entity, T, field, ...)                                                    \
    keel_entity_set_field(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T), KEEL_FIELD(T, field), \
                          KEEL_M_MEMBER(T, field, __VA_ARGS__))
KEEL_API bool keel_entity_set_field(keel_world *world, keel_entity entity, const keel_type *component,
                                    uint32_t field, const void *value);

/* Overwrites a field, or KEEL_WHOLE (NULL: the default), as a write term would: it adds nothing, tells no
 * listener, and may run beside other threads. False, with no report, if the entity is dead or lacks the
 * component. */
KEEL_API bool keel_entity_write(keel_world *world, keel_entity entity, const keel_type *component,
                                uint32_t field, const void *value);

/* Adds the default. An entity that has the component keeps its value. */
#define keel_add(world, entity, T) keel_entity_add(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T))
KEEL_API bool keel_entity_add(keel_world *world, keel_entity entity, const keel_type *component);

/* Removing what the entity lacks succeeds and does nothing. */
#define keel_remove(world, entity, T) \
    keel_entity_remove(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T))
KEEL_API bool keel_entity_remove(keel_world *world, keel_entity entity, const keel_type *component);

/* Switches a toggleable component. Queries take one that is off for absent; get, set and has do not. This is
 * not structural: an open loop sees it in the batches that it has yet to hand out. A batch ends wherever the
 * switch differs, so scattered ones make loops many times slower; a bool field is then better. */
#define keel_enable(world, entity, T, enabled) \
    keel_m_enable(KEEL_M_HANDLE(keel_world, world), entity, KEEL_TYPE(T), enabled)
KEEL_API bool keel_entity_enable(keel_world *world, keel_entity entity, const keel_type *component,
                                 bool enabled);

/* Whether the entity has the component, switched on. */
#define keel_enabled(world, entity, T) \
    keel_entity_enabled(KEEL_M_CONST_HANDLE(keel_world, world), entity, KEEL_TYPE(T))
KEEL_API bool keel_entity_enabled(const keel_world *world, keel_entity entity, const keel_type *component);

/* The name is copied; NULL or "" removes it. Names need not be unique. */
KEEL_API bool keel_entity_set_name(keel_world *world, keel_entity entity, const char *name);
/* NULL if it has none. Valid until the entity is renamed or despawned, or the world is restored. */
KEEL_API const char *keel_entity_name(const keel_world *world, keel_entity entity);
/* Of the visible entities with that name, the one with the lowest index; or the null entity. */
KEEL_API keel_entity keel_entity_find(const keel_world *world, const char *name);
/* Steps through all that have it, hidden ones too, from a null `after` to a null result. The order depends on
 * the world's past, so a simulation must not rely on it. */
KEEL_API keel_entity keel_entity_next_named(const keel_world *world, const char *name, keel_entity after);

/* The entity's components, sorted by name, and their count. Valid until the next trim. NULL if it is dead. */
KEEL_API const keel_type *const *keel_entity_components(const keel_world *world, keel_entity entity,
                                                        size_t *count);

/* Prints one line to `file` (NULL: stdout), such as: 12v3 "ship" Frozen Position{x: 1, y: 2} */
KEEL_API void keel_entity_print(const keel_world *world, keel_entity entity, FILE *file);
/* The same text with no newline. Like snprintf, it writes what fits and returns the whole length. */
KEEL_API size_t keel_entity_format(const keel_world *world, keel_entity entity, char *text, size_t capacity);

#include <keel/world/private/shortcut.h>

#endif
