/* What forbids a change (locks, ticks and owners), and the messages that say so. */
#include "query/query.h"

void keel_world_lock(keel_world *world)
{
    if (world)
        __atomic_store_n(&world->locks, world_locks(world) + 1, __ATOMIC_RELAXED);
}

void keel_world_unlock(keel_world *world)
{
    if (!world || !world_locks(world)) {
        (void)FAIL(world, LIFECYCLE, "cannot unlock the world: it is not locked by keel_world_lock");
        return;
    }
    __atomic_store_n(&world->locks, world_locks(world) - 1, __ATOMIC_RELAXED);
    if (UNLIKELY(__atomic_load_n(&world->has_retired, __ATOMIC_RELAXED)) && !world_loops(world))
        kw_queries_release_retired(world);
}

bool keel_world_locked(const keel_world *world)
{
    return world && (world->callbacks || world_loops(world));
}

void keel_world_set_ticking(keel_world *world, bool ticking)
{
    if (world)
        world->ticking = ticking;
}

void keel_world_set_owner(keel_world *world, const char *owner)
{
    if (world)
        world->owner = owner;
}

bool kw_check_unowned(const keel_world *world, const char *owner, const char *what)
{
    return !owner ||
           FAIL(world, LIFECYCLE, "cannot destroy %s: it belongs to %s, and ends with it", what, owner);
}

void kw_report_refused(const keel_world *world, keel_error_code code, action action, const char *reason)
{
    char entity[48] = "";
    if (action.entity)
        snprintf(entity, sizeof entity, " entity " KEEL_ENTITY_FORMAT, KEEL_ENTITY_PARTS(action.entity));
    else if (action.preposition)
        snprintf(entity, sizeof entity, " the null entity");

    const char *name = action.component && action.component->name ? action.component->name : "";
    const char *preposition = action.preposition ? action.preposition : "";
    keel_error_report(keel_world_error_handler(world), code, "cannot %s%s%s%s%s%s: %s", action.verb,
                      *name ? " " : "", name, *preposition ? " " : "", preposition, entity, reason);
}

void kw_report_locked(const keel_world *world, action action)
{
    if (!world)
        kw_report_refused(world, KEEL_ERROR_ARGUMENT, action, "the world is NULL");
    else if (world->callbacks)
        kw_report_refused(
            world, KEEL_ERROR_LOCKED, action,
            "the world is read-only inside a notice or hook; note the change and make it afterwards");
    else
        kw_report_refused(world, KEEL_ERROR_LOCKED, action, LOOP_REASON);
}

void kw_report_dead(const keel_world *world, action action)
{
    const char *reason = keel_entity_reserved(world, action.entity)
                             ? "it is not alive yet, only reserved"
                             : "it is not alive; keel_alive tells whether a handle is still good";
    action.preposition = action.preposition ? action.preposition : "";
    kw_report_refused(world, KEEL_ERROR_DEAD, action, reason);
}
