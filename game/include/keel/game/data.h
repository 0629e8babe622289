/* Data that belongs to the game rather than to an entity.
 *
 *   resource   read-only once the game is built; outside snapshots and hashes
 *   state      reflected and mutable; systems ask to `read` or `write` it
 *   input      a state that only the host sets and that each tick latches: the one way in for outside data */
#ifndef KEEL_GAME_DATA_H
#define KEEL_GAME_DATA_H

#include <keel/game/builder.h>
#include <keel/game/private/macros.h>

/* Lets an existing type be a resource. A type from KEEL_STRUCT can be one as it is. It is known by
 * its name, which a second argument can replace: KEEL_RESOURCE(Level, named("editor.Level")). */
#define KEEL_RESOURCE(...) \
    KEEL_M_PLAIN_TYPE(KEEL_M_FIRST(__VA_ARGS__), KEEL_M_NAME_OF(__VA_ARGS__), KEEL_KIND_BYTES)

/* Declares a state or an input, with the fields and options of a component. */
#define KEEL_STATE(T, ...) KEEL_STRUCT(T, __VA_ARGS__)

/* Each takes a type and then its first value, which it stores as keel_set does; with no value, the type's
 * default. A type can be added once. An input is plain data, with no hooks, lists or strings. In C++,
 * the type must be trivially copyable; any other resource can be borrowed. */
#define keel_add_resource(builder, ...) KEEL_M_ADD_DATA(keel_builder_add_resource, builder, __VA_ARGS__)
#define keel_add_resource_from(builder, T, ...) \
    KEEL_M_ADD_DATA_FROM(keel_builder_add_resource, builder, T, (__VA_ARGS__))
#define keel_add_state(builder, ...) KEEL_M_ADD_DATA(keel_builder_add_state, builder, __VA_ARGS__)
#define keel_add_state_from(builder, T, ...) \
    KEEL_M_ADD_DATA_FROM(keel_builder_add_state, builder, T, (__VA_ARGS__))
#define keel_add_input(builder, ...) KEEL_M_ADD_DATA(keel_builder_add_input, builder, __VA_ARGS__)
#define keel_add_input_from(builder, T, ...) \
    KEEL_M_ADD_DATA_FROM(keel_builder_add_input, builder, T, (__VA_ARGS__))
KEEL_API bool keel_builder_add_resource(keel_builder *builder, const keel_type *type, const void *value);
KEEL_API bool keel_builder_add_state(keel_builder *builder, const keel_type *type, const void *value);
KEEL_API bool keel_builder_add_input(keel_builder *builder, const keel_type *type, const void *value);

/* The game keeps the pointer. What it points to must not change while the game lives. */
#define keel_borrow_resource(builder, T, ...)                                        \
    keel_builder_borrow_resource(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), \
                                 KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_builder_borrow_resource(keel_builder *builder, const keel_type *type, const void *value);

/* These pointers stay the same for the game's life. NULL, with no report, if it has no such thing. For an
 * input, keel_state gives the value that the latest tick latched. An ordinary system must declare `read`
 * instead, or it may race with a writer. */
#define keel_resource(game, T) \
    ((const T *)keel_game_resource(KEEL_M_CONST_HANDLE(keel_game, game), KEEL_TYPE(T)))
KEEL_API const void *keel_game_resource(const keel_game *game, const keel_type *type);
#define keel_state(game, T) ((const T *)keel_game_state(KEEL_M_CONST_HANDLE(keel_game, game), KEEL_TYPE(T)))
KEEL_API const void *keel_game_state(const keel_game *game, const keel_type *type);

/* Copies in what the next tick, and those after it, will latch (NULL: the default). For the host between
 * ticks, or RENDER. */
#define keel_set_input(game, T, ...) \
    KEEL_M_QUIET(                    \
        keel_game_set_input(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T), KEEL_M_VALUE(T, __VA_ARGS__)))
#define keel_set_input_from(game, T, ...) \
    keel_game_set_input(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_game_set_input(keel_game *game, const keel_type *type, const void *value);

/* Write access to a state, for the host between ticks and for code that has the game to itself. NULL, with a
 * report, anywhere else, or if the game has no such state. */
#define keel_edit_state(game, T) ((T *)keel_game_edit_state(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T)))
KEEL_API void *keel_game_edit_state(keel_game *game, const keel_type *type);

typedef enum keel_data_role {
    KEEL_DATA_RESOURCE,
    KEEL_DATA_STATE,
    KEEL_DATA_INPUT,
} keel_data_role;

typedef struct keel_data_info {
    keel_data_role role;
    const keel_type *type;
    const void *value; /* both pointers last as long as the game */
} keel_data_info;

/* Lists resources, states and inputs in the order added. Returns false past the last. */
KEEL_API bool keel_game_data_at(const keel_game *game, size_t index, keel_data_info *info);

#endif
