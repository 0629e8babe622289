/* Lays out a tick, and gathers the features. */
#include "simulation/simulation.h"

#include "simulation/attacks.h"
#include "simulation/autoplay.h"
#include "simulation/boss.h"
#include "simulation/controls.h"
#include "simulation/elements.h"
#include "simulation/enemies.h"
#include "simulation/orbs.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/waves.h"

static void install(keel_builder *builder)
{
    keel_add_input(builder, Controls);
    keel_add_stage(builder, STAGE_MOVE, .after = STAGE_STEER);
    keel_add_stage(builder, STAGE_STRIKE, .after = STAGE_MOVE);
    keel_add_module(builder, keel_prefab_module);

    /* Each tick makes the index afresh, so emptying it at the end keeps it out of snapshots. */
    keel_add_spatial(builder, .position = KEEL_TYPE(Position), .stage = STAGE_SENSE);
    keel_add_system(builder, KEEL_UPDATE_POST, keel_spatial_clear, .after = KEEL_FLUSH);

    /* Within a stage, systems behave as if they ran in the order added. */
    keel_add_module(builder, flow_module);
    keel_add_module(builder, motion_module);
    keel_add_module(builder, combat_module);
    keel_add_module(builder, progression_module);
    keel_add_module(builder, player_module);
    keel_add_module(builder, orbs_module);

    keel_add_module(builder, swords_module);
    keel_add_module(builder, cutting_module);
    keel_add_module(builder, elements_module);
    keel_add_module(builder, scatter_module);
    keel_add_module(builder, recall_module);
    keel_add_module(builder, formation_module);
    keel_add_module(builder, focus_module);
    keel_add_module(builder, fusion_module);

    keel_add_module(builder, enemies_module);
    keel_add_module(builder, golem_module);
    keel_add_module(builder, wraith_module);
    keel_add_module(builder, boss_module);
    keel_add_module(builder, waves_module);

    keel_add_module(builder, autoplay_module);
}

const keel_module simulation_module = {.name = "simulation", .install = install, .needs = "keel.core"};
