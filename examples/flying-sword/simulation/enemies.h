/* Enemies chase the player, keep apart from each other, and hurt by touch. */
#ifndef SIMULATION_ENEMIES_H
#define SIMULATION_ENEMIES_H

#include "simulation/tuning.h"

#include <keel/game/math.h>

extern const keel_module enemies_module;

KEEL_COMPONENT(Enemy, (EnemyKind, kind), (float, speed), (float, radius));

/* Above that point on the ground, at its kind's height. One from a later wave is tougher and faster. */
keel_entity spawn_enemy(keel_commands *commands, const Tuning *tuning, EnemyKind kind, int32_t wave,
                        vec3s point);

#endif
