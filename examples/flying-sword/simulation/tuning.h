/* The numbers that balance the game, in metres, seconds and points. data/tuning.json gives them, under these
 * same names. A `might` multiplies a sword's damage, and a `share` or a `growth` is a part of 1.
 *
 * It is plain data with no pointer, so it can be copied and changed freely before a game is built. */
#ifndef SIMULATION_TUNING_H
#define SIMULATION_TUNING_H

#include <keel/game.h>

/* In the order of the fields of EnemiesTuning. */
KEEL_ENUM(EnemyKind, ENEMY_BAT, ENEMY_PUPPET, ENEMY_GOLEM, ENEMY_WRAITH, ENEMY_BOSS);
#define ENEMY_KINDS 5

/* In the order of the fields of UpgradesTuning. */
KEEL_ENUM(UpgradeKind, UPGRADE_EDGE, UPGRADE_SWORDS, UPGRADE_HASTE, UPGRADE_REACH, UPGRADE_INSIGHT,
          UPGRADE_SPIRIT, UPGRADE_VITALITY, UPGRADE_RENEWAL, UPGRADE_STRIDE, UPGRADE_LODESTONE, UPGRADE_MANA,
          UPGRADE_STAMINA, UPGRADE_LIGHTNING, UPGRADE_METAL, UPGRADE_FIRE, UPGRADE_FROST);
#define UPGRADE_KINDS 16

/* clang-format off */
KEEL_STRUCT(PlayerTuning,
    (int32_t, health),
    (bool, unkillable),       /* wounds leave the last point of health */
    (float, speed),
    (float, radius),
    (float, height),          /* of the body's centre */
    (int32_t, grace_ticks),   /* after a wound, in which nothing hurts */
    (float, mana),
    (float, mana_recovery),   /* these two in a second */
    (float, stamina_recovery),
    (float, stamina));

KEEL_STRUCT(SwordTuning,
    (int32_t, at_first),
    (int32_t, each_level),
    (int32_t, at_most),
    (float, reserve_share),   /* reserves for each sword that fights, rounded up */
    (float, least_damage),
    (float, most_damage),
    (float, critical_might),
    (float, radius),
    (float, spirit),          /* when rested; each cut costs 1 */
    (float, spirit_recovery), /* in a second, in reserve */
    (float, drained_might));

KEEL_STRUCT(ScatterTuning,
    (float, speed),
    (float, range),           /* from a sword, within which it sets out for an enemy */
    (float, round_seconds));  /* in which every sword gets a turn to leave */

KEEL_STRUCT(FocusTuning,
    (float, least_mana),
    (float, might_per_mana),
    (float, gather_seconds),
    (float, speed),
    (float, range));

KEEL_STRUCT(FormationTuning,
    (float, least_mana),      /* to begin */
    (float, mana_drain),
    (float, might),
    (float, speed),
    (float, octagon_radius),
    (float, lotus_radius));

KEEL_STRUCT(FusionTuning,
    (float, least_stamina),   /* to begin */
    (float, stamina_drain),
    (float, might),
    (float, speed),
    (float, turn_speed));     /* radians a second */

KEEL_STRUCT(RecallTuning,
    (float, seconds),
    (float, might),
    (float, spirit_recovery));

/* An element's strength is its upgrade's bonus, which `damage`, `growth` and `slowing` are multiplied by. */
KEEL_STRUCT(LightningTuning,
    (int32_t, jumps),         /* and one more for each rank */
    (float, range),
    (float, damage));

KEEL_STRUCT(MetalTuning,
    (float, growth),          /* in size and damage, with each pierce */
    (float, largest));

KEEL_STRUCT(FireTuning,
    (float, fuse_seconds),
    (float, radius),
    (float, damage));

KEEL_STRUCT(FrostTuning,
    (float, seconds),
    (float, radius),          /* round the enemy that was cut */
    (float, slowing));        /* speed is divided by 1 + this */

KEEL_STRUCT(EnemyTuning,
    (char, name, array(32)),
    (int32_t, health),
    (int32_t, damage),
    (int32_t, threat),        /* what it costs a wave, and what it scores */
    (int32_t, experience),
    (int32_t, healing),       /* of a second orb that it drops. 0: none */
    (float, speed),
    (float, flanking),        /* how far aside it may aim, for each metre ahead */
    (float, radius),
    (float, height),
    (bool, elite),
    (float, frequency),       /* in waves, against the other kinds */
    (int32_t, first_wave));

KEEL_STRUCT(EnemiesTuning,
    (EnemyTuning, bat), (EnemyTuning, puppet), (EnemyTuning, golem), (EnemyTuning, wraith),
    (EnemyTuning, boss));

KEEL_STRUCT(ChargeTuning,
    (float, range),
    (float, wind_up_seconds),
    (float, speed),
    (float, seconds),
    (float, rest_seconds));

KEEL_STRUCT(AuraTuning,
    (float, radius),
    (float, pulse_seconds),
    (float, speed),           /* these three multiply a neighbour's */
    (float, damage),
    (float, wounds));

KEEL_STRUCT(BossTuning,
    (float, arrival_seconds),
    (float, rest_seconds),    /* between attacks; half as long below half health */
    (float, wind_up_seconds),
    (int32_t, summons),
    (int32_t, bolts),
    (int32_t, bolt_damage),
    (float, bolt_speed),
    (float, bolt_radius),
    (int32_t, slam_damage),
    (float, slam_radius));

KEEL_STRUCT(WaveTuning,
    (float, interval_seconds),
    (float, first_threat),
    (float, threat_growth),    /* threat more in each wave than in the last */
    (int32_t, surge_every),    /* waves. 0: never */
    (float, surge_threat),     /* these two multiply a wave's */
    (float, boss_threat),      /* while the boss lives */
    (float, health_growth),    /* these two with each wave, as a part of the kind's own */
    (float, speed_growth),
    (int32_t, most_enemies),
    (float, arrival_distance), /* from the player, beyond the corners of the screen */
    (float, arrival_depth),
    (float, leaving_distance));

KEEL_STRUCT(OrbTuning,
    (float, attraction), /* the distance from which they fly to the player */
    (float, seconds));   /* that they last */

KEEL_STRUCT(LevelTuning,
    (int32_t, first_cost),
    (int32_t, cost_growth)); /* experience more for each level than for the last */

KEEL_STRUCT(UpgradeTuning,
    (char, name, array(32)),
    (char, description, array(96)),
    (float, bonus),          /* of each rank */
    (int32_t, first_rank),   /* that a run begins with */
    (int32_t, last_rank),
    (float, frequency));     /* in offers, against the others */

KEEL_STRUCT(UpgradesTuning,
    (UpgradeTuning, edge), (UpgradeTuning, swords), (UpgradeTuning, haste), (UpgradeTuning, reach),
    (UpgradeTuning, insight), (UpgradeTuning, spirit), (UpgradeTuning, vitality), (UpgradeTuning, renewal),
    (UpgradeTuning, stride), (UpgradeTuning, lodestone), (UpgradeTuning, mana), (UpgradeTuning, stamina),
    (UpgradeTuning, lightning), (UpgradeTuning, metal), (UpgradeTuning, fire), (UpgradeTuning, frost));

KEEL_STRUCT(TuningFile,
    (PlayerTuning, player), (SwordTuning, swords),
    (ScatterTuning, scatter), (FocusTuning, focus), (FormationTuning, formation), (FusionTuning, fusion),
    (RecallTuning, recall),
    (LightningTuning, lightning), (MetalTuning, metal), (FireTuning, fire), (FrostTuning, frost),
    (EnemiesTuning, enemies), (ChargeTuning, charge), (AuraTuning, aura), (BossTuning, boss),
    (WaveTuning, waves), (OrbTuning, orbs), (LevelTuning, levels), (UpgradesTuning, upgrades));
/* clang-format on */

/* Systems take the same struct as plain bytes. A source file that names a reflected type gets its own copy of
 * the descriptors of all that is in it, and nearly every file here takes the tuning. */
typedef TuningFile Tuning;
KEEL_RESOURCE(Tuning);

/* A file names each kind, and the code counts them. */
_Static_assert(sizeof(EnemiesTuning) == ENEMY_KINDS * sizeof(EnemyTuning), "one for each kind");
_Static_assert(sizeof(UpgradesTuning) == UPGRADE_KINDS * sizeof(UpgradeTuning), "one for each kind");

static inline const EnemyTuning *enemy_tuning(const Tuning *tuning, EnemyKind kind)
{
    const char *enemies = (const char *)&tuning->enemies;
    return (const EnemyTuning *)(enemies + (size_t)kind * sizeof(EnemyTuning));
}

static inline const UpgradeTuning *upgrade_tuning(const Tuning *tuning, UpgradeKind kind)
{
    const char *upgrades = (const char *)&tuning->upgrades;
    return (const UpgradeTuning *)(upgrades + (size_t)kind * sizeof(UpgradeTuning));
}

/* Reports the first value that makes no sense, as a mistake in the file `source`. */
bool check_tuning(const Tuning *tuning, const char *source, const keel_error_handler *on_error);

/* For --stress. */
#define STRESS_ENEMIES 20000
#define STRESS_SWORDS 2000

/* Makes a run that holds this many of each for ever: the player is unkillable, kills are replaced, and no
 * level or boss interrupts. */
void crowd_tuning(Tuning *tuning, int32_t enemies, int32_t swords);

#endif
