/* A lookup parameter: one component of any entity, from inside a system. */
#ifndef KEEL_GAME_LOOKUP_H
#define KEEL_GAME_LOOKUP_H

#include <keel/world.h>

/* It belongs to the game. Each call returns false, with no report, if the entity is dead or lacks the
 * component. Naming another component than the one declared is an error. */
typedef struct keel_lookup keel_lookup;

/* Whether the entity has the component, enabled or not. */
KEEL_API bool keel_lookup_has(const keel_lookup *lookup, keel_entity entity);
/* Whether the entity has the component, and not toggled off. */
KEEL_API bool keel_lookup_enabled(const keel_lookup *lookup, keel_entity entity);

/* Copies the value, or one field, to `out`, as keel_get does. What the value owns is only lent. */
#define keel_read(lookup, entity, T, out)                                                        \
    keel_lookup_read(KEEL_M_CONST_HANDLE(keel_lookup, lookup), entity, KEEL_TYPE(T), KEEL_WHOLE, \
                     KEEL_M_OUT(T, out))
#define keel_read_field(lookup, entity, T, field, out)                                                     \
    keel_lookup_read(KEEL_M_CONST_HANDLE(keel_lookup, lookup), entity, KEEL_TYPE(T), KEEL_FIELD(T, field), \
                     KEEL_M_OUT(KEEL_M_FIELD_TYPE(T, field), out))
KEEL_API bool keel_lookup_read(const keel_lookup *lookup, keel_entity entity, const keel_type *component,
                               uint32_t field, void *out);

/* These need `lookup_write`. As with a write term, the change is immediate and raises no notice. A NULL whole
 * value is the default. */
#define keel_write(lookup, entity, T, ...)                                                            \
    KEEL_M_QUIET(keel_lookup_write(KEEL_M_OUT(keel_lookup, lookup), entity, KEEL_TYPE(T), KEEL_WHOLE, \
                                   KEEL_M_VALUE(T, __VA_ARGS__)))
#define keel_write_from(lookup, entity, T, ...)                                          \
    keel_lookup_write(KEEL_M_OUT(keel_lookup, lookup), entity, KEEL_TYPE(T), KEEL_WHOLE, \
                      KEEL_M_IN(T, (__VA_ARGS__)))
#define keel_write_field(lookup, entity, T, field, ...)                                            \
    keel_lookup_write(KEEL_M_OUT(keel_lookup, lookup), entity, KEEL_TYPE(T), KEEL_FIELD(T, field), \
                      KEEL_M_MEMBER(T, field, __VA_ARGS__))
KEEL_API bool keel_lookup_write(keel_lookup *lookup, keel_entity entity, const keel_type *component,
                                uint32_t field, const void *value);

#endif
