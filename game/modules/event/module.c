/* The event module: its service, and its system. */
#include "event.h"

typedef struct keel_event_declaration {
    const keel_type *type;
    size_t capacity;
} keel_event_declaration;
KEEL_OPAQUE(keel_event_declaration);

bool keel_builder_add_event(keel_builder *builder, const keel_type *type, const keel_event_desc *desc)
{
    type = keel_builder_type(builder, type);
    size_t capacity = desc && desc->capacity ? desc->capacity : KEEL_DEFAULT_EVENT_CAPACITY;
    return type && keel_add_module(builder, keel_event_module) &&
           keel_builder_declare(builder, KEEL_VALUE(keel_event_declaration, type, capacity));
}

KEEL_SERVICE_INIT(keel_event_hub_init, keel_event_hub, hub, (call, call))
{
    hub->game = keel_call_game(call);
    hub->allocator = keel_game_allocator(hub->game);

    size_t count = 0;
    const keel_event_declaration *declared =
        keel_game_declarations(hub->game, KEEL_TYPE(keel_event_declaration), &count);
    for (size_t index = 0; index < count; index++) {
        event_channel *channel = kg_event_channel(hub, declared[index].type);
        if (!channel)
            return false;
        if (channel->declared && channel->capacity != declared[index].capacity)
            keel_call_fail(call, KEEL_ERROR_DUPLICATE,
                           "the event %s is added with two capacities, %zu and %zu", channel->type->name,
                           channel->capacity, declared[index].capacity);
        channel->declared = true;
        channel->capacity = declared[index].capacity;
    }
    return true;
}

static void drop_read_events(event_feed *feed)
{
    if (feed->queue.count)
        kg_event_queue_keep(&feed->queue, kg_event_feed_unread(feed));
}

static void begin_tick(void *service)
{
    keel_event_hub *hub = service;
    kg_events_retract_predictions(hub);
    ARRAY_EACH(channel, hub->channels) {
        drop_read_events(&(*channel)->simulation);
        drop_read_events(&(*channel)->render);
        drop_read_events(&(*channel)->confirmed);
    }
}

static void dispose(void *service)
{
    keel_event_hub *hub = service;
    kg_event_mail_release(hub, &hub->unheard);
    kg_event_mail_release(hub, &hub->hearing);
    for (size_t depth = 0; depth < KEEL_MAX_EVENT_DEPTH; depth++)
        buffer_release(hub->allocator, &hub->emitted[depth]);
    ARRAY_EACH(channel, hub->channels)
        kg_event_channel_destroy(hub, *channel);
    array_release(hub->allocator, &hub->channels);
}

KEEL_SYSTEM(keel_dispatch, (game, game), (service_write, keel_event_hub, hub))
{
    kg_events_dispatch(hub);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, keel_event_hub, .size = sizeof(keel_event_hub),
                     .init = KEEL_FUNCTION(keel_event_hub_init), .dispose = dispose, .begin_tick = begin_tick,
                     .store = {.write = kg_events_write, .read = kg_events_read});
    keel_builder_add_parameter_kind(builder, &kg_event_writer_kind);
    keel_builder_add_parameter_kind(builder, &kg_event_reader_kind);
    keel_builder_add_parameter_kind(builder, &kg_confirmed_reader_kind);
    keel_add_system(builder, KEEL_UPDATE_POST, keel_dispatch, .name = KEEL_DISPATCH,
                    .before = KEEL_FLUSH "?");
}

const keel_module keel_event_module = {.name = "keel.event", .install = install};
