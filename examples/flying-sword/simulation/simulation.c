/* Lays out a tick, and gathers the features. */
#include "simulation/simulation.h"

#include "simulation/autoplay.h"
#include "simulation/combat.h"
#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/grid.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/progress.h"
#include "simulation/run.h"
#include "simulation/swords.h"
#include "simulation/waves.h"

static void install(keel_builder *builder)
{
    keel_add_input(builder, Controls);

    keel_add_stage(builder, STAGE_SENSE, .before = STAGE_STEER);
    keel_add_stage(builder, STAGE_MOVE, .after = STAGE_STEER);
    keel_add_stage(builder, STAGE_STRIKE, .after = STAGE_MOVE);
    keel_add_system(builder, STAGE_SENSE, keel_flush, .name = "flush_set_up");

    /* Within a stage, systems behave as if they ran in the order added. Each module adds its components, so
     * that a game which has only just started can load any save. */
    keel_add_module(builder, run_module);
    keel_add_module(builder, motion_module);
    keel_add_module(builder, player_module);
    keel_add_module(builder, grid_module);
    keel_add_module(builder, enemies_module);
    keel_add_module(builder, combat_module);
    keel_add_module(builder, progress_module);
    keel_add_module(builder, swords_module);
    keel_add_module(builder, waves_module);
    keel_add_module(builder, autoplay_module);
}

const keel_module simulation_module = {"simulation", install, "keel.core"};
