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
    bool running;              /* on demand */
    struct system *fuses_with; /* the next, if the two can run together */
    bool had_turn;             /* with an earlier one, ahead of its turn */
} system_entry;

void kg_systems_prepare(keel_game *game);
void kg_systems_release(keel_game *game);

/* schedule.c */
void kg_systems_schedule(keel_game *game);
/* Whether all of its conditions hold. */
bool kg_system_is_due(void *system);
/* Runs its body, as the scheduler would. */
void kg_system_run(system_entry *system);

/* trace.c */
void kg_tracer_call(keel_game *game, const char *system);
/* Runs a stage's systems one at a time, calling the tracer after each. */
void kg_systems_trace(keel_game *game, const stage *stage);

/* fusion.c. The last runs a system and those that fuse with it. */
void kg_fusion_plan(keel_game *game);
bool kg_fusion_pays(const keel_game *game);
void kg_fusion_run(system_entry *first);

#endif
