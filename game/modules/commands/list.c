/* Lists of commands as data: detached lists, submitting them, and their form in a section. */
#include "commands.h"

void kg_command_list_truncate(command_list *list, size_t first)
{
    while (list->commands.count > first)
        discard_payload(list, &list->commands.items[--list->commands.count]);
    if (first == 0)
        list->payloads.size = 0;
}

void kg_command_list_release(const keel_allocator *allocator, command_list *list)
{
    kg_command_list_truncate(list, 0);
    array_release(allocator, &list->commands);
    buffer_release(allocator, &list->payloads);
}

void kg_command_list_remap(command_list *list, size_t first, keel_entity (*map)(keel_entity, void *),
                           void *context)
{
    for (size_t index = first; index < list->commands.count; index++) {
        command *command = &list->commands.items[index];
        unsigned char *payload = payload_of(list, command);
        command->entity = command->entity ? map(command->entity, context) : KEEL_NULL_ENTITY;
        if (carries_value(command)) {
            keel_value_remap(command->type, payload, map, context);
        } else if (payload) {
            const keel_field *field = &command->type->fields[command->field];
            for (size_t offset = 0; offset < keel_field_size(field); offset += field->type->size)
                keel_value_remap(field->type, payload + offset, map, context);
        }
    }
}

void kg_commands_release(void *argument)
{
    keel_commands *commands = argument;
    const keel_allocator *allocator = commands->queue->allocator;
    kg_command_list_release(allocator, &commands->own);
    array_release(allocator, &commands->handles);
    array_release(allocator, &commands->table.cells);
}

keel_commands *keel_commands_create(keel_game *game)
{
    keel_command_queue *queue = kg_command_queue(game);
    keel_commands *list = queue ? allocate(queue->allocator, sizeof *list, WORD_ALIGNMENT) : NULL;
    if (list)
        *list = (keel_commands){.list = &list->own, .queue = queue, .role = RECORDER_DETACHED};
    else if (queue)
        keel_commands_fail(&queue->host, KEEL_ERROR_MEMORY, "out of memory creating a list of commands");
    return list;
}

static bool is_detached(const keel_commands *list, const char *verb)
{
    if (!list)
        return keel_commands_fail(NULL, KEEL_ERROR_ARGUMENT, "cannot %s a list of commands: it is NULL",
                                  verb);
    return list->role == RECORDER_DETACHED ||
           keel_commands_fail(list, KEEL_ERROR_ARGUMENT,
                              "cannot %s these commands: only a list from keel_commands_create can be", verb);
}

void keel_commands_set_owner(keel_commands *list, const char *owner)
{
    if (list)
        list->owner = owner;
}

bool keel_commands_destroy(keel_commands *list)
{
    if (!list)
        return true;
    if (!is_detached(list, "destroy"))
        return false;
    if (list->owner)
        return keel_commands_fail(list, KEEL_ERROR_LIFECYCLE,
                                  "cannot destroy these commands: they belong to %s, and end with it",
                                  list->owner);
    const keel_allocator *allocator = list->queue->allocator;
    kg_commands_release(list);
    keel_allocator_release(allocator, list, sizeof *list, WORD_ALIGNMENT);
    return true;
}

static void clear(keel_commands *commands)
{
    kg_command_list_truncate(commands->list, 0);
    commands->spawn_count = 0;
    commands->scope = commands->tabled = 0;
}

bool keel_commands_clear(keel_commands *list)
{
    if (!is_detached(list, "clear"))
        return false;
    clear(list);
    return true;
}

typedef struct mapping {
    keel_entity (*map)(keel_entity entity, void *context);
    void *context;
    uint32_t spawn_count;
} mapping;

/* A list's own placeholders mean nothing outside it. */
static keel_entity map_foreign(keel_entity entity, void *context)
{
    const mapping *mapping = context;
    return (entity ^ DETACHED_BIT) < mapping->spawn_count ? entity : mapping->map(entity, mapping->context);
}

bool keel_commands_remap(keel_commands *list, keel_entity (*map)(keel_entity, void *), void *context)
{
    if (!is_detached(list, "remap"))
        return false;
    if (!map)
        return keel_commands_fail(list, KEEL_ERROR_ARGUMENT, "cannot remap commands: `map` is NULL");
    kg_command_list_remap(list->list, 0, map_foreign, &(mapping){map, context, list->spawn_count});
    list->tabled = 0;
    return true;
}

/* Appends a command with a value of its own, where `payload` is only lent. */
static bool append_copy(keel_commands *commands, command command, const void *payload)
{
    if (!kg_commands_append(commands, command, payload))
        return false;
    command_list *list = commands->list;
    const struct command *copy = &list->commands.items[list->commands.count - 1];
    if (!carries_value(copy) || !copy->type->hooks ||
        keel_value_copy(copy->type, payload_of(list, copy), payload, NULL))
        return true;
    list->commands.count--;
    return keel_commands_fail(commands, KEEL_ERROR_CALLBACK, "the copy hook of %s failed",
                              command.type->name);
}

static keel_entity to_submitted(keel_entity entity, void *context)
{
    const handle_list *handles = context;
    keel_entity number = entity ^ DETACHED_BIT;
    return number < handles->count ? handles->items[number] : entity;
}

/* Undoes a submission. Where the world is locked, the tick has failed and a restore takes the handles
 * back. */
static void withdraw(keel_commands *commands, size_t first)
{
    keel_world *world = commands->queue->world;
    kg_command_list_truncate(commands->list, first);
    ARRAY_EACH(handle, commands->handles)
        if (!keel_world_locked(world) && keel_entity_reserved(world, *handle))
            keel_entity_unreserve(world, *handle);
}

bool keel_commands_submit(keel_commands *commands, const keel_commands *list)
{
    if (!kg_commands_open(commands))
        return false;
    if (!list || list == commands)
        return keel_commands_fail(commands, KEEL_ERROR_ARGUMENT, "cannot submit a list of commands %s",
                                  list ? "to itself" : "that is NULL");
    if (!is_detached(list, "submit"))
        return false;
    if (list->queue != commands->queue)
        return keel_commands_fail(commands, KEEL_ERROR_ARGUMENT,
                                  "cannot submit a list of commands of another game; create one for each");

    size_t first = commands->list->commands.count;
    handle_list *handles = &commands->handles;
    handles->count = 0;
    bool ok = array_reserve(commands->queue->allocator, handles, list->spawn_count) ||
              keel_commands_fail(commands, KEEL_ERROR_MEMORY, "out of memory submitting commands");
    ARRAY_EACH(command, list->own.commands)
        ok = ok && append_copy(commands, *command, payload_of(&list->own, command));
    while (ok && handles->count < list->spawn_count) {
        keel_entity handle = kg_commands_new_handle(commands);
        array_append(handles, handle);
        ok = handle != KEEL_NULL_ENTITY;
    }

    if (!ok)
        withdraw(commands, first);
    else if (handles->count)
        kg_command_list_remap(commands->list, first, to_submitted, handles);
    return ok;
}

/* A command is its head, then a record of its type holding its whole value or none. One that sets a field has
 * a third record, labelled with the field's name, which a later version of the type can still find. */
void keel_commands_write(const keel_commands *commands, keel_section *section)
{
    if (!commands) {
        keel_section_fail(section, KEEL_ERROR_ARGUMENT, "its list of commands is NULL");
        return;
    }
    const command_list *list = commands->list;
    uint64_t count = list->commands.count;
    keel_write_record(section, "commands", uint64_t, &count, 1);
    ARRAY_EACH(command, list->commands) {
        const void *payload = payload_of(list, command);
        keel_command_head head = {command->kind, command->entity};
        keel_write_record(section, "command", keel_command_head, &head, 1);
        if (command->type)
            keel_section_write(section, "value", command->type, payload, carries_value(command));
        if (command->type && command->kind == KEEL_EDIT_SET_FIELD) {
            const keel_field *field = &command->type->fields[command->field];
            size_t length = keel_field_size(field) / field->type->size;
            if (field->flags & KEEL_FIELD_TRANSIENT)
                keel_section_write_unhashed(section, field->name, field->type, payload, length);
            else
                keel_section_write(section, field->name, field->type, payload, length);
        }
    }
}

static bool read_field(keel_section *section, command *command, const void **payload)
{
    keel_record record;
    const keel_field *field =
        keel_section_next(section, &record) ? keel_type_find_field(command->type, record.label) : NULL;
    if (!field || keel_type_key(field->type) != keel_type_key(record.type) ||
        record.count != keel_field_size(field) / field->type->size ||
        (command->type->hooks && field->type->kind == KEEL_KIND_POINTER))
        return keel_section_fail(section, KEEL_ERROR_TYPE,
                                 "a pending command sets a field that %s does not have in that form",
                                 command->type->name);
    command->field = (uint8_t)(field - command->type->fields);
    *payload = record.values;
    return true;
}

static bool read_command(keel_commands *commands, keel_section *section)
{
    const keel_command_head *head = keel_read_record(section, "command", keel_command_head, NULL);
    if (!head)
        return false;
    command command = {.entity = head->entity, .kind = head->kind};
    bool is_custom = head->kind == COMMAND_CUSTOM || head->kind == COMMAND_CUSTOM_SPAWN;
    commands->spawn_count += is_spawn(&command);
    if (head->kind == COMMAND_SPAWN || head->kind == COMMAND_DESPAWN)
        return kg_commands_append(commands, command, NULL);

    keel_record value;
    if (!keel_section_next(section, &value) || strcmp(value.label, "value") != 0)
        return keel_section_fail(
            section, KEEL_ERROR_NOT_FOUND,
            "a waiting command has lost its type, which cannot be dropped; keep the type, or rename it");
    if ((head->kind > KEEL_EDIT_DISABLE && !is_custom) || value.type->kind != KEEL_KIND_STRUCT)
        return keel_section_fail(section, KEEL_ERROR_TYPE, "a pending command is malformed");
    if (!is_custom && (value.type->flags & KEEL_TYPE_MANAGED))
        return keel_section_fail(section, KEEL_ERROR_ACCESS,
                                 "a pending command changes %s, which a module keeps", value.type->name);
    command.type = keel_game_type(commands->queue->game, value.type);
    if (!command.type)
        return false;

    const void *payload = value.count && (head->kind == KEEL_EDIT_SET || is_custom) ? value.values : NULL;
    const custom_command *custom = is_custom ? kg_custom_command_find(commands->queue, command.type) : NULL;
    if (is_custom &&
        (!custom || !custom->desc.spawn == is_spawn(&command) || (!payload && command.type->size)))
        return keel_section_fail(section, KEEL_ERROR_NOT_FOUND,
                                 "the pending command %s has no handler or no payload", command.type->name);
    return (head->kind != KEEL_EDIT_SET_FIELD || read_field(section, &command, &payload)) &&
           append_copy(commands, command, payload);
}

bool keel_commands_read(keel_commands *list, keel_section *section)
{
    if (!list)
        return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "its list of commands is NULL");
    if (list != &list->queue->host && !is_detached(list, "read into"))
        return false;
    clear(list);
    const uint64_t *count = keel_read_record(section, "commands", uint64_t, NULL);
    bool ok = count;
    const char *origin = list->origin;
    list->origin = "(unknown, since a restore)";
    for (uint64_t index = 0; ok && index < *count; index++)
        ok = read_command(list, section);
    list->origin = origin;
    return ok;
}
