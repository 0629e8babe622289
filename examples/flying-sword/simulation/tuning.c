/* The game as it ships. */
#include "simulation/tuning.h"

/* clang-format off */
const Tuning standard_tuning = {
    .player = {.health = 100, .speed = 5, .radius = 0.4f, .height = 0.8f, .grace_ticks = 30},
    .swords = {.at_first = 7, .at_most = 81, .least_damage = 10, .most_damage = 15,
               .speed = 21, .radius = 0.2f, .range = 9, .round_ns = 900 * KEEL_MILLISECOND},
    .waves = {.interval_ns = KEEL_SECOND, .first_threat = 7, .threat_growth = 0.2f,
              .health_growth = 0.003f, .speed_growth = 0.0015f, .most_enemies = 1000,
              .arrival_distance = 23, .leaving_distance = 40},
    .enemies = {
        /*                health damage threat speed radius height frequency first_wave */
        [ENEMY_BAT] =    {     8,     4,     1, 3.8f, 0.40f,  1.4f,        5,         1},
        [ENEMY_PUPPET] = {    20,     8,     2, 2.5f, 0.48f,  0.7f,        5,         1},
        [ENEMY_GOLEM] =  {   110,    20,     8, 1.9f, 0.90f,  1.0f,        1,         8},
    },
};
/* clang-format on */
