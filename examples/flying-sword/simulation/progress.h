/* What kills earn: a score, and more swords. */
#ifndef SIMULATION_PROGRESS_H
#define SIMULATION_PROGRESS_H

#include <keel/game.h>

extern const keel_module progress_module;

/* clang-format off */
KEEL_STATE(Progress,
    (uint64_t, score),
    (uint32_t, kills),
    (int32_t, swords),
    (int32_t, kills_towards_sword)); /* the next costs as many kills as there are swords */
/* clang-format on */

#endif
