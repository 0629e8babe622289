/* Where events are kept: queues of one type, and mail of many. */
#include "event.h"

bool kg_event_out_of_memory(const keel_event_hub *hub, keel_call *call, const keel_type *type)
{
    return keel_error_report(HANDLER_OF(hub->game, call), KEEL_ERROR_MEMORY, "out of memory for the event %s",
                             type->name);
}

__attribute__((cold, noinline)) static bool report_uncopied(const keel_event_hub *hub, keel_call *call,
                                                            const keel_type *type, const void *event)
{
    return keel_value_report_uncopied(type, event, HANDLER_OF(hub->game, call));
}

bool kg_event_place(const keel_event_hub *hub, keel_call *call, const keel_type *type, void *room,
                    const void *event)
{
    return keel_value_store(type, room, event, keel_game_heap(hub->game)) ||
           report_uncopied(hub, call, type, event);
}

static bool owns_memory(const keel_type *type)
{
    return type->hooks || keel_type_has_lists(type);
}

void kg_events_destroy(const keel_type *type, void *events, size_t count)
{
    for (size_t index = 0; index < count && owns_memory(type); index++)
        keel_value_destroy(type, (unsigned char *)events + (index * type->size));
}

/* Slides the events down only once half of the buffer is spent, so that each moves once on average. */
static bool make_room(const keel_allocator *allocator, event_queue *queue, size_t count)
{
    size_t size = queue->type->size;
    if (queue->first && queue->first >= queue->count) {
        memcpy(queue->values.bytes, queue_at(queue, 0), queue->count * size);
        queue->first = 0;
    }
    queue->values.size = (queue->first + queue->count) * size;
    return buffer_reserve(allocator, &queue->values, count * size, queue->type->alignment);
}

bool kg_events_copy(const keel_event_hub *hub, keel_call *call, const keel_type *type, unsigned char *to,
                    const unsigned char *from, size_t count)
{
    if (!owns_memory(type)) {
        memcpy(to, from, count * type->size);
        return true;
    }
    for (size_t index = 0; index < count; index++) {
        if (!keel_value_copy(type, to + (index * type->size), from + (index * type->size),
                             keel_game_heap(hub->game))) {
            kg_events_destroy(type, to, index);
            return report_uncopied(hub, call, type, from + (index * type->size));
        }
    }
    return true;
}

bool kg_event_queue_append(const keel_event_hub *hub, keel_call *call, event_queue *queue, const void *events,
                           size_t count)
{
    if (queue->type->size && count) {
        if (!make_room(hub->allocator, queue, count))
            return kg_event_out_of_memory(hub, call, queue->type);
        if (!kg_events_copy(hub, call, queue->type, queue_at(queue, queue->count), events, count))
            return false;
    }
    queue->count += count;
    return true;
}

void kg_event_queue_keep(event_queue *queue, size_t count)
{
    if (queue->count <= count)
        return;
    kg_events_destroy(queue->type, queue_at(queue, 0), queue->count - count);
    queue->first = count ? queue->first + (queue->count - count) : 0;
    queue->count = count;
}

void kg_event_queue_retract(event_queue *queue, uint64_t count)
{
    size_t going = count < queue->count ? (size_t)count : queue->count;
    queue->count -= going;
    kg_events_destroy(queue->type, queue_at(queue, queue->count), going);
}

void kg_event_queue_release(const keel_event_hub *hub, event_queue *queue)
{
    kg_event_queue_keep(queue, 0);
    buffer_release(hub->allocator, &queue->values);
}

void kg_event_mail_clear(event_mail *mail)
{
    ARRAY_EACH(run, mail->runs)
        kg_events_destroy(run->channel->type, mail->values.bytes + run->offset, run->count);
    mail->runs.count = 0;
    mail->values.size = 0;
    mail->count = 0;
}

void kg_event_mail_release(const keel_event_hub *hub, event_mail *mail)
{
    kg_event_mail_clear(mail);
    array_release(hub->allocator, &mail->runs);
    buffer_release(hub->allocator, &mail->values);
}
