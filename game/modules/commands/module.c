/* The commands module: its service, its kind of parameter and its flush. */
#include "commands.h"

#include "support/placeholder.h"

KEEL_OPAQUE(custom_command);

keel_command_queue *kg_command_queue(const keel_game *game)
{
    return require_service(game, KEEL_TYPE(keel_command_queue), "use commands", "keel_commands_module");
}

keel_commands *keel_game_commands(keel_game *game)
{
    keel_command_queue *queue =
        keel_game_check_exclusive(game, "use the host's commands") ? kg_command_queue(game) : NULL;
    return queue ? &queue->host : NULL;
}

static bool flush(void *game)
{
    keel_command_queue *queue = kg_command_queue(game);
    return queue && kg_command_queue_flush(queue);
}

bool keel_game_flush(keel_game *game)
{
    return keel_game_run_exclusive(game, "flush commands", flush, game);
}

uint64_t keel_game_skipped_commands(const keel_game *game)
{
    const keel_command_queue *queue = kg_command_queue(game);
    return queue ? queue->skipped : 0;
}

bool keel_builder_add_command(keel_builder *builder, const keel_type *type, const keel_command_desc *desc)
{
    type = keel_builder_type(builder, type);
    if (type && (!desc || !desc->handler == !desc->spawn))
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                                 "the command %s needs a handler, or else a `spawn`", type->name);
    if (type && desc->spawn && desc->before_despawns)
        return keel_builder_fail(
            builder, KEEL_ERROR_ARGUMENT,
            "the command %s cannot have `before_despawns`: that needs a handler, not a `spawn`", type->name);
    return type && keel_add_module(builder, keel_commands_module) &&
           keel_builder_declare(builder, KEEL_VALUE(custom_command, type, *desc));
}

static bool bind(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    (void)parameter;
    keel_command_queue *queue = service;
    keel_call *call = keel_binding_call(binding);
    /* Two lists in each lane would merge in an order that depends on the number of lanes. */
    if (queue->bound == call)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS, "a system can have only one `commands`");
    queue->bound = call;

    keel_commands *commands = keel_binding_access(binding, KEEL_ACCESS_APPEND, KEEL_ENTITY_HANDLES, NULL)
                                  ? keel_binding_allocate(binding, sizeof *commands, WORD_ALIGNMENT)
                                  : NULL;
    if (!commands)
        return false;
    bool lane = keel_call_is_batched(call);
    *commands = (keel_commands){
        .list = lane ? &commands->own : &queue->pending,
        .queue = queue,
        .call = call,
        .origin = keel_call_name(call),
        .role = lane ? RECORDER_LANE : RECORDER_DIRECT,
    };
    *argument = commands;
    return true;
}

static void begin(void *argument)
{
    keel_commands *commands = argument;
    commands->scope = commands->tabled = commands->list->commands.count;
    commands->scope_id = commands->role == RECORDER_DIRECT ? commands->queue->generation : 0;
}

/* Moves a lane's commands, and their payloads, to the queue. */
static void end(void *argument)
{
    keel_commands *lane = argument;
    command_list *own = &lane->own;
    if (!own->commands.count)
        return;
    if (keel_call_has_placeholders(lane->call))
        kg_command_list_remap(own, 0, resolve_placeholder, lane->call);

    command_list *queue = lane->list = &lane->queue->pending;
    if (kg_commands_reserve(lane, own->commands.count, own->payloads.size, own->payloads.alignment)) {
        unsigned char *payloads =
            buffer_append(&queue->payloads, own->payloads.size, own->payloads.alignment);
        memcpy(payloads, own->payloads.bytes, own->payloads.size);
        ARRAY_EACH(command, own->commands) {
            command->payload += command->payload == NONE ? 0 : (uint32_t)(payloads - queue->payloads.bytes);
            array_append(&queue->commands, *command);
        }
        own->commands.count = 0;
    }
    kg_command_list_truncate(own, 0);
    lane->list = own;
}

static const keel_parameter_kind commands_kind = {
    .name = "commands",
    .service = KEEL_TYPE(keel_command_queue),
    .per_lane = true,
    .bind = bind,
    .begin = begin,
    .end = end,
    .dispose = kg_commands_release,
};

KEEL_SERVICE_INIT(queue_init, keel_command_queue, queue, (game, game),
                  (optional_resource, keel_commands_config, config), (call, call))
{
    queue->game = game;
    queue->world = keel_game_world(game);
    queue->allocator = keel_game_allocator(game);
    queue->strict = config && config->strict;
    queue->host = (keel_commands){.list = &queue->pending, .queue = queue, .role = RECORDER_DIRECT};
    queue->customs = keel_game_declarations(game, KEEL_TYPE(custom_command), &queue->custom_count);

    for (const custom_command *custom = queue->customs;
         custom && custom < queue->customs + queue->custom_count; custom++)
        if (kg_custom_command_find(queue, custom->type) != custom)
            keel_call_fail(call, KEEL_ERROR_DUPLICATE, "the command %s has two handlers", custom->type->name);
    return true;
}

static void dispose(void *service)
{
    keel_command_queue *queue = service;
    if (!queue->game)
        return;
    kg_commands_release(&queue->host);
    kg_command_list_release(queue->allocator, &queue->pending);
    kg_command_list_release(queue->allocator, &queue->applying);
    array_release(queue->allocator, &queue->table.cells);
    array_release(queue->allocator, &queue->edits);
    array_release(queue->allocator, &queue->postponed);
}

static void write_pending(const void *service, keel_section *section)
{
    const keel_command_queue *queue = service;
    if (queue->flushing)
        keel_section_fail(section, KEEL_ERROR_LIFECYCLE, "commands are being applied");
    keel_commands_write(&queue->host, section);
}

static bool read_pending(void *service, keel_section *section)
{
    keel_command_queue *queue = service;
    if (queue->flushing)
        return keel_section_fail(section, KEEL_ERROR_LIFECYCLE, "commands are being applied");
    queue->generation++;
    return keel_commands_read(&queue->host, section);
}

KEEL_PUBLIC_SYSTEM(keel_flush, (service_write, keel_command_queue, queue))
{
    kg_command_queue_flush(queue);
}

static void install(keel_builder *builder)
{
    static const keel_type *const stored[] = {KEEL_TYPE(keel_command_head), NULL};
    keel_add_service(builder, keel_command_queue, .size = sizeof(keel_command_queue),
                     .init = KEEL_FUNCTION(queue_init), .dispose = dispose,
                     .store = {write_pending, read_pending, stored});
    keel_builder_add_parameter_kind(builder, &commands_kind);
    keel_add_system(builder, KEEL_UPDATE_POST, keel_flush, .name = KEEL_FLUSH);
}

const keel_module keel_commands_module = {.name = "keel.commands", .install = install};
