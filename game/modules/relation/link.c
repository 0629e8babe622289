/* Changing links, and mending them when an entity dies. */
#include "relation.h"

static siblings siblings_of(const keel_links *links, keel_entity source)
{
    siblings found = {0};
    keel_entity_get(links->world, source, links->order, &found);
    return found;
}

/* For a component that the entity has, where it cannot fail. */
static void overwrite(const keel_links *links, keel_entity entity, const keel_type *type, const void *value)
{
    keel_entity_manage(links->world, entity, &(keel_edit){KEEL_EDIT_SET, 0, type, value}, 1);
}

/* Makes two sources neighbours. A null one stands for that end of the list. */
static void join(const keel_links *links, keel_sources *list, keel_entity earlier, keel_entity later)
{
    if (earlier)
        overwrite(links, earlier, links->order, &(siblings){later, siblings_of(links, earlier).previous});
    else
        list->first = later;
    if (later)
        overwrite(links, later, links->order, &(siblings){siblings_of(links, later).next, earlier});
    else
        list->last = earlier;
}

/* The list is empty by now, so whoever hears of its going is not led to entities that have left it. */
static bool drop_list(const keel_links *links, keel_entity target)
{
    if (keel_entity_manage(links->world, target, &(keel_edit){KEEL_EDIT_REMOVE, 0, links->sources, NULL}, 1))
        return true;
    keel_game_invalidate(links->game);
    return false;
}

/* Closes the gap that a source has left between its neighbours. A target that is about to die keeps an empty
 * list, which spares it a move between tables. */
static bool close_gap(const keel_links *links, keel_entity target, siblings gap, keel_entity dying)
{
    keel_sources list = keel_links_sources(links, target);
    if (!list.count)
        return true;
    join(links, &list, gap.previous, gap.next);
    list.count--;
    overwrite(links, target, links->sources, &list);
    return list.count || target == dying || keel_entity_doomed(links->world, target) ||
           drop_list(links, target);
}

static bool unlink_source(const keel_links *links, keel_entity source, keel_entity target, keel_entity dying)
{
    const siblings gap = siblings_of(links, source);
    const keel_edit edits[] = {{KEEL_EDIT_REMOVE, 0, links->link, NULL},
                               {KEEL_EDIT_REMOVE, 0, links->order, NULL}};
    return keel_entity_manage(links->world, source, edits, 2) && close_gap(links, target, gap, dying);
}

static void insert(const keel_links *links, keel_sources *list, keel_entity source, keel_entity before)
{
    join(links, list, before ? siblings_of(links, before).previous : list->last, source);
    join(links, list, source, before);
}

static void reorder(const keel_links *links, keel_entity source, keel_entity target, keel_entity before)
{
    const siblings gap = siblings_of(links, source);
    if (before == source || before == gap.next)
        return;
    keel_sources list = keel_links_sources(links, target);
    join(links, &list, gap.previous, gap.next);
    insert(links, &list, source, before);
    overwrite(links, target, links->sources, &list);
}

/* What can be undone comes first. Leaving the old target comes last, since its notice cannot be held back. */
static bool relink(const keel_links *links, keel_entity source, keel_entity old, keel_entity target,
                   keel_entity before)
{
    const siblings gap = siblings_of(links, source);
    keel_sources list = keel_links_sources(links, target);
    const keel_edit new_list = {KEEL_EDIT_SET, 0, links->sources, &(keel_sources){source, source, 1}};
    if (!list.count && !keel_entity_manage(links->world, target, &new_list, 1))
        return false;
    const keel_edit edits[] = {{KEEL_EDIT_SET, 0, links->link, &target},
                               {KEEL_EDIT_SET, 0, links->order, NULL}};
    if (!keel_entity_manage(links->world, source, edits, 2)) {
        if (!list.count)
            close_gap(links, target, (siblings){0}, KEEL_NULL_ENTITY);
        return false;
    }

    if (list.count) {
        insert(links, &list, source, before);
        list.count++;
        overwrite(links, target, links->sources, &list);
    }
    return close_gap(links, old, gap, KEEL_NULL_ENTITY);
}

bool kg_link(const keel_links *links, keel_entity source, keel_entity target, keel_entity before)
{
    keel_entity old = keel_links_target(links, source);
    bool ok = true;
    keel_world_hold_notices(links->world);
    if (target && target == old)
        reorder(links, source, target, before);
    else if (target)
        ok = relink(links, source, old, target, before);
    else if (old)
        ok = unlink_source(links, source, old, KEEL_NULL_ENTITY);
    keel_world_release_notices(links->world);
    return ok;
}

/* Climbs from the target for no more steps than the source has descendants, so that building a long chain
 * from either end takes linear time. */
static bool makes_cycle(const keel_links *links, keel_entity source, keel_entity target)
{
    keel_entity below = source;
    for (keel_entity above = target; above && below; above = keel_links_target(links, above)) {
        if (above == source)
            return true;
        below = keel_links_walk(links, source, below);
    }
    return false;
}

keel_error keel_links_obstacle(const keel_links *links, keel_entity source, keel_entity target)
{
    if (!links || !target || target == keel_links_target(links, source))
        return (keel_error){0};
    if (links->desc.acyclic && makes_cycle(links, source, target))
        return (keel_error){
            .code = KEEL_ERROR_CYCLE,
            .message =
                "that would make a cycle, since the target is the source itself or one of its descendants"};
    for (size_t index = 0; index < links->rule_count; index++) {
        const declared_link_rule *rule = &links->rules[index];
        const char *reason =
            rule->relation == links->link ? rule->ask(links, source, target, rule->context) : NULL;
        if (reason)
            return (keel_error){.code = KEEL_ERROR_ARGUMENT, .message = reason};
    }
    return (keel_error){0};
}

static void name_sources(const keel_world *world, keel_entity target, keel_dependants *list, void *links)
{
    (void)world;
    KEEL_SOURCES(source, links, target)
        keel_dependants_add(list, source);
}

static void mend_after_source(keel_world *world, keel_entity source, void *links)
{
    keel_world_hold_notices(world);
    close_gap(links, keel_links_target(links, source), siblings_of(links, source), source);
    keel_world_release_notices(world);
}

static void mend_after_target(keel_world *world, keel_entity target, void *context)
{
    const keel_links *links = context;
    KEEL_SOURCES(source, links, target) {
        keel_world_hold_notices(world);
        if (!unlink_source(links, source, target, target))
            keel_game_invalidate(links->game);
        keel_world_release_notices(world);
    }
}

/* The source's listener is first, so that an entity that is its own target has left its own list. */
bool kg_links_listen(keel_links *links)
{
    return keel_listener_create(links->world, &(keel_listener_desc){.component = links->link,
                                                                    .context = links,
                                                                    .mend = mend_after_source,
                                                                    .admit = kg_links_admit}) &&
           keel_listener_create(
               links->world,
               &(keel_listener_desc){.component = links->sources,
                                     .dependants = links->desc.despawn_sources ? name_sources : NULL,
                                     .context = links,
                                     .mend = mend_after_target});
}
