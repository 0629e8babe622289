/* Counting kills. */
#include "simulation/progress.h"

#include "simulation/combat.h"
#include "simulation/enemies.h"
#include "simulation/run.h"
#include "simulation/simulation.h"

enum {
    POINTS_PER_THREAT = 10
};

KEEL_SYSTEM(reset_progress, (event_reader, RunBegan, beginnings), (write, Progress, progress),
            (resource, Tuning, tuning))
{
    KEEL_EVENTS(RunBegan, beginning, beginnings)
        *progress = (Progress){.swords = tuning->swords.at_first};
}

KEEL_SYSTEM(reward_kills, (event_reader, Death, deaths), (lookup, Enemy, enemies),
            (write, Progress, progress), (resource, Tuning, tuning))
{
    KEEL_EVENTS(Death, death, deaths) {
        EnemyKind kind;
        if (!keel_read_field(enemies, death->victim, Enemy, kind, &kind))
            continue;
        progress->kills++;
        progress->score += (uint64_t)tuning->enemies[kind].threat * POINTS_PER_THREAT;
        if (progress->swords < tuning->swords.at_most &&
            ++progress->kills_towards_sword >= progress->swords) {
            progress->swords++;
            progress->kills_towards_sword = 0;
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Progress);
    keel_add_system(builder, STAGE_SET_UP, reset_progress, .after = "begin_run");
    keel_add_system(builder, STAGE_RESOLVE, reward_kills, .after = "take_hits");
}

const keel_module progress_module = {"progress", install, "run, combat"};
