/* Loading the slots of the entity index, and the names and watches that go by slot.
 *
 * Every slot starts unclaimed, and must be claimed exactly once: as free, reserved or retired, or by a row.
 * That one rule leaves no room for a cycle in the free list, or for an entity that is in two places or
 * none. */
#include "load/load.h"
#include "query/watch.h"

#define UNCLAIMED (VACANT | (RETIRED - 1))

record *kw_load_claim_slot(loader *loader, uint32_t slot)
{
    const entity_index *index = &loader->world->index;
    if (slot >= index->slot_count)
        kw_load_corrupt(loader, "it uses slot %u and has only %u", (unsigned)slot,
                        (unsigned)index->slot_count);
    else if (index_record(index, slot)->location != UNCLAIMED)
        kw_load_corrupt(loader, "it uses slot %u twice", (unsigned)slot);
    return loader->failed ? NULL : index_record(index, slot);
}

static void take_free_list(loader *loader)
{
    uint32_t count = kw_take_count(loader, U32);
    const unsigned char *slots = kw_take_items(loader, count, U32);
    while (!loader->failed && count-- > 0) {
        uint32_t slot = (uint32_t)number_at(slots + (size_t)count * U32, U32);
        record *record = kw_load_claim_slot(loader, slot);
        if (record)
            free_list_push(&loader->world->index.free, slot, record);
    }
}

static void take_slots_marked(loader *loader, uint32_t mark)
{
    for (uint32_t left = kw_take_count(loader, U32); left > 0; left--) {
        record *record = kw_load_claim_slot(loader, (uint32_t)kw_take_number(loader, U32));
        if (!record)
            return;
        record->location = VACANT | mark;
    }
}

void kw_load_slots(loader *loader)
{
    entity_index *index = &loader->world->index;
    uint32_t count = kw_take_count(loader, U32);
    const unsigned char *generations = kw_take_items(loader, count, U32);
    if (count > KEEL_MAX_ENTITIES)
        kw_load_corrupt(loader, "it has more slots than a world can");
    if (loader->failed || !load_require(loader, kw_index_reserve(loader->world, count)))
        return;

    index->slot_count = count;
    for (uint32_t slot = 0; slot < count; slot++) {
        uint32_t generation = (uint32_t)number_at(generations + (size_t)slot * U32, U32);
        *index_record(index, slot) = (record){generation, UNCLAIMED};
        if (!generation)
            kw_load_corrupt(loader, "slot %u has generation 0", (unsigned)slot);
    }
    take_free_list(loader);
    take_slots_marked(loader, RESERVED);
    take_slots_marked(loader, RETIRED);
}

void kw_load_check_slots(loader *loader)
{
    const entity_index *index = &loader->world->index;
    for (uint32_t slot = 0; slot < index->slot_count && !loader->failed; slot++)
        if (index_record(index, slot)->location == UNCLAIMED)
            kw_load_corrupt(loader, "slot %u is neither in use nor free", (unsigned)slot);
}

void kw_load_names(loader *loader)
{
    keel_world *world = loader->world;
    for (uint32_t least = 0; loader->next < loader->end && !loader->failed;) {
        uint32_t slot = (uint32_t)kw_take_number(loader, U32);
        const char *text = kw_take_text(loader);
        const record *record = slot < world->index.slot_count ? index_record(&world->index, slot) : NULL;
        if (!record || record->location & VACANT)
            kw_load_corrupt(loader, "it names slot %u, which holds no entity", (unsigned)slot);
        else if (slot < least || !text[0])
            kw_load_corrupt(loader, "the name of slot %u is empty, repeated or out of order", (unsigned)slot);
        else if (!loader->failed)
            load_require(loader, keel_entity_set_name(world, make_entity(slot, record->generation), text));
        least = slot + 1;
    }
}

/* A world alone may create the watch after the load. A layer that has sections, or owns the world, has made
 * all of its own by then. */
static bool has_place_for_watch(loader *loader, const char *name)
{
    const keel_load_source *source = loader->source;
    const keel_watch *own = source->world ? kw_watch_find(source->world, name) : NULL;
    if (!source->world || !(source->initial || source->world->owner) || (own && own->query))
        return true;
    kw_load_lose(loader, KEEL_ERROR_NOT_FOUND,
                 "it has the watch \"%s\", which the program lacks; declare a rename", name);
    return false;
}

void kw_load_watch(loader *loader)
{
    keel_world *world = loader->world;
    const char *text = kw_take_text(loader);
    if (loader->last_watch && strcmp(loader->last_watch, text) >= 0)
        kw_load_corrupt(loader, "the watch %s is repeated or out of order", text);
    loader->last_watch = text;
    text = kw_load_renamed(loader, "watch", text);
    if (loader->desc->rename_count && kw_watch_find(world, text))
        kw_load_fail(loader, KEEL_ERROR_DUPLICATE, "after renames, it would have the watch %s twice", text);
    const unsigned char *seen = kw_take_bitmap(loader, world->index.slot_count);
    bool wanted = has_place_for_watch(loader, text);

    keel_watch *watch = NULL;
    for (uint32_t slot = 0; slot < world->index.slot_count && !loader->failed; slot++) {
        if (!bit_at(seen, slot))
            continue;
        uint32_t generation = (uint32_t)kw_take_number(loader, U32);
        uint64_t digest = kw_take_number(loader, U64);
        if (!generation || generation > index_record(&world->index, slot)->generation)
            kw_load_corrupt(loader, "the watch %s remembers an entity that has never been", text);
        if (!wanted)
            continue;
        if (!loader->failed && (!watch || watch->pages.count <= slot >> PAGE_SHIFT))
            watch = kw_watch_require(world, text, (slot >> PAGE_SHIFT) + 1);
        if (!load_require(loader, watch) || !watch)
            return;

        shadow_page *page = watch->pages.items[slot >> PAGE_SHIFT];
        page->generations[slot % PAGE_SLOTS] = generation;
        page->digests[slot % PAGE_SLOTS] = digest;
        watch->count++;
    }
}
