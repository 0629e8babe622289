/* The net effect that a list of edits has on one component. */
#ifndef KW_EDIT_H
#define KW_EDIT_H

#include "table.h"

typedef enum toggle {
    TOGGLE_KEEP,
    TOGGLE_ON,
    TOGGLE_OFF,
} toggle;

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

#endif
