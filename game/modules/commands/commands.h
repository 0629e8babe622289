/* What the files of the commands module share.
 *
 * Systems that hold commands never overlap, so the order of recording is the order of applying, and there is
 * one queue. Ordinary systems append to it directly. Each lane of a batch system has a list of its own, which
 * joins the queue when the system ends. */
#ifndef KG_COMMANDS_H
#define KG_COMMANDS_H

#include "support/array.h"
#include "support/module.h"

#include <keel/game.h>

/* Other commands have a keel_edit_kind. Files hold these numbers, so there is room for more of those. */
enum {
    COMMAND_SPAWN = 32,
    COMMAND_DESPAWN,
    COMMAND_CUSTOM,
    COMMAND_CUSTOM_SPAWN
};

#define NONE UINT32_MAX
#define GENERATION_SPREAD 0x01000193u

/* A detached list's placeholders have generation 0, which no other handle has, and this bit in their
 * index, as a batch's do. */
#define DETACHED_BIT 0x80000000u

typedef struct command {
    keel_entity entity;
    const keel_type *type;
    const char *origin; /* the system that recorded it; NULL for any other code */
    uint32_t payload;   /* an offset, or NONE */
    uint32_t link;      /* another command on its entity: the one before for peek, the next in a flush */
    uint8_t kind;
    uint8_t field;
    bool has_lists; /* its payload has, and they are its own */
    bool leads;     /* in a flush, it is its entity's first */
} command;

typedef struct command_list {
    ARRAY(command) commands;
    buffer payloads;
    const keel_commands *peeker; /* whose chains the links form */
} command_list;

/* Finds an entity's latest command in a list: open addressing over the commands' positions. */
typedef struct entity_table {
    ARRAY(uint32_t) cells;
    size_t mask;
} entity_table;

typedef ARRAY(keel_entity) handle_list;

typedef struct keel_command_queue keel_command_queue;
KEEL_SERVICE(keel_command_queue);

typedef enum recorder_role {
    RECORDER_DIRECT, /* appends to the queue */
    RECORDER_LANE,
    RECORDER_DETACHED,
} recorder_role;

struct keel_commands {
    command_list *list;
    keel_command_queue *queue;
    keel_call *call; /* NULL for the host's, and for a detached list */
    const char *origin;
    recorder_role role;
    uint64_t plain_key; /* of the latest component that passed the checks, and has no lists */
    command_list own;
    uint32_t spawn_count; /* of a detached list */
    const char *owner;    /* that has lent it */
    handle_list handles;  /* for the spawns of a list being submitted */

    /* Peek sees the commands from `scope` on, and has tabled those before `tabled`. */
    size_t scope;
    size_t tabled;
    uint64_t scope_id; /* the batch or, on the queue, the generation that `scope` belongs to */
    entity_table table;
};

typedef struct custom_command {
    const keel_type *type;
    keel_command_desc desc;
} custom_command;

struct keel_command_queue {
    keel_game *game;
    keel_world *world;
    const keel_allocator *allocator;
    command_list pending;
    uint64_t generation; /* rises whenever `pending` is taken or replaced */
    keel_commands host;
    const custom_command *customs;
    size_t custom_count;
    bool strict;
    uint64_t skipped;
    const keel_call *bound; /* the latest lane to be given commands */

    bool flushing;
    command_list applying;
    entity_table table;
    ARRAY(keel_edit) edits;
    uint64_t known_key;     /* of the latest component that the world accepted */
    const command *current; /* the custom one being applied */
    bool postponing;        /* a command that comes before despawns lies ahead */
    ARRAY(const command *) postponed;
};

/* 0 unless the type's key is at hand. */
static inline uint64_t remembered_key(const keel_type *type)
{
    return LIKELY(type && type->key) ? __atomic_load_n(type->key, __ATOMIC_RELAXED) : 0;
}

static inline void *payload_of(const command_list *list, const command *command)
{
    return command->payload == NONE ? NULL : list->payloads.bytes + command->payload;
}

/* Whether its payload is a whole value, which may own memory. */
static inline bool carries_value(const command *command)
{
    return command->payload != NONE && command->kind != KEEL_EDIT_SET_FIELD;
}

static inline bool is_spawn(const command *command)
{
    return command->kind == COMMAND_SPAWN || command->kind == COMMAND_CUSTOM_SPAWN;
}

/* What its payload is an array of. */
static inline const keel_type *payload_type(const command *command, size_t *count)
{
    const keel_field *field =
        command->kind == KEEL_EDIT_SET_FIELD ? &command->type->fields[command->field] : NULL;
    *count = field && field->count ? field->count : 1;
    return field ? field->type : command->type;
}

/* The world copies lists, so these are still the command's once it has been applied. */
static inline void discard_lists(const command_list *list, const command *command)
{
    size_t count = 0;
    const keel_type *type = UNLIKELY(command->has_lists) ? payload_type(command, &count) : NULL;
    for (size_t index = 0; index < count; index++)
        keel_value_destroy(type, (unsigned char *)payload_of(list, command) + index * type->size);
}

static inline void discard_payload(const command_list *list, const command *command)
{
    if (carries_value(command) && command->type->hooks)
        keel_value_destroy(command->type, payload_of(list, command));
    discard_lists(list, command);
}

static inline uint32_t *table_cell(const entity_table *table, const command_list *list, keel_entity entity)
{
    /* The top bits of this product spread a dense range of indices with hardly a collision. */
    size_t at =
        (size_t)(((uint64_t)(uint32_t)((keel_index(entity) + keel_generation(entity) * GENERATION_SPREAD) *
                                       0x9e3779b9u) *
                  (table->mask + 1)) >>
                 32);
    while (table->cells.items[at] != NONE && list->commands.items[table->cells.items[at]].entity != entity)
        at = (at + 1) & table->mask;
    return &table->cells.items[at];
}

/* Empties the table, with room for `count` entities. Does not report. */
bool kg_entity_table_reset(const keel_allocator *allocator, entity_table *table, size_t count);

/* Every call on a keel_commands begins with the first. Both report failure. */
bool kg_commands_open(keel_commands *commands);
bool kg_commands_check_type(const keel_commands *commands, const keel_type *type);

/* Makes room for more commands, with payloads of `size` bytes in all. Reports failure. */
bool kg_commands_reserve(keel_commands *commands, size_t count, size_t size, size_t alignment);

/* Appends a command, storing `payload` unless that is NULL. Reports failure. */
bool kg_commands_append(keel_commands *commands, command command, const void *payload);

/* A handle for a spawn, or the null entity with a report. */
keel_entity kg_commands_new_handle(keel_commands *commands);

const custom_command *kg_custom_command_find(const keel_command_queue *queue, const keel_type *type);

/* Destroys the payloads of the commands from `first` on, and drops them. */
void kg_command_list_truncate(command_list *list, size_t first);
void kg_command_list_remap(command_list *list, size_t first, keel_entity (*map)(keel_entity, void *),
                           void *context);
void kg_command_list_release(const keel_allocator *allocator, command_list *list);

/* Frees what a keel_commands holds. Untyped, to serve as its kind's `dispose`. */
void kg_commands_release(void *argument);

/* NULL, with a report, without the module. */
keel_command_queue *kg_command_queue(const keel_game *game);
bool kg_command_queue_flush(keel_command_queue *queue);

/* The first record of each command in a section. */
KEEL_STRUCT(keel_command_head, named("keel.command"), (uint8_t, kind), (keel_entity, entity));

#endif
