/* Commands: structural changes recorded by systems, and applied together in UPDATE_POST or at another flush.
 *
 * They apply in the order of system, batch and recording, whichever thread recorded them. An entity's
 * commands merge into at most one move, made where its first command stands: the last write wins, add then
 * remove leaves nothing, remove then add starts from the default, and a despawn is final. A command on an
 * entity that is dead by then is skipped and counted.
 *
 * Recording a value stores it, as keel_set does. Its type's descriptor must last until the flush. */
#ifndef KEEL_MODULES_COMMANDS_H
#define KEEL_MODULES_COMMANDS_H

#include <keel/game/system.h>

/* "keel.commands" */
KEEL_API const keel_module keel_commands_module;

/* An optional resource. */
typedef struct keel_commands_config {
    bool strict; /* a skipped command is also an error, naming the system that recorded it */
} keel_commands_config;
KEEL_OPAQUE(keel_commands_config);

/* Where commands are recorded. A recording that fails is reported, and records nothing. A parameter is for
 * its own system, while that runs. */
typedef struct keel_commands keel_commands;

/* (commands, name). Systems that have it never overlap, since each spawn takes the next handle. */
#define KEEL_PARAMETER_commands(name) KEEL_PARAMETER(keel_commands *, name, "commands", NULL, NULL, NULL)

/* The same queue, for the host between ticks and for code that has the game to itself. It belongs to the
 * game. NULL, with a report, anywhere else. */
KEEL_API keel_commands *keel_game_commands(keel_game *game);

/* Returns the real handle, which is alive from the flush. In a batch system it returns a placeholder instead,
 * which becomes the real handle within that batch's commands and events, and is otherwise never alive. */
#define keel_cmd_spawn(...)                                                                   \
    KEEL_M_QUIET(keel_commands_spawn(KEEL_M_HANDLE(keel_commands, KEEL_M_FIRST(__VA_ARGS__)), \
                                     KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API keel_entity keel_commands_spawn(keel_commands *commands, const keel_value *values, size_t count);

/* The entity lives until the flush. */
#define keel_cmd_despawn(commands, entity) \
    keel_commands_despawn(KEEL_M_HANDLE(keel_commands, commands), entity)
KEEL_API bool keel_commands_despawn(keel_commands *commands, keel_entity entity);

/* These mean what keel_set and its kin do, so a NULL whole value is the default. */
#define keel_cmd_set(commands, entity, T, ...) \
    KEEL_M_QUIET(                              \
        KEEL_M_RECORD(commands, entity, KEEL_EDIT_SET, 0, KEEL_TYPE(T), KEEL_M_VALUE(T, __VA_ARGS__)))
#define keel_cmd_set_from(commands, entity, T, ...) \
    KEEL_M_RECORD(commands, entity, KEEL_EDIT_SET, 0, KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
#define keel_cmd_set_field(commands, entity, T, field, ...)                                  \
    KEEL_M_RECORD(commands, entity, KEEL_EDIT_SET_FIELD, KEEL_FIELD(T, field), KEEL_TYPE(T), \
                  KEEL_M_MEMBER(T, field, __VA_ARGS__))
#define keel_cmd_add(commands, entity, T) \
    KEEL_M_RECORD(commands, entity, KEEL_EDIT_ADD, 0, KEEL_TYPE(T), NULL)
#define keel_cmd_remove(commands, entity, T) \
    KEEL_M_RECORD(commands, entity, KEEL_EDIT_REMOVE, 0, KEEL_TYPE(T), NULL)
#define keel_cmd_enable(commands, entity, T, enabled) \
    KEEL_M_RECORD(commands, entity, (enabled) ? KEEL_EDIT_ENABLE : KEEL_EDIT_DISABLE, 0, KEEL_TYPE(T), NULL)
#define KEEL_M_RECORD(commands, entity, ...) \
    keel_commands_edit(KEEL_M_HANDLE(keel_commands, commands), entity, KEEL_M_STRUCT(keel_edit, __VA_ARGS__))
KEEL_API bool keel_commands_edit(keel_commands *commands, keel_entity entity, keel_edit edit);

typedef enum keel_recorded {
    KEEL_RECORDED_NOTHING,
    KEEL_RECORDED_PRESENT, /* the entity will have the component */
    KEEL_RECORDED_REMOVED,
    KEEL_RECORDED_DESPAWNED,
} keel_recorded;

/* Reads back what this run of the system (in a batch system, this batch) has recorded for one component of an
 * entity, and plays it onto `value`, which may be NULL. Fill `value` with the entity's present one first, if
 * single fields may have been set. What it owns is only lent, until the flush. */
#define keel_cmd_peek(commands, entity, T, value) \
    keel_commands_peek(KEEL_M_HANDLE(keel_commands, commands), entity, KEEL_TYPE(T), KEEL_M_OUT(T, value))
KEEL_API keel_recorded keel_commands_peek(keel_commands *commands, keel_entity entity,
                                          const keel_type *component, void *value);

/* A custom command is a reflected type with a handler, which has the game to itself. Commands do not merge
 * across one. What handlers record is applied in the same flush, as the next group; past this many groups the
 * flush reports an error and leaves the rest for the next. */
#define KEEL_COMMAND(T, ...) KEEL_STRUCT(T, __VA_ARGS__)
#define KEEL_MAX_COMMAND_GROUPS 64

/* `payload` is lent for the call, and NULL for a tag. */
typedef void keel_command_handler(keel_game *game, const void *payload);

/* Give `handler` or `spawn`. */
typedef struct keel_command_desc {
    keel_command_handler *handler;
    /* For a handler. Despawns that were recorded before it, in its group, wait until it has been applied. */
    bool before_despawns;
    /* For keel_commands_custom_spawn. It brings the reserved `entity` to life, ending with the edits, which
     * are all that has merged for it. If it returns false it has kept none of them, and the handle never
     * lives. */
    bool (*spawn)(keel_game *game, const void *payload, keel_entity entity, const keel_edit *edits,
                  size_t count);
} keel_command_desc;

/* keel_add_command(builder, Explode, explode) */
#define keel_add_command(builder, T, ...)                                                     \
    KEEL_M_QUIET(keel_builder_add_command(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), \
                                          KEEL_M_LITERAL(keel_command_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_command(keel_builder *builder, const keel_type *type,
                                       const keel_command_desc *desc);

/* keel_cmd_custom(commands, Explode, .radius = 3). The payload is stored, as a component's value is. No
 * value, or NULL, records a tag or the type's default. */
#define keel_cmd_custom(commands, ...) \
    KEEL_M_ADD(keel_commands_custom, KEEL_M_HANDLE(keel_commands, commands), __VA_ARGS__)
#define keel_cmd_custom_from(commands, T, ...) \
    keel_commands_custom(KEEL_M_HANDLE(keel_commands, commands), KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_commands_custom(keel_commands *commands, const keel_type *type, const void *payload);
/* A spawn that a command's `spawn` callback makes. It merges, and gives a handle, as keel_cmd_spawn does.
 * Its payload is as above. */
KEEL_API keel_entity keel_commands_custom_spawn(keel_commands *commands, const keel_type *type,
                                                const void *payload);

/* For a module's own recording calls: the game, to read. */
KEEL_API const keel_game *keel_commands_game(const keel_commands *commands);
/* Reports under the recording system's name. Returns false. */
KEEL_API bool keel_commands_fail(const keel_commands *commands, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));

/* For a handler that cannot apply its command: reports why, with the system that recorded it. KEEL_ERROR_DEAD
 * counts it as skipped instead, and is reported only in strict mode. */
KEEL_API void keel_game_drop_command(keel_game *game, keel_entity entity, keel_error_code code,
                                     const char *reason);

/* The name of the module's own flush, in UPDATE_POST. Systems of that stage that run after it have their
 * commands applied in the next tick. */
#define KEEL_FLUSH "keel.flush"

/* A system for more flushes:
 *
 *   keel_add_system(builder, KEEL_UPDATE, keel_flush, .name = "after_collisions"); */
KEEL_API const keel_function keel_function_of_keel_flush;

/* Flushes now. For the host between ticks, or an exclusive system. */
KEEL_API bool keel_game_flush(keel_game *game);

/* How many commands have been skipped so far. A diagnostic, outside snapshots and hashes. */
KEEL_API uint64_t keel_game_skipped_commands(const keel_game *game);

/* A list of commands to submit later, any number of times, as a timer does. Its spawns return placeholders,
 * which become new entities at each submission. It is the caller's, for one thread at a time, and outside
 * snapshots. Destroy it before the game is gone. */
KEEL_API keel_commands *keel_commands_create(keel_game *game);
/* Destroys its values too. True for NULL. Refused for anything but such a list. */
KEEL_API bool keel_commands_destroy(keel_commands *list);
/* For a list that a module lends to its users, as keel_query_set_owner is for a query. */
KEEL_API void keel_commands_set_owner(keel_commands *list, const char *owner);
/* Empties it, and keeps its memory. */
KEEL_API bool keel_commands_clear(keel_commands *list);
/* Records a copy of each command of the list, all or none. A list of another game is refused. */
KEEL_API bool keel_commands_submit(keel_commands *commands, const keel_commands *list);
/* Replaces the entities that the list's commands name and hold, as keel_value_remap does. */
KEEL_API bool keel_commands_remap(keel_commands *list, keel_entity (*map)(keel_entity entity, void *context),
                                  void *context);
/* For the store of a module that keeps lists. Reading replaces the list's commands. */
KEEL_API void keel_commands_write(const keel_commands *list, keel_section *section);
KEEL_API bool keel_commands_read(keel_commands *list, keel_section *section);

#endif
