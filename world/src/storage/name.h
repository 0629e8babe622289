/* Entities' names. They live beside the tables, so naming an entity does not move it. */
#ifndef KW_NAME_H
#define KW_NAME_H

#include "world.h"

typedef struct name {
    keel_entity entity;
    uint64_t hash;
    struct name *previous; /* among those with the same hash */
    struct name *next;
    char text[];
} name;

/* Makes a name that no entity has yet, and room to attach it and the `waiting` that were made before it.
 * Reports failure. */
name *kw_name_create(keel_world *world, const char *text, size_t waiting);
void kw_name_attach(keel_world *world, keel_entity entity, name *name);
/* Releases a chain of unattached names, linked by `next`. */
void kw_names_discard(keel_world *world, name *first);

/* Takes away the entity's name, if it has one. */
void kw_name_forget(keel_world *world, keel_entity entity);
/* Takes away every name, and keeps the room for them. */
void kw_names_clear(keel_world *world);
void kw_names_release(keel_world *world);

#endif
