/* What needs the game to itself: listeners, emitting to them, and the dispatch. */
#include "event.h"

static keel_event_hub *find_hub(keel_game *game, const char *doing)
{
    if (!keel_game_check_exclusive(game, doing))
        return NULL;
    keel_event_hub *hub = keel_service(game, keel_event_hub);
    if (!hub)
        keel_error_report(
            keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND,
            "cannot %s: add keel_event_module to the builder, before any service that uses it in its init",
            doing);
    return hub;
}

keel_subscription keel_game_subscribe(keel_game *game, const keel_type *type, keel_event_listener *listener,
                                      void *context)
{
    keel_event_hub *hub = find_hub(game, "subscribe");
    event_channel *channel = hub ? kg_event_channel(hub, type) : NULL;
    if (!channel)
        return 0;
    if (!listener)
        return GAME_FAIL(game, ARGUMENT, "cannot subscribe to %s: the listener is NULL", type->name);
    if (!array_reserve(hub->allocator, &channel->listeners, 1))
        return kg_event_out_of_memory(hub, NULL, type);
    array_append(&channel->listeners, ((event_listener){++hub->latest_subscription, listener, context}));
    return hub->latest_subscription;
}

static void close_gaps(event_channel *channel)
{
    if (!channel->has_gaps || channel->walks)
        return;
    size_t kept = 0;
    ARRAY_EACH(listener, channel->listeners)
        if (listener->hear)
            channel->listeners.items[kept++] = *listener;
    channel->listeners.count = kept;
    channel->has_gaps = false;
}

bool keel_game_unsubscribe(keel_game *game, keel_subscription subscription)
{
    /* A service that is disposed of after this module may still be tidying up. */
    if (!keel_game_check_exclusive(game, "unsubscribe") || !keel_service(game, keel_event_hub))
        return false;
    const keel_event_hub *hub = keel_service(game, keel_event_hub);
    ARRAY_EACH(channel, hub->channels) {
        ARRAY_EACH(listener, (*channel)->listeners) {
            if (listener->subscription == subscription && listener->hear) {
                listener->hear = NULL;
                (*channel)->has_gaps = true;
                close_gaps(*channel);
                return true;
            }
        }
    }
    return false;
}

/* The list may grow and move under this loop, but keeps its indices. */
static void announce(const keel_event_hub *hub, event_channel *channel, const void *event)
{
    channel->walks++;
    for (size_t index = 0, count = channel->listeners.count; index < count; index++) {
        event_listener listener = channel->listeners.items[index];
        if (listener.hear)
            listener.hear(hub->game, channel->type->size ? event : NULL, listener.context);
    }
    channel->walks--;
    close_gaps(channel);
}

/* Puts the event in `room` and gives it to the readers. On failure it is still the caller's. */
static bool accept(const keel_event_hub *hub, event_channel *channel, void *room, const void *event)
{
    if (!kg_event_place(hub, NULL, channel->type, room, event))
        return false;
    if (kg_event_publish(hub, NULL, channel, room, 1))
        return true;
    if (!event || !channel->type->hooks)
        keel_value_destroy(channel->type, room);
    return false;
}

typedef struct emission {
    const keel_event_hub *hub;
    event_channel *channel;
    const void *event;
} emission;

static bool announce_emission(void *context)
{
    const emission *emission = context;
    announce(emission->hub, emission->channel, emission->event);
    return true;
}

bool keel_game_emit(keel_game *game, const keel_type *type, const void *event)
{
    keel_event_hub *hub = find_hub(game, "emit an event");
    event_channel *channel = hub ? kg_event_channel(hub, type) : NULL;
    if (!channel)
        return false;
    type = channel->type;
    if (hub->depth == KEEL_MAX_EVENT_DEPTH)
        return GAME_FAIL(
            game, LIMIT,
            "cannot emit %s: emits are nested %d deep, so listeners are probably answering each other",
            type->name, KEEL_MAX_EVENT_DEPTH);

    buffer *room = &hub->emitted[hub->depth];
    if (!buffer_reserve(hub->allocator, room, type->size, type->alignment))
        return kg_event_out_of_memory(hub, NULL, type);
    if (!accept(hub, channel, room->bytes, event))
        return false;
    hub->depth++;
    keel_game_run_exclusive(game, "emit an event", announce_emission, &(emission){hub, channel, room->bytes});
    hub->depth--;
    keel_value_destroy(type, room->bytes);
    return true;
}

bool keel_game_send(keel_game *game, const keel_type *type, const void *event)
{
    keel_event_hub *hub = find_hub(game, "send an event");
    event_channel *channel = hub ? kg_event_channel(hub, type) : NULL;
    if (!channel)
        return false;
    size_t waiting = hub->unheard.count;
    if (waiting >= KEEL_DEFAULT_EVENT_CAPACITY && waiting >= channel->capacity &&
        keel_game_turn(game) == KEEL_TURN_HOST)
        return GAME_FAIL(
            game, LIMIT,
            "cannot send %s: %zu events are already waiting for a tick; run one, or use keel_emit",
            type->name, waiting);

    void *room = mail_reserve(hub, NULL, &hub->unheard, channel->type, 1);
    if (!room || !accept(hub, channel, room, event))
        return false;
    mail_commit(&hub->unheard, channel, 1);
    return true;
}

static void dispatch_round(keel_event_hub *hub)
{
    event_mail empty = hub->hearing;
    hub->hearing = hub->unheard;
    hub->unheard = empty;
    ARRAY_EACH(run, hub->hearing.runs) {
        event_channel *channel = run->channel;
        const unsigned char *events = hub->hearing.values.bytes + run->offset;
        for (size_t index = 0; index < run->count && channel->listeners.count; index++)
            announce(hub, channel, events + (index * channel->type->size));
    }
    kg_event_mail_clear(&hub->hearing);
}

void kg_events_dispatch(keel_event_hub *hub)
{
    size_t rounds = 0;
    for (; hub->unheard.count && rounds < KEEL_MAX_EVENT_DEPTH; rounds++)
        dispatch_round(hub);

    if (hub->unheard.count) {
        keel_error_report(keel_game_error_handler(hub->game), KEEL_ERROR_LIMIT,
                          "listeners are still sending %s after %d rounds; the rest waits for the next tick",
                          hub->unheard.runs.items[0].channel->type->name, KEEL_MAX_EVENT_DEPTH);
    } else if (rounds % 2) {
        /* Each buffer goes back to the work that it has grown to fit. */
        dispatch_round(hub);
    }
}
