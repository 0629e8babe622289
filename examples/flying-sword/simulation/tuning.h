/* The numbers that balance the game, in metres, seconds and points of health. */
#ifndef SIMULATION_TUNING_H
#define SIMULATION_TUNING_H

#include <keel/game.h>

KEEL_ENUM(EnemyKind, ENEMY_BAT, ENEMY_PUPPET, ENEMY_GOLEM);
#define ENEMY_KINDS 3

/* clang-format off */
KEEL_STRUCT(PlayerTuning,
    (int32_t, health),
    (float, speed),
    (float, radius),
    (float, height),         /* of the body's centre */
    (int32_t, grace_ticks)); /* after a wound, in which nothing hurts */

KEEL_STRUCT(SwordTuning,
    (int32_t, at_first),
    (int32_t, at_most),
    (int32_t, least_damage),
    (int32_t, most_damage),
    (float, speed),
    (float, radius),
    (float, range),       /* from the player, within which a sword sets out for an enemy */
    (int64_t, round_ns)); /* in which every sword gets a turn to leave */

KEEL_STRUCT(EnemyTuning,
    (int32_t, health),
    (int32_t, damage),
    (int32_t, threat), /* what it costs a wave, and what it scores */
    (float, speed),
    (float, radius),
    (float, height),
    (float, frequency), /* against the other kinds */
    (int32_t, first_wave));

KEEL_STRUCT(WaveTuning,
    (int64_t, interval_ns),
    (float, first_threat),
    (float, threat_growth), /* with each wave */
    (float, health_growth), /* these two as a part of the kind's own */
    (float, speed_growth),
    (int32_t, most_enemies),
    (float, arrival_distance), /* from the player, beyond the corners of the screen */
    (float, leaving_distance));

KEEL_STRUCT(Tuning,
    (PlayerTuning, player),
    (SwordTuning, swords),
    (WaveTuning, waves),
    (EnemyTuning, enemies, array(ENEMY_KINDS)));
/* clang-format on */

extern const Tuning standard_tuning;

#endif
