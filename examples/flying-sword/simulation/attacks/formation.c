/* The swords follow one another round a closed path. The octagon is a wall, and the lotus sweeps a wide
 * field. */
#include "simulation/attacks.h"

#include "simulation/controls.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

static const float SIDES = 8;
static const float PETALS = 5;
static const float OCTAGON_LENGTH = 6.12f; /* these two in radii */
static const float LOTUS_LENGTH = 9.4f;
static const float LOTUS_HEART = 0.2f;
static const float CATCHING_UP = 2.5f; /* times the formation's speed, at which a sword flies to its place */

vec3s formation_offset(const Tuning *tuning, Pattern pattern, float along)
{
    if (pattern == PATTERN_LOTUS) {
        const float petal = fabsf(keel_sinf(along * PETALS * GLM_PIf));
        return glms_vec3_scale(ground_direction(along * FULL_TURN),
                               glm_lerp(LOTUS_HEART, 1, petal) * tuning->formation.lotus_radius);
    }
    const float side = floorf(along * SIDES);
    const vec3s corner = ground_direction(side * FULL_TURN / SIDES);
    const vec3s next_corner = ground_direction((side + 1) * FULL_TURN / SIDES);
    return glms_vec3_scale(add_scaled(corner, glms_vec3_sub(next_corner, corner), along * SIDES - side),
                           tuning->formation.octagon_radius);
}

KEEL_SYSTEM(reset_formation, (write, Formation, formation))
{
    *formation = (Formation){0};
}

KEEL_SYSTEM(change_pattern, (read, Controls, controls), (write, Formation, formation))
{
    if (controls->next_pattern)
        formation->pattern = formation->pattern == PATTERN_OCTAGON ? PATTERN_LOTUS : PATTERN_OCTAGON;
}

KEEL_SYSTEM(await_formation, (read, Controls, controls), (read, Player, player), (resource, Tuning, tuning),
            (event_writer, StanceRefused, refusals), (modes, modes))
{
    if (!controls->formation)
        return;
    if (player->mana >= tuning->formation.least_mana)
        keel_request_mode(modes, Stance, STANCE_FORMATION);
    else
        keel_send(refusals, StanceRefused, STANCE_FORMATION);
}

KEEL_SYSTEM(begin_formation, (write, Arsenal, arsenal), (resource, Tuning, tuning))
{
    arsenal->might = tuning->formation.might;
}

KEEL_SYSTEM(sustain_formation, (write, Formation, formation), (write, Player, player),
            (read, Controls, controls), (resource, Tuning, tuning), (time, time), (modes, modes))
{
    const FormationTuning *shape = &tuning->formation;
    const float length = (formation->pattern == PATTERN_LOTUS ? LOTUS_LENGTH : OCTAGON_LENGTH) *
                         formation_radius(tuning, formation->pattern);
    formation->travelled = fmodf(formation->travelled + shape->speed * time->step_seconds / length, 1);

    player->mana = keel_maxf(player->mana - shape->mana_drain * time->step_seconds, 0);
    if (player->mana == 0 || controls->formation)
        keel_request_mode(modes, Stance, STANCE_SCATTER);
}

KEEL_SYSTEM(trace_pattern, (batch, Fighting, batch), (read, Formation, formation), (read, Player, player),
            (read, Arsenal, arsenal), (resource, Tuning, tuning), (time, time))
{
    const vec3s centre = at_height(player->position, CUTTING_HEIGHT);
    KEEL_ROWS(i, batch) {
        const float along = formation->travelled + (float)batch.sword.slot[i] / (float)arsenal->swords;
        const vec3s place = glms_vec3_add(centre, formation_offset(tuning, formation->pattern, along));
        const vec3s velocity = velocity_to(VECTOR_AT(batch.position, i), place,
                                           tuning->formation.speed * CATCHING_UP, time->step_seconds);
        SET_VECTOR_AT(batch.velocity, i, velocity);
        batch.sword.heading[i] = direction_or(velocity, batch.sword.heading[i]);
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Formation);
    keel_add_system(builder, ON_NEW_RUN, reset_formation);
    keel_add_system(builder, STAGE_SENSE, change_pattern, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, sustain_formation, .sets = WHILE_IN(STANCE_FORMATION));
    keel_add_system(builder, STAGE_STEER, await_formation, .sets = WHILE_IN(STANCE_SCATTER, STANCE_RECALL));
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FORMATION), begin_formation);
    keel_add_system(builder, STAGE_STEER, trace_pattern, .sets = WHILE_IN(STANCE_FORMATION));
}

const keel_module formation_module = {.name = "formation", .install = install, .needs = "swords, cutting"};
