/* Inside the event module.
 *
 * Each type has a channel, and an event goes up to four ways from it: to the simulation's readers, to
 * RENDER's, to the confirmed readers, and to the listeners. Each way owns a copy, so what one keeps or drops
 * cannot affect another. The first and last are state. Events wait for the dispatch even if nothing listens,
 * since subscriptions are not. */
#ifndef KEEL_EVENT_EVENT_H
#define KEEL_EVENT_EVENT_H

#include "support/array.h"
#include "support/module.h"

#include <keel/game.h>

#define UNREAD_LABEL "unread "
#define UNHEARD_LABEL "unheard "
#define READER_LABEL "reader "

/* Events of one type, oldest first and in one piece. */
typedef struct event_queue {
    const keel_type *type;
    buffer values;
    size_t first;
    size_t count;
} event_queue;

/* A queue holding the latest of the `sent` events, and those who read it. Counts are only ever subtracted
 * from each other, so they may wrap. */
typedef struct event_feed {
    event_queue queue;
    uint64_t sent;
    uint64_t withheld; /* predictions that follow those, at the end of the queue unless it has dropped them */
    ARRAY(keel_event_reader *) readers; /* by label */
} event_feed;

/* How many of the withheld events one tick sent. */
typedef struct event_prediction {
    uint64_t tick;
    uint64_t count;
} event_prediction;

typedef struct event_listener {
    keel_subscription subscription;
    keel_event_listener *hear; /* NULL: unsubscribed while the list was being walked */
    void *context;
} event_listener;

typedef struct event_channel {
    const keel_type *type;
    size_t capacity;
    bool declared;
    uint64_t published;
    event_feed simulation;
    event_feed render;
    event_feed confirmed;
    ARRAY(event_prediction) predictions; /* by tick */

    ARRAY(event_listener) listeners;
    uint32_t walks; /* of the listeners, under way */
    bool has_gaps;

    const char *unheard_label;
    char unread_label[]; /* and then the other */
} event_channel;

/* Events of any types, in order. Neighbouring runs differ in channel. */
typedef struct event_run {
    event_channel *channel;
    size_t offset;
    size_t count;
} event_run;

typedef struct event_mail {
    ARRAY(event_run) runs;
    buffer values;
    size_t count;
} event_mail;

typedef struct keel_event_hub {
    keel_game *game;
    const keel_allocator *allocator;
    ARRAY(event_channel *) channels; /* by name */
    struct event_outbox *latest_outbox;

    event_mail unheard;
    event_mail hearing;
    buffer emitted[KEEL_MAX_EVENT_DEPTH]; /* where each nested emit keeps its event */
    size_t depth;
    keel_subscription latest_subscription;

    bool predicts;
    uint64_t confirmed_tick;
} keel_event_hub;
KEEL_SERVICE(keel_event_hub);

struct keel_event_reader {
    const keel_event_hub *hub;
    keel_call *call;
    event_feed *feed;
    const char *label;
    uint64_t cursor; /* the feed's `sent` at its last run */

    const void *events;
    size_t count;
    uint64_t dropped;
    event_queue copy;
};

/* Where these take a `call`, they report through it or, if it is NULL, to the game. */

bool kg_event_out_of_memory(const keel_event_hub *hub, keel_call *call, const keel_type *type);
/* Takes over `event`, or makes the default if it is NULL. */
bool kg_event_place(const keel_event_hub *hub, keel_call *call, const keel_type *type, void *room,
                    const void *event);
/* All or none. Not for tags. */
bool kg_events_copy(const keel_event_hub *hub, keel_call *call, const keel_type *type, unsigned char *to,
                    const unsigned char *from, size_t count);
void kg_events_destroy(const keel_type *type, void *events, size_t count);

/* NULL for tags. */
static inline void *queue_at(const event_queue *queue, size_t index)
{
    return queue->values.bytes ? queue->values.bytes + ((queue->first + index) * queue->type->size) : NULL;
}

/* How many of the queue's events readers may see. */
static inline size_t feed_released(const event_feed *feed)
{
    return feed->queue.count > feed->withheld ? feed->queue.count - (size_t)feed->withheld : 0;
}

/* Appends copies, all or none. */
bool kg_event_queue_append(const keel_event_hub *hub, keel_call *call, event_queue *queue, const void *events,
                           size_t count);
/* Drops all but the latest `count`. */
void kg_event_queue_keep(event_queue *queue, size_t count);
/* Drops the latest `count`, or all if there are fewer. */
void kg_event_queue_retract(event_queue *queue, uint64_t count);
void kg_event_queue_release(const keel_event_hub *hub, event_queue *queue);

/* Room for that many events, which mail_commit appends once they are filled in. */
static inline void *mail_reserve(const keel_event_hub *hub, keel_call *call, event_mail *mail,
                                 const keel_type *type, size_t count)
{
    if (array_reserve(hub->allocator, &mail->runs, 1) &&
        buffer_reserve(hub->allocator, &mail->values, count * type->size, type->alignment))
        return mail->values.bytes + align_up(mail->values.size, type->alignment);
    kg_event_out_of_memory(hub, call, type);
    return NULL;
}

static inline void mail_commit(event_mail *mail, event_channel *channel, size_t count)
{
    const keel_type *type = channel->type;
    if (!mail->runs.count || mail->runs.items[mail->runs.count - 1].channel != channel)
        array_append(&mail->runs, ((event_run){channel, align_up(mail->values.size, type->alignment), 0}));
    buffer_append(&mail->values, count * type->size, type->alignment);
    mail->runs.items[mail->runs.count - 1].count += count;
    mail->count += count;
}

void kg_event_mail_clear(event_mail *mail);
void kg_event_mail_release(const keel_event_hub *hub, event_mail *mail);

/* Makes it if need be. NULL after a report. */
event_channel *kg_event_channel(keel_event_hub *hub, const keel_type *type);
void kg_event_channel_destroy(const keel_event_hub *hub, event_channel *channel);
/* Gives copies to the channel's readers, all or none. */
bool kg_event_publish(const keel_event_hub *hub, keel_call *call, event_channel *channel, const void *events,
                      size_t count);
/* How many of the queue's events some reader has yet to get. */
size_t kg_event_feed_unread(const event_feed *feed);

/* Offers copies to the confirmed readers, all or none. `is_repeat`: other readers in RENDER have had them. */
bool kg_event_publish_confirmed(const keel_event_hub *hub, keel_call *call, event_channel *channel,
                                const void *events, size_t count, bool is_repeat);
/* As a tick begins: discards what its earlier runs, and the ticks after them, predicted. */
void kg_events_retract_predictions(keel_event_hub *hub);

void kg_events_dispatch(keel_event_hub *hub);
void kg_events_write(const void *service, keel_section *section);
bool kg_events_read(void *service, keel_section *section);

extern const keel_parameter_kind kg_event_writer_kind;
extern const keel_parameter_kind kg_event_reader_kind;
extern const keel_parameter_kind kg_confirmed_reader_kind;

#endif
