#include "storage/name.h"

#include "storage/row.h"

static size_t name_size(const char *text)
{
    return sizeof(name) + strlen(text) + 1;
}

name *kw_name_create(keel_world *world, const char *text, size_t waiting)
{
    bool room = kw_map_reserve(&world->allocator, &world->names_by_entity, waiting + 1) &&
                kw_map_reserve(&world->allocator, &world->names_by_text, waiting + 1);
    name *fresh = room ? allocate(&world->allocator, name_size(text)) : NULL;
    if (!fresh) {
        (void)FAIL(world, MEMORY, "out of memory naming an entity \"%s\"", text);
        return NULL;
    }
    fresh->hash = keel_hash_text(0, text);
    memcpy(fresh->text, text, strlen(text) + 1);
    return fresh;
}

void kw_name_attach(keel_world *world, keel_entity entity, name *name)
{
    world->names_version = world_version(world);
    name->entity = entity;
    name->previous = NULL;
    name->next = map_get(&world->names_by_text, name->hash);
    if (name->next)
        name->next->previous = name;
    kw_map_put(&world->names_by_text, name->hash, name);
    kw_map_put(&world->names_by_entity, entity, name);
}

void kw_names_discard(keel_world *world, name *first)
{
    while (first) {
        name *next = first->next;
        release(&world->allocator, first, name_size(first->text));
        first = next;
    }
}

void kw_name_forget(keel_world *world, keel_entity entity)
{
    name *old = map_get(&world->names_by_entity, entity);
    if (!old)
        return;
    world->names_version = world_version(world);
    if (old->next)
        old->next->previous = old->previous;
    if (old->previous)
        old->previous->next = old->next;
    else if (old->next)
        kw_map_put(&world->names_by_text, old->hash, old->next);
    else
        kw_map_remove(&world->names_by_text, old->hash);
    kw_map_remove(&world->names_by_entity, entity);
    release(&world->allocator, old, name_size(old->text));
}

void kw_names_clear(keel_world *world)
{
    for (size_t at = 0; at < world->names_by_text.capacity; at++)
        kw_names_discard(world, world->names_by_text.entries[at].value);
    kw_map_clear(&world->names_by_text);
    kw_map_clear(&world->names_by_entity);
    world->names_version = world_version(world);
}

void kw_names_release(keel_world *world)
{
    kw_names_clear(world);
    kw_map_release(&world->allocator, &world->names_by_text);
    kw_map_release(&world->allocator, &world->names_by_entity);
}

bool keel_entity_set_name(keel_world *world, keel_entity entity, const char *text)
{
    if (!MAY_SET(world, "name", .entity = entity))
        return false;
    if (!keel_entity_alive(world, entity))
        return DEAD(world, "name", .entity = entity);

    name *fresh = NULL;
    if (text && text[0]) {
        fresh = kw_name_create(world, text, 0);
        if (!fresh)
            return false;
    }
    kw_name_forget(world, entity);
    if (fresh)
        kw_name_attach(world, entity, fresh);
    return true;
}

const char *keel_entity_name(const keel_world *world, keel_entity entity)
{
    const name *found = world ? map_get(&world->names_by_entity, entity) : NULL;
    return found ? found->text : NULL;
}

keel_entity keel_entity_find(const keel_world *world, const char *text)
{
    if (!world || !text)
        return KEEL_NULL_ENTITY;
    keel_entity lowest = KEEL_NULL_ENTITY;
    for (const name *name = map_get(&world->names_by_text, keel_hash_text(0, text)); name; name = name->next)
        if ((!lowest || keel_index(name->entity) < keel_index(lowest)) && strcmp(name->text, text) == 0 &&
            !place_of(world, name->entity).table->hidden)
            lowest = name->entity;
    return lowest;
}

keel_entity keel_entity_next_named(const keel_world *world, const char *text, keel_entity after)
{
    if (!world || !text)
        return KEEL_NULL_ENTITY;
    const name *next = after ? map_get(&world->names_by_entity, after)
                             : map_get(&world->names_by_text, keel_hash_text(0, text));
    next = next && after ? next->next : next;
    while (next && strcmp(next->text, text) != 0)
        next = next->next;
    return next ? next->entity : KEEL_NULL_ENTITY;
}
