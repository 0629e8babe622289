/* Where things are and how they move. Each axis is a column of its own, so that loops over them vectorise. */
#ifndef SIMULATION_MOTION_H
#define SIMULATION_MOTION_H

#include <keel/game.h>
#include <keel/game/math.h>

extern const keel_module motion_module;

#define FULL_TURN (2 * GLM_PIf)

/* A body's centre. */
KEEL_COMPONENT(Position, (float, x), (float, y), (float, z));

/* Where it was when the tick began: hits are swept from there, and frames are drawn in between. */
KEEL_COMPONENT(Previous, (float, x), (float, y), (float, z));

KEEL_COMPONENT(Velocity, (float, x), (float, y), (float, z));

/* One row of any of those three, as a vector: VECTOR_AT(batch.position, i). */
#define VECTOR_AT(columns, row) ((vec3s){{(columns).x[row], (columns).y[row], (columns).z[row]}})
#define SET_VECTOR_AT(columns, row, vector)   \
    do {                                      \
        const vec3s vector_to_set = (vector); \
        (columns).x[row] = vector_to_set.x;   \
        (columns).y[row] = vector_to_set.y;   \
        (columns).z[row] = vector_to_set.z;   \
    } while (0)

/* The values that spawn something at rest. */
#define STANDING_AT(point)                                 \
    KEEL_VALUE(Position, (point).x, (point).y, (point).z), \
        KEEL_VALUE(Previous, (point).x, (point).y, (point).z), KEEL_DEFAULT(Velocity)

/* From one point to another, as seen from above. */
static inline vec3s ground_offset(vec3s from, vec3s to)
{
    return (vec3s){{to.x - from.x, 0, to.z - from.z}};
}

static inline vec3s ground_direction(float angle)
{
    return (vec3s){{keel_cosf(angle), 0, keel_sinf(angle)}};
}

static inline vec3s add_scaled(vec3s base, vec3s direction, float amount)
{
    return glms_vec3_add(base, glms_vec3_scale(direction, amount));
}

/* Shortens a vector that is longer than `limit`, which must be positive. */
static inline vec3s at_most(vec3s vector, float limit)
{
    return glms_vec3_scale(vector, limit / keel_maxf(glms_vec3_norm(vector), limit));
}

#endif
