/* The working memory of structural changes. One call at a time borrows it, and it is kept so that a steady
 * workload allocates nothing. */
#ifndef KW_SCRATCH_H
#define KW_SCRATCH_H

#include "base/map.h"
#include "storage/table.h"

/* An entry of the stack that gathers dependants. */
typedef struct pending {
    keel_entity entity;
    bool asked; /* its dependants are above it */
} pending;

typedef enum toggle {
    TOGGLE_KEEP,
    TOGGLE_ON,
    TOGGLE_OFF,
} toggle;

/* The net effect that a list of edits has on one component. */
typedef struct change {
    component *component;
    const part *had; /* in the table that the entity starts in */
    bool present;
    bool replaced;   /* its value starts afresh from `value`, at the edit `base` */
    bool has_fields; /* fields are set at or after `base` */
    toggle toggle;
    const void *value; /* NULL: the default */
    size_t base;
} change;

/* What a change by query does with the rows that one table had to begin with. */
typedef struct table_move {
    table *from;
    table *to;
    uint32_t count;
} table_move;

typedef struct scratch {
    ARRAY(keel_entity) matched;    /* what a query gave to a bulk call */
    ARRAY(keel_entity) entities;   /* the order of a despawn, or the handles of copies */
    ARRAY(pending) stack;          /* entities whose dependants are being gathered */
    map seen;                      /* empty between calls */
    ARRAY(keel_edit) edits;        /* a spawn, restated as edits */
    ARRAY(change) changes;         /* the net effect of edits */
    ARRAY(component *) components; /* that a table gains and loses */
    ARRAY(table *) tables;         /* destinations of a bulk call */
    ARRAY(table_move) moves;       /* of a change by query */
    ARRAY(keel_value) values;      /* of a bulk spawn, once staged */
    unsigned char *staging; /* values made by copy hooks, until it is certain that they will be stored */
    size_t staging_size;
} scratch;

/* Room for `size` bytes in the staging area, whose contents are lost. Reports failure. */
bool kw_staging_reserve(keel_world *world, size_t size);

void kw_scratch_release(keel_world *world);

#endif
