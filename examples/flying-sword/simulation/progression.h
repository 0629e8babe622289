/* What kills earn: a score, and levels. Each level brings more swords, and stops play for a choice of
 * upgrades. */
#ifndef SIMULATION_PROGRESSION_H
#define SIMULATION_PROGRESSION_H

#include "simulation/tuning.h"

#include <keel/modules/event.h>

extern const keel_module progression_module;

#define MOST_OFFERS 3

/* clang-format off */
KEEL_STATE(Progress,
    (uint64_t, score),
    (uint64_t, best_score),  /* of the earlier runs */
    (uint32_t, kills),
    (int32_t, level),        /* from 1 */
    (int32_t, experience),   /* towards the next */
    (int32_t, level_cost));

/* By UpgradeKind. A bonus is the tuning's, times the rank. */
KEEL_STATE(Upgrades,
    (int32_t, ranks, array(UPGRADE_KINDS)),
    (float, bonuses, array(UPGRADE_KINDS)));

/* In PHASE_CHOOSING. upgrade_tuning gives their names and descriptions. There are fewer than three only when
 * the rest are at their last rank. */
KEEL_STATE(Offers,
    (int32_t, count),
    (UpgradeKind, kinds, array(MOST_OFFERS)));
/* clang-format on */

KEEL_EVENT(LevelGained, (int32_t, level));
KEEL_EVENT(UpgradeTaken, (UpgradeKind, kind), (int32_t, rank));

/* Of all runs, the present one too. */
static inline uint64_t best_score_yet(const Progress *progress)
{
    return progress->score > progress->best_score ? progress->score : progress->best_score;
}

/* For the upgrades whose bonus is a part of what they improve. */
static inline float upgraded(float value, const Upgrades *upgrades, UpgradeKind kind)
{
    return value * (1 + upgrades->bonuses[kind]);
}

#endif
