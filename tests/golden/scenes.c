/* Three runs of flying-sword, and the reef. */
#include "scenes.h"

#include "data/load_tuning.h"
#include "reef.h"
#include "simulation/autoplay.h"
#include "simulation/flow.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"

enum {
    CROWD_ENEMIES = 3000,
    CROWD_SWORDS = 300,
};

static void add_flying_sword(keel_builder *builder, void (*adjust)(Tuning *tuning))
{
    Tuning tuning = {0};
    if (!load_tuning(&tuning, NULL, NULL))
        keel_builder_fail(builder, KEEL_ERROR_FORMAT, "there is no tuning");
    if (adjust)
        adjust(&tuning);
    keel_builder_add_resource(builder, KEEL_TYPE(Tuning), &tuning);
    keel_add_module(builder, simulation_module);
}

/* As `flying-sword --headless --seed 1` plays it. */
static void install_opening(keel_builder *builder)
{
    add_flying_sword(builder, NULL);
}

static bool has_scored(const keel_game *game)
{
    return keel_state(game, Progress)->score > 0;
}

/* Every kind of enemy and every element from the start, and the boss soon after. */
static void hasten(Tuning *tuning)
{
    UpgradesTuning *upgrades = &tuning->upgrades;
    upgrades->lightning.first_rank = upgrades->metal.first_rank = 1;
    upgrades->fire.first_rank = upgrades->frost.first_rank = 1;
    tuning->enemies.golem.first_wave = tuning->enemies.wraith.first_wave = 1;
    tuning->enemies.boss.health = 1500;
    tuning->boss.arrival_seconds = 12;
    tuning->waves.first_threat = 30;
    tuning->player.unkillable = true;
}

static void install_whole_run(keel_builder *builder)
{
    add_flying_sword(builder, hasten);
}

/* The player cannot lose, so a second run follows a victory. */
static bool has_won(const keel_game *game)
{
    return keel_state(game, Run)->number > 1;
}

static void crowd(Tuning *tuning)
{
    crowd_tuning(tuning, CROWD_ENEMIES, CROWD_SWORDS);
}

/* Enough work for the threads to share. */
static void install_crowd(keel_builder *builder)
{
    add_flying_sword(builder, crowd);
}

static bool is_crowded(const keel_game *game)
{
    return has_scored(game) && keel_world_count(keel_game_world(game)) > CROWD_ENEMIES;
}

const scene scenes[SCENES] = {
    {"flying-sword", 1200, install_opening, autoplay, has_scored, false},
    {"flying-sword-victory", 2400, install_whole_run, autoplay, has_won, false},
    {"flying-sword-crowd", 40, install_crowd, autoplay, is_crowded, false},
    {"reef", 80, install_reef, stir_reef, reef_is_fulfilled, true},
};
