/* Enemies chase the player, keep apart from each other, and hurt by touch. Each kind is a prefab, and what
 * sets one apart is a further component, with a module of its own. */
#ifndef SIMULATION_ENEMIES_H
#define SIMULATION_ENEMIES_H

#include "simulation/tuning.h"

#include <keel/modules/commands.h>
#include <keel/modules/spatial.h>

extern const keel_module enemies_module;

/* It also has Health and a keel_collider, whose radius is its size. Enemies are the spatial index's only
 * bodies. */
KEEL_COMPONENT(Enemy, (EnemyKind, kind), (float, speed), (float, flank));

/* The colliders' layers. */
enum {
    COMMON_ENEMIES = 1,
    ELITE_ENEMIES = 2,
};

/* The name of a kind's prefab, which exists from STARTUP on. */
const char *enemy_prefab(EnemyKind kind);

/* Above that point on the ground, at its kind's height. One from a later wave is tougher and faster. */
keel_entity spawn_enemy(keel_commands *commands, const Tuning *tuning, EnemyKind kind, int32_t wave,
                        vec3s point);

/* A golem stops, takes aim, and charges in a straight line: charge.speed * charge.seconds metres. */
extern const keel_module golem_module;

KEEL_ENUM(ChargeStep, CHARGE_STALKING, CHARGE_WINDING_UP, CHARGE_RUSHING, CHARGE_RESTING);
/* `seconds` are those left in the step. */
KEEL_COMPONENT(Charge, (ChargeStep, step), (float, seconds), (vec3s, direction), struct_layout);
KEEL_EVENT(ChargeStepped, (keel_entity, golem), (ChargeStep, step), (vec3s, position), (vec3s, direction));

/* A wraith's aura pulses, and makes the common enemies within aura.radius faster, fiercer and tougher. */
extern const keel_module wraith_module;

KEEL_COMPONENT(Aura, (float, seconds));      /* to the next pulse */
KEEL_COMPONENT(Empowered, (float, seconds)); /* that are left */
KEEL_EVENT(AuraPulsed, (vec3s, position), (float, radius));

#endif
