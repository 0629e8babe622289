/* The event_writer parameter. The writers of a lane share an outbox, which keeps their events in the order
 * sent, and the outboxes are posted in lane order when the system ends. */
#include "event.h"

#include "support/placeholder.h"

typedef struct event_outbox {
    keel_event_hub *hub;
    keel_call *call;
    event_mail mail;
    bool open;
} event_outbox;

struct keel_event_writer {
    event_outbox *outbox;
    event_channel *channel;
    const keel_type *declared; /* the system's own descriptor, which spares comparing keys */
};

bool keel_event_writer_send(keel_event_writer *writer, const keel_type *type, const void *event)
{
    if (UNLIKELY(!writer))
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot send an event: the writer is NULL");
    event_outbox *outbox = writer->outbox;
    const keel_type *own = writer->channel->type;
    if (UNLIKELY(!outbox->open))
        return GAME_FAIL(outbox->hub->game, LIFECYCLE,
                         "cannot send %s through a writer of %s, which has returned: use keel_game_send",
                         own->name, keel_call_name(outbox->call));
    if (UNLIKELY(type != writer->declared) && keel_type_key(type) != keel_type_key(own))
        return keel_call_fail(outbox->call, KEEL_ERROR_TYPE, "cannot send %s through a writer of %s",
                              keel_type_key(type) ? type->name : "a malformed type", own->name);

    void *room = mail_reserve(outbox->hub, outbox->call, &outbox->mail, own, 1);
    if (!room || !kg_event_place(outbox->hub, outbox->call, own, room, event))
        return false;
    mail_commit(&outbox->mail, writer->channel, 1);
    return true;
}

static void begin(void *argument)
{
    ((keel_event_writer *)argument)->outbox->open = true;
}

/* Empties the run if its events have moved on. */
static void post(event_outbox *outbox, event_run *run)
{
    keel_event_hub *hub = outbox->hub;
    const keel_type *type = run->channel->type;
    unsigned char *events = outbox->mail.values.bytes + run->offset;
    if (keel_call_has_placeholders(outbox->call))
        for (size_t index = 0; index < run->count; index++)
            keel_value_remap(type, events + (index * type->size), resolve_placeholder, outbox->call);

    void *room = mail_reserve(hub, outbox->call, &hub->unheard, type, run->count);
    if (!room || !kg_event_publish(hub, outbox->call, run->channel, events, run->count)) {
        /* The sender was told that it had worked, and where runs end depends on the thread count. */
        keel_game_invalidate(hub->game);
        return;
    }
    memcpy(room, events, run->count * type->size);
    mail_commit(&hub->unheard, run->channel, run->count);
    run->count = 0;
}

static void end(void *argument)
{
    event_outbox *outbox = ((keel_event_writer *)argument)->outbox;
    outbox->open = false;
    ARRAY_EACH(run, outbox->mail.runs)
        post(outbox, run);
    kg_event_mail_clear(&outbox->mail);
}

/* A lane's parameters are bound one after another. */
static event_outbox *outbox_of_lane(keel_event_hub *hub, keel_binding *binding)
{
    keel_call *call = keel_binding_call(binding);
    if (hub->latest_outbox && hub->latest_outbox->call == call)
        return hub->latest_outbox;
    hub->latest_outbox = keel_binding_allocate(binding, sizeof(event_outbox), WORD_ALIGNMENT);
    if (hub->latest_outbox)
        *hub->latest_outbox = (event_outbox){.hub = hub, .call = call};
    return hub->latest_outbox;
}

static bool bind(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    event_channel *channel = kg_event_channel(service, parameter->type);
    if (!channel || !keel_binding_access(binding, KEEL_ACCESS_APPEND, "event", channel->type->name) ||
        !keel_binding_access(binding, KEEL_ACCESS_APPEND, "the order of events", NULL))
        return false;
    event_outbox *outbox = outbox_of_lane(service, binding);
    keel_event_writer *writer =
        outbox ? keel_binding_allocate(binding, sizeof *writer, WORD_ALIGNMENT) : NULL;
    if (!writer)
        return false;
    *writer = (keel_event_writer){outbox, channel, parameter->type};
    *argument = writer;
    return true;
}

static void dispose(void *argument)
{
    event_outbox *outbox = ((keel_event_writer *)argument)->outbox;
    kg_event_mail_release(outbox->hub, &outbox->mail);
}

const keel_parameter_kind kg_event_writer_kind = {
    .name = "event_writer",
    .service = KEEL_TYPE(keel_event_hub),
    .per_lane = true,
    .bind = bind,
    .begin = begin,
    .end = end,
    .dispose = dispose,
};
