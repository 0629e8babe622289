/* A scene that is being saved. It is rehearsed in silence first, to learn which types must be declared and
 * which entities need an id. */
#ifndef KJ_WRITER_H
#define KJ_WRITER_H

#include "arena.h"
#include "selection.h"

/* A component of the world, or the type of a state. */
typedef struct usage {
    const keel_type *type;
    bool used;
    keel_relation_info relation; /* zero unless it is the link of one */
    uint32_t *orders; /* by member: 0, or 1 + the place that it must ask for among its target's sources */
} usage;

typedef struct writer {
    selection chosen;
    output *out;
    arena memory;
    roster types;
    void *value;             /* room for any component */
    keel_entity prefab_root; /* the prefab that is being written, or null */
} writer;

static inline member *find_member(const writer *writer, keel_entity entity)
{
    return kj_roster_numbered(&writer->chosen.by_handle, entity);
}

/* Opens a member of the object at hand when its first item comes. */
static inline void open_once(output *out, bool *opened, const char *key, char bracket, layout layout)
{
    if (!*opened) {
        kj_key(out, key);
        kj_open(out, bracket, layout);
    }
    *opened = true;
}

/* usage.c. The first two fail the output if they fail. */
bool kj_list_types(writer *writer);
bool kj_order_sources(writer *writer, usage *link);
void kj_write_declarations(const writer *writer, bool of_relations);

#endif
