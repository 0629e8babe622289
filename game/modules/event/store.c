/* Events as state. The form depends only on what is still to be delivered:
 *
 *   "unread Hit"                 the events that some reader has yet to get, for each type by name, then
 *   "reader score.hits of Hit"   how far behind each of those readers is, dropped events included
 *   "unheard Hit"                each run of the events that wait for the dispatch, in order */
#include "event.h"

static void write_feed(const event_channel *channel, keel_section *section)
{
    const event_feed *feed = &channel->simulation;
    size_t unread = kg_event_feed_unread(feed);
    if (!unread)
        return;
    keel_section_write(section, channel->unread_label, channel->type,
                       queue_at(&feed->queue, feed->queue.count - unread), unread);
    ARRAY_EACH(reader, feed->readers) {
        uint64_t behind = feed->sent - (*reader)->cursor;
        if (behind)
            keel_write_record(section, (*reader)->label, uint64_t, &behind, 1);
    }
}

void kg_events_write(const void *service, keel_section *section)
{
    const keel_event_hub *hub = service;
    ARRAY_EACH(channel, hub->channels)
        write_feed(*channel, section);
    ARRAY_EACH(run, hub->unheard.runs)
        keel_section_write(section, run->channel->unheard_label, run->channel->type,
                           hub->unheard.values.bytes + run->offset, run->count);
}

static void forget(keel_event_hub *hub)
{
    kg_event_mail_clear(&hub->unheard);
    ARRAY_EACH(channel, hub->channels) {
        event_feed *feed = &(*channel)->simulation;
        kg_event_queue_keep(&feed->queue, 0);
        ARRAY_EACH(reader, feed->readers)
            (*reader)->cursor = feed->sent;
    }
}

static bool read_cursor(const event_channel *channel, const keel_record *record, keel_section *section)
{
    if (!channel || record->count != 1 || keel_type_key(record->type) != keel_type_key(KEEL_TYPE(uint64_t)) ||
        *(const uint64_t *)record->values > INT64_MAX)
        return keel_section_fail(section, KEEL_ERROR_TYPE, "the record of the %s is malformed",
                                 record->label);
    ARRAY_EACH(reader, channel->simulation.readers) {
        if (strcmp((*reader)->label, record->label) == 0) {
            (*reader)->cursor = channel->simulation.sent - *(const uint64_t *)record->values;
            return true;
        }
    }
    return keel_section_fail(section, KEEL_ERROR_NOT_FOUND,
                             "events are waiting for the %s, which this game does not have; to load a save, "
                             "rename \"store keel_event_hub.%s\"",
                             record->label, record->label);
}

static bool read_unread(const keel_event_hub *hub, event_channel *channel, const keel_record *record)
{
    event_queue *queue = &channel->simulation.queue;
    if (!kg_event_queue_append(hub, NULL, queue, record->values, record->count))
        return false;
    kg_event_queue_keep(queue, channel->capacity);
    return true;
}

static bool read_unheard(keel_event_hub *hub, event_channel *channel, const keel_record *record)
{
    const keel_type *type = channel->type;
    unsigned char *room = mail_reserve(hub, NULL, &hub->unheard, type, record->count);
    if (!room)
        return false;
    if (type->size && !kg_events_copy(hub, NULL, type, room, record->values, record->count))
        return false;
    mail_commit(&hub->unheard, channel, record->count);
    return true;
}

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool kg_events_read(void *service, keel_section *section)
{
    keel_event_hub *hub = service;
    forget(hub);

    event_channel *channel = NULL;
    for (keel_record record; keel_section_next(section, &record);) {
        if (has_prefix(record.label, READER_LABEL)) {
            if (!read_cursor(channel, &record, section))
                return false;
            continue;
        }
        bool unread = has_prefix(record.label, UNREAD_LABEL);
        if (!record.count || (!unread && !has_prefix(record.label, UNHEARD_LABEL)))
            return keel_section_fail(section, KEEL_ERROR_TYPE, "the record \"%s\" holds no events",
                                     record.label);
        channel = kg_event_channel(hub, record.type);
        if (!channel || !(unread ? read_unread(hub, channel, &record) : read_unheard(hub, channel, &record)))
            return false;
    }
    return true;
}
