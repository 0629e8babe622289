/* Telling listeners. */
#ifndef KW_LISTENER_H
#define KW_LISTENER_H

#include "world.h"

void kw_notify(keel_world *world, keel_notice_kind kind, keel_entity entity, const component *component);

static inline void notify(keel_world *world, keel_notice_kind kind, keel_entity entity,
                          const component *component)
{
    if (UNLIKELY(world->listeners.count))
        kw_notify(world, kind, entity, component);
}

/* `added` for each component of a new entity. */
void kw_notify_spawn(keel_world *world, keel_entity entity, const table *table);
/* `despawning`, then `removing` for each component. */
void kw_notify_despawn(keel_world *world, keel_entity entity, const table *table);

/* Rows may have moved afterwards. */
void kw_listeners_mend(keel_world *world, keel_entity entity, const table *table);

/* Whether none refuses to have the world replaced by `incoming`. */
bool kw_listeners_admit(keel_world *world, const keel_world *incoming);
void kw_listeners_restored(keel_world *world);

/* Whether any would be called for a change to that component, or for a despawn from that table. */
bool kw_listeners_follow(const keel_world *world, const component *component);
bool kw_listeners_follow_table(const keel_world *world, const table *table);

/* Whether an entity of that table may have any. */
bool kw_listeners_name_dependants(const keel_world *world, const table *table);
void kw_listeners_ask_dependants(keel_world *world, keel_entity entity, const table *table,
                                 keel_dependants *list);
void kw_listeners_release(keel_world *world);

#endif
