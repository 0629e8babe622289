/* Systems, from being added to being handed to the scheduler. */
#ifndef KG_SYSTEM_H
#define KG_SYSTEM_H

#include "routine.h"

typedef struct system {
    routine body;
    ARRAY(routine) conditions; /* its sets', then its own */
    const char *stage;
    keel_system_desc desc;
    bool enabled;
    bool on_demand;
    bool running; /* on demand */
} system_entry;

/* Whether all of its conditions hold. */
bool kg_system_is_due(void *system);

void kg_systems_prepare(keel_game *game);
/* Runs a stage's systems one at a time, calling the tracer after each. */
void kg_systems_trace(keel_game *game, const stage *stage);
void kg_systems_release(keel_game *game);

#endif
