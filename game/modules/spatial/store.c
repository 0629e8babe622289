/* The index as state: the bodies as the latest rebuild read them, and the contacts. The world cannot stand in
 * for the bodies, having moved on since. Capturing is two block copies, and the grids are left to the
 * restore. */
#include "spatial.h"

void kg_spatial_write(const void *service, keel_section *section)
{
    const keel_spatial_index *index = service;
    keel_write_record(section, "bodies", keel_spatial_body, index->bodies.items, index->bodies.count);
    keel_write_record(section, "contacts", keel_contact, index->contacts.items, index->contacts.count);
}

static bool check_bodies(const keel_spatial_index *index, const keel_spatial_body *bodies, size_t count,
                         keel_section *section)
{
    for (size_t at = 0; at < count; at++) {
        const keel_spatial_body *body = &bodies[at];
        if (!is_sound(body) || !body->layers || !body->entity)
            return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "body %zu is malformed", at);
        if (index->source.dimensions < AXES && (body->centre.z != 0 || body->half_size.z != 0))
            return keel_section_fail(section, KEEL_ERROR_ARGUMENT,
                                     "body %zu has three dimensions, and this game's index has two", at);
    }
    return true;
}

static bool check_contacts(const keel_contact *contacts, size_t count, keel_section *section)
{
    for (size_t at = 1; at < count; at++)
        if (!contact_precedes(contacts[at - 1], contacts[at]))
            return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "contact %zu is out of order", at);
    return true;
}

typedef struct sorting {
    keel_spatial_index *index;
    bool done;
} sorting;

static void run_sorting(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    sorting *sorting = context;
    sorting->done = kg_spatial_sort(sorting->index);
}

/* A loop of one item on no executor runs here, in the floating-point mode that the rebuild had. The host's
 * own might round a body into another cell. */
static bool sort_as_a_system(keel_spatial_index *index)
{
    sorting sorting = {.index = index};
    keel_executor_parallel_for(NULL,
                               &(keel_parallel_desc){.count = 1, .run = run_sorting, .context = &sorting});
    return sorting.done;
}

static bool replace(keel_spatial_index *index, const keel_spatial_body *bodies, size_t body_count,
                    const keel_contact *contacts, size_t contact_count)
{
    kg_spatial_clear(index);
    index->contacts.count = 0;
    if (!make_room(index, bodies, body_count) || !make_room(index, contacts, contact_count))
        return false;
    if (body_count)
        memcpy(index->bodies.items, bodies, body_count * sizeof *bodies);
    if (contact_count)
        memcpy(index->contacts.items, contacts, contact_count * sizeof *contacts);
    index->bodies.count = body_count;
    index->contacts.count = contact_count;
    return sort_as_a_system(index);
}

bool kg_spatial_read(void *service, keel_section *section)
{
    keel_spatial_index *index = service;
    size_t body_count = 0;
    size_t contact_count = 0;
    const keel_spatial_body *bodies = keel_read_record(section, "bodies", keel_spatial_body, &body_count);
    const keel_contact *contacts = keel_read_record(section, "contacts", keel_contact, &contact_count);
    if (!bodies || !contacts || !check_bodies(index, bodies, body_count, section) ||
        !check_contacts(contacts, contact_count, section))
        return false;
    return replace(index, bodies, body_count, contacts, contact_count) ||
           keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory for %zu bodies and %zu contacts",
                             body_count, contact_count);
}
