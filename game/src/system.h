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
void kg_systems_release(keel_game *game);

#endif
