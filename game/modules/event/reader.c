/* The two kinds of reader: a cursor in a feed. Readers change nothing but themselves, so they overlap. */
#include "event.h"

#include <stdio.h>

enum {
    ORDINAL_CAPACITY = 16
};

size_t keel_event_count(const keel_event_reader *reader)
{
    return reader ? reader->count : 0;
}

uint64_t keel_event_dropped(const keel_event_reader *reader)
{
    return reader ? reader->dropped : 0;
}

const void *keel_event_first(const keel_event_reader *reader, const keel_type *type)
{
    if (!reader)
        return NULL;
    const keel_type *own = reader->feed->queue.type;
    if (keel_type_key(type) == keel_type_key(own))
        return reader->count ? reader->events : NULL;
    keel_call_fail(reader->call, KEEL_ERROR_TYPE, "cannot read %s from a reader of %s",
                   keel_type_key(type) ? type->name : "a malformed type", own->name);
    return NULL;
}

static void begin(void *argument)
{
    keel_event_reader *reader = argument;
    const event_queue *queue = &reader->feed->queue;
    uint64_t behind = reader->feed->sent - reader->cursor;
    size_t released = feed_released(reader->feed);
    size_t count = behind < released ? (size_t)behind : released;
    reader->events = queue_at(queue, released - count);

    /* An exclusive system can emit as it reads, which moves the queue and drops from it. */
    if (keel_game_turn(reader->hub->game) == KEEL_TURN_EXCLUSIVE) {
        if (!kg_event_queue_append(reader->hub, reader->call, &reader->copy, reader->events, count))
            return;
        reader->events = queue_at(&reader->copy, 0);
    }
    reader->count = count;
    reader->dropped = behind - count;
    reader->cursor = reader->feed->sent;
}

static void end(void *argument)
{
    keel_event_reader *reader = argument;
    kg_event_queue_keep(&reader->copy, 0);
    reader->count = 0;
    reader->dropped = 0;
}

/* "reader score.hits of Hit". A system and its condition may use the same name; the second is then
 * numbered. */
static const char *make_label(keel_binding *binding, const keel_parameter *parameter, const event_feed *feed)
{
    const keel_call *call = keel_binding_call(binding);
    const char *system = keel_call_name(call);
    const char *type = feed->queue.type->name;
    size_t size = sizeof READER_LABEL ". of " + strlen(system) + strlen(parameter->name) + strlen(type) +
                  ORDINAL_CAPACITY;
    char *label = keel_binding_allocate(binding, size, 1);
    if (!label)
        return NULL;

    size_t length = (size_t)snprintf(label, size, READER_LABEL "%s.%s of %s", system, parameter->name, type);
    unsigned ordinal = 1;
    ARRAY_EACH(other, feed->readers)
        ordinal += strncmp((*other)->label, label, length) == 0;
    if (ordinal > 1)
        snprintf(label + length, size - length, " (%u)", ordinal);
    return label;
}

static bool bind(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    keel_event_hub *hub = service;
    event_channel *channel = kg_event_channel(hub, parameter->type);
    if (!channel || !keel_binding_access(binding, KEEL_ACCESS_READ, "event", channel->type->name))
        return false;

    keel_call *call = keel_binding_call(binding);
    event_feed *feed = keel_call_renders(call) ? &channel->render : &channel->simulation;
    if (strcmp(parameter->kind, kg_confirmed_reader_kind.name) == 0) {
        if (!keel_call_renders(call))
            return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                     "when a tick is confirmed depends on the network, which only RENDER may "
                                     "see; use an `event_reader`");
        feed = &channel->confirmed;
    }
    if (!array_reserve(hub->allocator, &feed->readers, 1))
        return kg_event_out_of_memory(hub, call, channel->type);
    const char *label = make_label(binding, parameter, feed);
    keel_event_reader *reader = label ? keel_binding_allocate(binding, sizeof *reader, WORD_ALIGNMENT) : NULL;
    if (!reader)
        return false;
    *reader = (keel_event_reader){
        .hub = hub, .call = call, .feed = feed, .label = label, .copy.type = channel->type};

    size_t place = feed->readers.count++;
    for (; place > 0 && strcmp(feed->readers.items[place - 1]->label, label) > 0; place--)
        feed->readers.items[place] = feed->readers.items[place - 1];
    *argument = feed->readers.items[place] = reader;
    return true;
}

static void dispose(void *argument)
{
    keel_event_reader *reader = argument;
    kg_event_queue_release(reader->hub, &reader->copy);
}

const keel_parameter_kind kg_event_reader_kind = {
    .name = "event_reader",
    .service = KEEL_TYPE(keel_event_hub),
    .bind = bind,
    .begin = begin,
    .end = end,
    .dispose = dispose,
};

const keel_parameter_kind kg_confirmed_reader_kind = {
    .name = "confirmed_reader",
    .service = KEEL_TYPE(keel_event_hub),
    .bind = bind,
    .begin = begin,
    .end = end,
    .dispose = dispose,
};
