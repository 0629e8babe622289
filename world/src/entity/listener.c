#include "entity/listener.h"

struct keel_listener {
    keel_world *world;
    const component *component;
    keel_listener_desc desc;
};

keel_listener *keel_listener_create(keel_world *world, const keel_listener_desc *desc)
{
    if (!MAY_WRITE(world, "create a listener"))
        return NULL;
    if (!desc || (!desc->notice && !desc->dependants && !desc->mend && !desc->admit && !desc->restored)) {
        (void)FAIL(world, ARGUMENT,
                   "cannot create a listener: it has no notice or dependants callback, nor any other");
        return NULL;
    }
    const component *component = desc->component ? kw_component_require(world, desc->component) : NULL;
    if (desc->component && !component)
        return NULL;

    bool room = array_reserve(&world->allocator, &world->listeners, 1);
    keel_listener *listener = room ? allocate(&world->allocator, sizeof *listener) : NULL;
    if (!listener) {
        (void)OUT_OF_MEMORY(world, "creating a listener");
        return NULL;
    }
    *listener = (keel_listener){world, component, *desc};
    listener->desc.on = !desc->notice ? 0 : desc->on ? desc->on : UINT32_MAX;
    world->dependant_listeners += desc->dependants != NULL;
    array_append(&world->listeners, listener);
    return listener;
}

bool keel_listener_destroy(keel_listener *listener)
{
    if (!listener)
        return true;
    keel_world *world = listener->world;
    if (!MAY_WRITE(world, "destroy a listener"))
        return false;

    array_remove(&world->listeners, listener);
    /* With no listener there are no notices to overtake these, so they could outlive their entities. */
    if (!world->listeners.count)
        world->held.count = 0;
    world->dependant_listeners -= listener->desc.dependants != NULL;
    release(&world->allocator, listener, sizeof *listener);
    return true;
}

void kw_listeners_release(keel_world *world)
{
    ARRAY_EACH(listener, world->listeners)
        release(&world->allocator, *listener, sizeof **listener);
    array_release(&world->allocator, &world->listeners);
    array_release(&world->allocator, &world->held);
}

static void tell(const keel_listener *listener, const keel_notice *notice)
{
    if (!(listener->desc.on & notice->kind))
        return;
    keel_world *world = listener->world;
    bool mending = world->mending;
    world->callbacks++;
    world->notifying = true;
    world->mending = false;
    listener->desc.notice(notice, listener->desc.context);
    world->mending = mending;
    world->notifying = false;
    world->callbacks--;
}

static bool concerns(const keel_listener *listener, const table *table)
{
    return !listener->component || table_part(table, listener->component->key);
}

static void tell_all(const keel_world *world, const keel_notice *notice)
{
    ARRAY_EACH(listener, world->listeners)
        if (!(*listener)->component || (*listener)->component->type == notice->component)
            tell(*listener, notice);
}

static void tell_held(keel_world *world)
{
    ARRAY_EACH(notice, world->held)
        tell_all(world, notice);
    world->held.count = 0;
}

void keel_world_hold_notices(keel_world *world)
{
    if (world && (world->mending || MAY_WRITE(world, "hold notices")))
        world->holds++;
}

void keel_world_release_notices(keel_world *world)
{
    if (!(world && world->mending) && !MAY_WRITE(world, "release notices"))
        return;
    if (!world->holds)
        (void)FAIL(world, LIFECYCLE, "cannot release notices: they are not held by keel_world_hold_notices");
    else if (--world->holds == 0)
        tell_held(world);
}

void kw_notify(keel_world *world, keel_notice_kind kind, keel_entity entity, const component *component)
{
    const keel_notice notice = {kind, world, entity, component->type};
    if (world->holds && kind != KEEL_NOTICE_REMOVING) {
        if (array_reserve(&world->allocator, &world->held, 1)) {
            array_append(&world->held, notice);
            return;
        }
        (void)OUT_OF_MEMORY(world, "holding a notice, which is given at once instead");
    }
    tell_held(world);
    tell_all(world, &notice);
}

void kw_notify_spawn(keel_world *world, keel_entity entity, const table *table)
{
    for (uint32_t index = 0; index < table->part_count; index++)
        kw_notify(world, KEEL_NOTICE_ADDED, entity, table->parts[index].component);
}

void kw_notify_despawn(keel_world *world, keel_entity entity, const table *table)
{
    tell_held(world);
    ARRAY_EACH(listener, world->listeners)
        if (concerns(*listener, table))
            tell(*listener, &(keel_notice){KEEL_NOTICE_DESPAWNING, world, entity, NULL});
    for (uint32_t index = 0; index < table->part_count; index++)
        kw_notify(world, KEEL_NOTICE_REMOVING, entity, table->parts[index].component);
}

void kw_listeners_mend(keel_world *world, keel_entity entity, const table *table)
{
    world->callbacks++;
    world->mending = true;
    ARRAY_EACH(listener, world->listeners)
        if ((*listener)->desc.mend && concerns(*listener, table))
            (*listener)->desc.mend(world, entity, (*listener)->desc.context);
    world->mending = false;
    world->callbacks--;
}

bool kw_listeners_admit(keel_world *world, const keel_world *incoming)
{
    bool ok = true;
    world->callbacks++;
    ARRAY_EACH(listener, world->listeners)
        if (ok && (*listener)->desc.admit)
            ok = (*listener)->desc.admit(incoming, (*listener)->desc.context);
    world->callbacks--;
    return ok;
}

void kw_listeners_restored(keel_world *world)
{
    world->callbacks++;
    ARRAY_EACH(listener, world->listeners)
        if ((*listener)->desc.restored)
            (*listener)->desc.restored((*listener)->desc.context);
    world->callbacks--;
}

bool kw_listeners_follow(const keel_world *world, const component *component)
{
    ARRAY_EACH(listener, world->listeners)
        if ((*listener)->desc.on && (!(*listener)->component || (*listener)->component == component))
            return true;
    return false;
}

bool kw_listeners_follow_table(const keel_world *world, const table *table)
{
    ARRAY_EACH(listener, world->listeners)
        if (concerns(*listener, table))
            return true;
    return false;
}

bool kw_listeners_name_dependants(const keel_world *world, const table *table)
{
    ARRAY_EACH(listener, world->listeners)
        if ((*listener)->desc.dependants && concerns(*listener, table))
            return true;
    return false;
}

void kw_listeners_ask_dependants(keel_world *world, keel_entity entity, const table *table,
                                 keel_dependants *list)
{
    world->callbacks++;
    ARRAY_EACH(listener, world->listeners)
        if ((*listener)->desc.dependants && concerns(*listener, table))
            (*listener)->desc.dependants(world, entity, list, (*listener)->desc.context);
    world->callbacks--;
}
