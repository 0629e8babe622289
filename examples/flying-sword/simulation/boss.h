/* The last enemy. It rests and winds up by turns, for each of its three attacks. To kill it is to win. */
#ifndef SIMULATION_BOSS_H
#define SIMULATION_BOSS_H

#include <keel/game/math.h>
#include <keel/modules/event.h>
#include <keel/modules/relation.h>

extern const keel_module boss_module;

/* A ring of enemies; a ring of bolts; a blow on the ground where the player stood, of boss.slam_radius. */
KEEL_ENUM(BossAttack, BOSS_SUMMON, BOSS_VOLLEY, BOSS_SLAM);
#define BOSS_ATTACKS 3

/* clang-format off */
KEEL_COMPONENT(Boss,
    (BossAttack, attack), /* the next */
    (bool, winding_up),
    (float, seconds),     /* that are left of the rest, or of the wind-up */
    (vec3s, aim));        /* on the ground, under the player as the wind-up began */
/* clang-format on */

/* It then rests for half as long. */
static inline bool is_enraged(int32_t health, int32_t full_health)
{
    return health < full_health / 2;
}

/* The nth of `count` directions, evenly round the boss, of which the first is towards its aim. */
vec3s boss_spoke(vec3s position, vec3s aim, int32_t nth, int32_t count);

/* It flies straight for the time that is left, and swords cannot stop it. */
KEEL_COMPONENT(Bolt, (float, seconds));

/* The enemies and bolts that the boss has made, which go when it does. */
KEEL_RELATION(SummonedBy, Summons);

/* `boss`, whose Health is the fight's progress, is null until it arrives and after it has gone. */
KEEL_STATE(BossFight, (keel_entity, boss));

KEEL_EVENT(BossArrived, (keel_entity, boss), (vec3s, position));
KEEL_EVENT(BossWoundUp, (BossAttack, attack), (vec3s, position), (vec3s, aim)); /* as the wind-up begins */
KEEL_EVENT(BossAttacked, (BossAttack, attack), (vec3s, position), (vec3s, aim));
KEEL_EVENT(Summoned, (vec3s, position)); /* for each enemy */

#endif
