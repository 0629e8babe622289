/* Recording commands. */
#include "commands.h"

bool keel_commands_fail(const keel_commands *commands, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_through(keel_commands_game(commands), commands ? commands->call : NULL, code, format, arguments);
    va_end(arguments);
    return false;
}

static void report(const keel_error *error, void *commands)
{
    keel_commands_fail(commands, error->code, "%s", error->message);
}

/* Starts a new scope for peek when a lane has moved on to another batch, or the queue has been flushed. */
static inline void update_scope(keel_commands *commands)
{
    uint64_t id = commands->role == RECORDER_LANE     ? keel_call_batch(commands->call)
                  : commands->role == RECORDER_DIRECT ? commands->queue->generation
                                                      : 0;
    if (LIKELY(id == commands->scope_id))
        return;
    commands->scope_id = id;
    commands->scope = commands->tabled = commands->role == RECORDER_LANE ? commands->list->commands.count : 0;
}

static inline bool open_commands(keel_commands *commands)
{
    if (UNLIKELY(!commands))
        return keel_commands_fail(NULL, KEEL_ERROR_ARGUMENT, "cannot record a command: `commands` is NULL");
    if (UNLIKELY(commands == &commands->queue->host) &&
        !keel_game_check_exclusive(commands->queue->game, "record on the host's commands"))
        return false;
    update_scope(commands);
    return true;
}

bool kg_commands_open(keel_commands *commands)
{
    return open_commands(commands);
}

static inline bool reserve(keel_commands *commands, size_t count, size_t size, size_t alignment)
{
    command_list *list = commands->list;
    const keel_allocator *allocator = commands->queue->allocator;
    if (UNLIKELY(count >= NONE / 4 - list->commands.count ||
                 (uint64_t)size + list->payloads.size >= NONE - KEEL_MAX_ALIGNMENT))
        return keel_commands_fail(commands, KEEL_ERROR_LIMIT,
                                  "too many commands are waiting for a flush: the limits are a thousand "
                                  "million, and 4 GiB of values");
    return LIKELY(array_reserve(allocator, &list->commands, count) &&
                  buffer_reserve(allocator, &list->payloads, size, alignment)) ||
           keel_commands_fail(commands, KEEL_ERROR_MEMORY, "out of memory recording a command");
}

bool kg_commands_reserve(keel_commands *commands, size_t count, size_t size, size_t alignment)
{
    return reserve(commands, count, size, alignment);
}

static inline void append_reserved(keel_commands *commands, command command, const void *payload, size_t size,
                                   size_t alignment)
{
    command_list *list = commands->list;
    command.origin = commands->origin;
    command.payload = NONE;
    command.has_lists = false;
    if (payload && size) {
        unsigned char *stored = memcpy(buffer_append(&list->payloads, size, alignment), payload, size);
        command.payload = (uint32_t)(stored - list->payloads.bytes);
    }
    array_append(&list->commands, command);
}

/* Takes back the commands from `first` on. What their hooks own is still the caller's. */
static void retract(command_list *list, size_t first)
{
    while (list->commands.count > first)
        discard_lists(list, &list->commands.items[--list->commands.count]);
}

/* Gives the latest command copies of the lists that it was shown, or takes it back. */
static bool own_lists(keel_commands *commands)
{
    command_list *list = commands->list;
    command *latest = &list->commands.items[list->commands.count - 1];
    unsigned char *payload = payload_of(list, latest);
    if (LIKELY(!payload || !keel_type_has_lists(latest->type)))
        return true;

    size_t count = 0;
    const keel_type *type = payload_type(latest, &count);
    for (size_t index = 0; index < count; index++) {
        void *value = payload + index * type->size;
        if (keel_value_copy(type, value, value, keel_game_heap(commands->queue->game)))
            continue;
        while (index-- > 0)
            keel_value_destroy(type, payload + index * type->size);
        list->commands.count--;
        return keel_value_report_uncopied(type, value, &(keel_error_handler){report, commands});
    }
    latest->has_lists = true;
    return true;
}

bool kg_commands_append(keel_commands *commands, command command, const void *payload)
{
    size_t count = 0;
    const keel_type *type = payload ? payload_type(&command, &count) : NULL;
    size_t size = type ? count * type->size : 0;
    size_t alignment = type ? type->alignment : 1;
    if (!kg_commands_reserve(commands, 1, size, alignment))
        return false;
    append_reserved(commands, command, payload, size, alignment);
    return own_lists(commands);
}

keel_entity kg_commands_new_handle(keel_commands *commands)
{
    if (commands->role == RECORDER_DETACHED)
        return DETACHED_BIT | commands->spawn_count++;
    return commands->call ? keel_call_reserve(commands->call) : keel_entity_reserve(commands->queue->world);
}

bool kg_commands_check_type(const keel_commands *commands, const keel_type *type)
{
    if (UNLIKELY(!keel_type_key(type)))
        return keel_type_check(type, &(keel_error_handler){report, (void *)commands});
    return LIKELY(type->kind == KEEL_KIND_STRUCT) ||
           keel_commands_fail(commands, KEEL_ERROR_TYPE,
                              "%s cannot be a component: it is not a struct or a tag", type->name);
}

static bool check_unmanaged(keel_commands *commands, const keel_type *type)
{
    return LIKELY(!(type->flags & KEEL_TYPE_MANAGED)) ||
           keel_edit_check(&(keel_edit){.component = type}, &(keel_error_handler){report, commands});
}

keel_entity keel_commands_spawn(keel_commands *commands, const keel_value *values, size_t count)
{
    if (!kg_commands_open(commands))
        return KEEL_NULL_ENTITY;
    if (count && !values)
        return keel_commands_fail(commands, KEEL_ERROR_ARGUMENT, "cannot record a spawn: `values` is NULL");

    size_t size = 0;
    size_t alignment = 1;
    for (size_t index = 0; index < count; index++) {
        const keel_type *type = values[index].type;
        if (!kg_commands_check_type(commands, type) || !check_unmanaged(commands, type))
            return KEEL_NULL_ENTITY;
        size += type->size + type->alignment - 1;
        alignment = type->alignment > alignment ? type->alignment : alignment;
    }
    if (!kg_commands_reserve(commands, 1 + count, size, alignment))
        return KEEL_NULL_ENTITY;

    command_list *list = commands->list;
    size_t first = list->commands.count;
    bool ok = true;
    append_reserved(commands, (command){.kind = COMMAND_SPAWN}, NULL, 0, 1);
    for (const keel_value *value = values; ok && value && value < values + count; value++) {
        append_reserved(commands, (command){.type = value->type, .kind = KEEL_EDIT_SET}, value->data,
                        value->type->size, value->type->alignment);
        ok = own_lists(commands);
    }

    /* The handle comes last, as it cannot be given back. */
    keel_entity entity = ok ? kg_commands_new_handle(commands) : KEEL_NULL_ENTITY;
    if (!entity)
        retract(list, first);
    for (size_t index = first; index < list->commands.count; index++)
        list->commands.items[index].entity = entity;
    return entity;
}

bool keel_commands_despawn(keel_commands *commands, keel_entity entity)
{
    return kg_commands_open(commands) &&
           kg_commands_append(commands, (command){.entity = entity, .kind = COMMAND_DESPAWN}, NULL);
}

static inline bool is_whole(keel_edit_kind kind)
{
    return kind == KEEL_EDIT_SET || kind == KEEL_EDIT_ADD || kind == KEEL_EDIT_REMOVE;
}

__attribute__((noinline)) static bool record_any_edit(keel_commands *commands, keel_entity entity,
                                                      const keel_edit *edit)
{
    const keel_type *type = edit->component;
    if (!kg_commands_open(commands) || !kg_commands_check_type(commands, type) ||
        !check_unmanaged(commands, type))
        return false;
    if (!is_whole(edit->kind) && !keel_edit_check(edit, &(keel_error_handler){report, commands}))
        return false;

    commands->plain_key = keel_type_has_lists(type) ? 0 : keel_type_key(type);
    command recorded = {.entity = entity, .type = type, .kind = (uint8_t)edit->kind};
    recorded.field = edit->kind == KEEL_EDIT_SET_FIELD ? (uint8_t)edit->field : 0;
    return kg_commands_append(commands, recorded, edit->kind <= KEEL_EDIT_SET_FIELD ? edit->value : NULL);
}

/* A system tends to record many commands of one type, which then needs checking only once. */
bool keel_commands_edit(keel_commands *commands, keel_entity entity, keel_edit edit)
{
    const keel_type *type = edit.component;
    uint64_t key = remembered_key(type);
    if (UNLIKELY(!commands || !key || key != commands->plain_key || !is_whole(edit.kind)))
        return record_any_edit(commands, entity, &edit);
    if (!open_commands(commands) || !reserve(commands, 1, type->size, type->alignment))
        return false;
    append_reserved(commands, (command){.entity = entity, .type = type, .kind = (uint8_t)edit.kind},
                    edit.kind == KEEL_EDIT_SET ? edit.value : NULL, type->size, type->alignment);
    return true;
}

const custom_command *kg_custom_command_find(const keel_command_queue *queue, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    for (size_t index = 0; index < queue->custom_count; index++)
        if (keel_type_key(queue->customs[index].type) == key)
            return &queue->customs[index];
    return NULL;
}

/* Makes the default now, so that the handler, snapshots and files find a payload like any other. */
static bool append_with_default(keel_commands *commands, command command)
{
    const keel_type *type = command.type;
    command_list *list = commands->list;
    if (!kg_commands_reserve(commands, 1, type->size, type->alignment))
        return false;
    size_t start = align_up(list->payloads.size, type->alignment);
    if (!keel_value_copy(type, list->payloads.bytes + start, NULL, keel_game_heap(commands->queue->game)))
        return keel_value_report_uncopied(type, NULL, &(keel_error_handler){report, commands});
    buffer_append(&list->payloads, type->size, type->alignment);
    command.origin = commands->origin;
    command.payload = (uint32_t)start;
    command.has_lists = keel_type_has_lists(type);
    array_append(&list->commands, command);
    return true;
}

static bool append_custom(keel_commands *commands, uint8_t kind, const keel_type *type, const void *payload)
{
    if (!kg_commands_open(commands) || !kg_commands_check_type(commands, type))
        return false;
    const custom_command *custom = kg_custom_command_find(commands->queue, type);
    if (!custom)
        return keel_commands_fail(commands, KEEL_ERROR_NOT_FOUND,
                                  "the command %s has no handler; add one with keel_add_command", type->name);
    if ((kind == COMMAND_CUSTOM) != (custom->desc.handler != NULL))
        return keel_commands_fail(commands, KEEL_ERROR_TYPE, "cannot record the command %s this way: use %s",
                                  type->name,
                                  custom->desc.handler ? "keel_cmd_custom" : "keel_commands_custom_spawn");
    const command fresh = {.type = custom->type, .kind = kind};
    return payload || !type->size ? kg_commands_append(commands, fresh, payload)
                                  : append_with_default(commands, fresh);
}

bool keel_commands_custom(keel_commands *commands, const keel_type *type, const void *payload)
{
    return append_custom(commands, COMMAND_CUSTOM, type, payload);
}

keel_entity keel_commands_custom_spawn(keel_commands *commands, const keel_type *type, const void *payload)
{
    if (!append_custom(commands, COMMAND_CUSTOM_SPAWN, type, payload))
        return KEEL_NULL_ENTITY;
    command_list *list = commands->list;
    size_t latest = list->commands.count - 1;
    keel_entity entity = list->commands.items[latest].entity = kg_commands_new_handle(commands);
    if (!entity && payload)
        retract(list, latest);
    else if (!entity) /* a default is nobody else's to destroy */
        kg_command_list_truncate(list, latest);
    return entity;
}

const keel_game *keel_commands_game(const keel_commands *commands)
{
    return commands ? commands->queue->game : NULL;
}
