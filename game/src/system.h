/* Systems, from being added to being handed to the scheduler. */
#ifndef KG_SYSTEM_H
#define KG_SYSTEM_H

#include "routine.h"

typedef struct system {
    routine body;
    routine condition; /* with no function, it has none */
    const char *stage;
    keel_system_desc desc;
    bool enabled;
} system_entry;

void kg_systems_prepare(keel_game *game);
/* Runs a stage's systems one at a time, calling the tracer after each. */
void kg_systems_trace(keel_game *game, const stage *stage);
void kg_systems_release(keel_game *game);

#endif
