/* Reading back what has been recorded for an entity. */
#include "commands.h"

bool kg_entity_table_reset(const keel_allocator *allocator, entity_table *table, size_t count)
{
    size_t size = 8;
    while (size < 2 * count)
        size *= 2;
    if (!array_reserve(allocator, &table->cells, size))
        return false;
    memset(table->cells.items, 0xff, size * sizeof(uint32_t));
    table->mask = size - 1;
    return true;
}

/* Only a system that peeks pays for finding its commands by entity. */
static bool table_recent_commands(keel_commands *commands)
{
    command_list *list = commands->list;
    size_t count = list->commands.count - commands->scope;
    if (commands->tabled == commands->scope || list->peeker != commands ||
        2 * count > commands->table.mask + 1) {
        list->peeker = commands;
        commands->tabled = commands->scope;
        if (!kg_entity_table_reset(commands->queue->allocator, &commands->table, 2 * count))
            return keel_commands_fail(commands, KEEL_ERROR_MEMORY, "out of memory reading commands back");
    }
    for (; commands->tabled < list->commands.count; commands->tabled++) {
        command *command = &list->commands.items[commands->tabled];
        uint32_t *cell = table_cell(&commands->table, list, command->entity);
        command->link = *cell;
        *cell = (uint32_t)commands->tabled;
    }
    return true;
}

static uint32_t reverse_chain(command_list *list, uint32_t first)
{
    uint32_t reversed = NONE;
    while (first != NONE) {
        uint32_t next = list->commands.items[first].link;
        list->commands.items[first].link = reversed;
        reversed = first;
        first = next;
    }
    return reversed;
}

static void play_value(const keel_type *type, const void *from, void *value)
{
    from = from ? from : type->default_value;
    if (value && from)
        memcpy(value, from, type->size);
    else if (value)
        memset(value, 0, type->size);
}

/* `absent` says that the entity is known to lack the component: it is new, or the component was removed. */
static keel_recorded play(const command_list *list, const command *command, keel_recorded so_far,
                          bool *absent, void *value)
{
    if (command->kind == KEEL_EDIT_REMOVE) {
        *absent = true;
        return KEEL_RECORDED_REMOVED;
    }
    if (command->kind > KEEL_EDIT_ADD)
        return so_far;

    const keel_type *type = command->type;
    if (command->kind == KEEL_EDIT_SET || *absent)
        play_value(type, command->kind == KEEL_EDIT_SET ? payload_of(list, command) : NULL, value);
    if (command->kind == KEEL_EDIT_SET_FIELD && value)
        memcpy((char *)value + type->fields[command->field].offset, payload_of(list, command),
               keel_field_size(&type->fields[command->field]));
    *absent = false;
    return KEEL_RECORDED_PRESENT;
}

keel_recorded keel_commands_peek(keel_commands *commands, keel_entity entity, const keel_type *component,
                                 void *value)
{
    if (!kg_commands_open(commands) || !kg_commands_check_type(commands, component) || !entity ||
        !table_recent_commands(commands))
        return KEEL_RECORDED_NOTHING;

    command_list *list = commands->list;
    uint32_t first = reverse_chain(list, *table_cell(&commands->table, list, entity));
    keel_recorded recorded = KEEL_RECORDED_NOTHING;
    bool absent = false;
    for (uint32_t at = first; at != NONE && recorded != KEEL_RECORDED_DESPAWNED;
         at = list->commands.items[at].link) {
        const command *command = &list->commands.items[at];
        if (command->kind == COMMAND_DESPAWN)
            recorded = KEEL_RECORDED_DESPAWNED;
        else if (command->kind == COMMAND_SPAWN)
            absent = true;
        else if (!is_spawn(command) && keel_type_key(command->type) == keel_type_key(component))
            recorded = play(list, command, recorded, &absent, value);
    }
    reverse_chain(list, first);
    if (value && recorded == KEEL_RECORDED_PRESENT)
        keel_value_lend(component, value);
    return recorded;
}
