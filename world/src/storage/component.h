/* The components that a world has met, each with its own copy of the descriptor. */
#ifndef KW_COMPONENT_H
#define KW_COMPONENT_H

#include "type/type.h"

typedef struct component {
    uint64_t key;
    keel_type *type;
    uint32_t column_count;
    uint32_t portable_size;
    struct component *same_name_hash;

    /* So that making a table or a query does not try every one of the other. */
    struct part *parts;  /* of the tables that have it */
    keel_query *queries; /* some of those that need it: each is filed under one component */
    size_t table_count;
    size_t query_count;
} component;

static inline bool component_is_whole(const component *component)
{
    return component->type->flags & KEEL_TYPE_STRUCT_LAYOUT;
}

/* Finds without registering. True with NULL in `found` if the world has not met it; false, with a report, if
 * it is malformed or clashes with a known component. */
bool kw_component_find(const keel_world *world, const keel_type *type, component **found);

/* Finds or registers. Reports failure. */
component *kw_component_require(keel_world *world, const keel_type *type);

/* Copies `from` (NULL: the default) with the world read-only. Reports failure. */
bool kw_component_copy(keel_world *world, const component *component, void *to, const void *from);

/* Destroys a value that was made or handed over, and is not stored. */
void kw_component_discard(keel_world *world, const component *component, const void *value);

void kw_components_release(keel_world *world);

#endif
