/* Channels: finding the one for a type, and feeding its readers. */
#include "event.h"

#include <stdio.h>

static size_t channel_size(const keel_type *type)
{
    return sizeof(event_channel) + sizeof UNREAD_LABEL + sizeof UNHEARD_LABEL + (2 * strlen(type->name));
}

static event_channel *insert_channel(keel_event_hub *hub, const keel_type *type, size_t place)
{
    event_channel *channel = array_reserve(hub->allocator, &hub->channels, 1)
                                 ? allocate(hub->allocator, channel_size(type), WORD_ALIGNMENT)
                                 : NULL;
    if (!channel) {
        kg_event_out_of_memory(hub, NULL, type);
        return NULL;
    }
    channel->type = channel->simulation.queue.type = channel->render.queue.type =
        channel->confirmed.queue.type = type;
    channel->capacity = KEEL_DEFAULT_EVENT_CAPACITY;

    size_t length = strlen(type->name);
    char *unheard_label = channel->unread_label + sizeof UNREAD_LABEL + length;
    snprintf(channel->unread_label, sizeof UNREAD_LABEL + length, UNREAD_LABEL "%s", type->name);
    snprintf(unheard_label, sizeof UNHEARD_LABEL + length, UNHEARD_LABEL "%s", type->name);
    channel->unheard_label = unheard_label;

    event_channel **channels = hub->channels.items;
    memmove(channels + place + 1, channels + place,
            (hub->channels.count++ - place) * sizeof(event_channel *));
    channels[place] = channel;
    return channel;
}

event_channel *kg_event_channel(keel_event_hub *hub, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    size_t place = 0;
    for (size_t end = key ? hub->channels.count : 0; place < end;) {
        size_t middle = place + ((end - place) / 2);
        event_channel *channel = hub->channels.items[middle];
        if (keel_type_key(channel->type) == key)
            return channel;
        if (strcmp(type->name, channel->type->name) < 0)
            end = middle;
        else
            place = middle + 1;
    }
    /* This refuses a malformed type, and another shape under a known name. */
    type = keel_game_type(hub->game, type);
    return type ? insert_channel(hub, type, place) : NULL;
}

void kg_event_channel_destroy(const keel_event_hub *hub, event_channel *channel)
{
    kg_event_queue_release(hub, &channel->simulation.queue);
    kg_event_queue_release(hub, &channel->render.queue);
    kg_event_queue_release(hub, &channel->confirmed.queue);
    array_release(hub->allocator, &channel->simulation.readers);
    array_release(hub->allocator, &channel->render.readers);
    array_release(hub->allocator, &channel->confirmed.readers);
    array_release(hub->allocator, &channel->predictions);
    array_release(hub->allocator, &channel->listeners);
    keel_allocator_release(hub->allocator, channel, channel_size(channel->type), WORD_ALIGNMENT);
}

/* Whether RENDER has had this already. What the host sends between ticks is always news. */
static bool is_repeat(const keel_game *game)
{
    return keel_game_resimulating(game) && keel_game_turn(game) != KEEL_TURN_HOST;
}

bool kg_event_publish(const keel_event_hub *hub, keel_call *call, event_channel *channel, const void *events,
                      size_t count)
{
    event_feed *simulation = &channel->simulation;
    event_feed *render = &channel->render;
    size_t simulated = simulation->readers.count ? count : 0;
    size_t rendered = render->readers.count && !is_repeat(hub->game) ? count : 0;

    if (!kg_event_queue_append(hub, call, &simulation->queue, events, simulated))
        return false;
    if (!kg_event_queue_append(hub, call, &render->queue, events, rendered)) {
        kg_event_queue_retract(&simulation->queue, simulated);
        return false;
    }
    if (channel->confirmed.readers.count &&
        !kg_event_publish_confirmed(hub, call, channel, events, count, is_repeat(hub->game))) {
        kg_event_queue_retract(&simulation->queue, simulated);
        kg_event_queue_retract(&render->queue, rendered);
        return false;
    }
    channel->published += count;
    simulation->sent += simulated;
    render->sent += rendered;
    kg_event_queue_keep(&simulation->queue, channel->capacity);
    kg_event_queue_keep(&render->queue, channel->capacity);
    return true;
}

size_t kg_event_feed_unread(const event_feed *feed)
{
    uint64_t most = 0;
    ARRAY_EACH(reader, feed->readers) {
        uint64_t behind = feed->sent - (*reader)->cursor;
        most = behind > most ? behind : most;
    }
    most += feed->withheld;
    return most < feed->queue.count ? (size_t)most : feed->queue.count;
}

bool keel_game_event_at(const keel_game *game, size_t index, keel_event_info *info)
{
    const keel_event_hub *hub = info ? keel_service(game, keel_event_hub) : NULL;
    if (!hub || index >= hub->channels.count)
        return false;
    const event_channel *channel = hub->channels.items[index];
    *info = (keel_event_info){
        .type = channel->type,
        .sent = channel->published,
        .unread = kg_event_feed_unread(&channel->simulation),
        .capacity = channel->capacity,
        .readers = channel->simulation.readers.count + channel->render.readers.count +
                   channel->confirmed.readers.count,
        .listeners = channel->listeners.count,
    };
    return true;
}
