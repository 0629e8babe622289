/* Contacts. Each body that wants them makes an overlap query; the pairs are sorted, and events are the
 * differences from the last rebuild's. */
#include "search.h"

typedef struct finder {
    keel_spatial_index *index;
    keel_entity entity;
    bool out_of_memory;
} finder;

static bool note_contact(const keel_spatial_hit *hit, void *context)
{
    finder *finder = context;
    keel_spatial_index *index = finder->index;
    finder->out_of_memory = !array_reserve(index->allocator, &index->found, 1);
    if (!finder->out_of_memory)
        array_append(&index->found, ((keel_contact){finder->entity, hit->entity}));
    return !finder->out_of_memory;
}

static bool find(keel_spatial_index *index)
{
    index->found.count = 0;
    ARRAY_EACH(seeker, index->seekers) {
        const keel_spatial_body *body = &index->bodies.items[seeker->body];
        const keel_overlap_desc shape = {body->centre, body->radius, body->half_size, seeker->layers,
                                         body->entity};
        finder finder = {.index = index, .entity = body->entity};
        keel_spatial_visit(&index->host, &shape, note_contact, &finder);
        if (finder.out_of_memory)
            return false;
    }
    return true;
}

/* A merge sort, since qsort may allocate. It skips halves that are in order already, as most are. `spare` has
 * room for half of them. */
static void sort(keel_contact *contacts, size_t count, keel_contact *spare)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    sort(contacts, half, spare);
    sort(contacts + half, count - half, spare);
    if (contact_precedes(contacts[half - 1], contacts[half]))
        return;

    memcpy(spare, contacts, half * sizeof *contacts);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        bool from_right = right < count && contact_precedes(contacts[right], spare[left]);
        contacts[to] = from_right ? contacts[right++] : spare[left++];
    }
}

/* Sends those that `others` lacks. Both events have the fields of a contact. */
static void send_missing(const contact_list *contacts, const contact_list *others, keel_event_writer *writer,
                         const keel_type *event)
{
    size_t at = 0;
    ARRAY_EACH(contact, *contacts) {
        while (at < others->count && contact_precedes(others->items[at], *contact))
            at++;
        if (at == others->count || contact_precedes(*contact, others->items[at]))
            keel_event_writer_send(writer, event, contact);
    }
}

bool kg_contacts_update(keel_spatial_index *index, keel_event_writer *endings, keel_event_writer *beginnings)
{
    if (!find(index) || !array_reserve(index->allocator, &index->merging, index->found.capacity / 2))
        return false;
    sort(index->found.items, index->found.count, index->merging.items);
    send_missing(&index->contacts, &index->found, endings, KEEL_TYPE(keel_contact_ended));
    send_missing(&index->found, &index->contacts, beginnings, KEEL_TYPE(keel_contact_began));

    const contact_list old = index->contacts;
    index->contacts = index->found;
    index->found = old;
    return true;
}

static size_t count_before(const contact_list *contacts, keel_contact limit)
{
    size_t low = 0;
    for (size_t high = contacts->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (contact_precedes(contacts->items[middle], limit))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const keel_contact *keel_spatial_contacts(const keel_spatial *spatial, keel_entity entity, size_t *count)
{
    if (count)
        *count = 0;
    if (!spatial || !count) {
        kg_search_refuse(spatial, "a contact", spatial ? "`count`" : "the index");
        return NULL;
    }
    const contact_list *contacts = &spatial->index->contacts;
    size_t first = entity ? count_before(contacts, (keel_contact){entity, 0}) : 0;
    size_t end = entity ? count_before(contacts, (keel_contact){entity, UINT64_MAX}) : contacts->count;
    *count = end - first;
    return *count ? contacts->items + first : NULL;
}
