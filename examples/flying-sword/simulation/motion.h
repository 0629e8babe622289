/* Where things are and how they move. Each axis is a column of its own, so that loops over them vectorise. */
#ifndef SIMULATION_MOTION_H
#define SIMULATION_MOTION_H

#include <keel/game.h>
#include <keel/game/math.h>
#include <keel/modules/prefab.h>

#include <cglm/struct.h>

extern const keel_module motion_module;

#define FULL_TURN (2 * GLM_PIf)
#define TINY 1e-3f
#define UPWARDS ((vec3s){{0, 1, 0}})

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

/* A prefab's values for something that moves, and the overrides that put an instance somewhere. */
#define MOVABLE KEEL_DEFAULT(Position), KEEL_DEFAULT(Previous), KEEL_DEFAULT(Velocity)
#define PLACED_AT(point)                                   \
    KEEL_VALUE(Position, (point).x, (point).y, (point).z), \
        KEEL_VALUE(Previous, (point).x, (point).y, (point).z)

/* False if the entity is gone. */
static inline bool find_position(const keel_lookup *positions, keel_entity entity, vec3s *position)
{
    Position at;
    if (!keel_read(positions, entity, Position, &at))
        return false;
    *position = (vec3s){{at.x, at.y, at.z}};
    return true;
}

/* From one point to another, as seen from above. */
static inline vec3s ground_offset(vec3s from, vec3s to)
{
    return (vec3s){{to.x - from.x, 0, to.z - from.z}};
}

static inline vec3s ground_direction(float angle)
{
    return (vec3s){{keel_cosf(angle), 0, keel_sinf(angle)}};
}

/* Of length 1; `otherwise` if the offset is too short to have a direction. */
static inline vec3s direction_or(vec3s offset, vec3s otherwise)
{
    float length = glms_vec3_norm(offset);
    return length > TINY ? glms_vec3_divs(offset, length) : otherwise;
}

/* A quarter turn about the vertical. */
static inline vec3s sideways(vec3s direction)
{
    return (vec3s){{-direction.z, 0, direction.x}};
}

static inline vec3s at_height(vec3s point, float height)
{
    return (vec3s){{point.x, height, point.z}};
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

/* The velocity that reaches a place in one step, or else heads there at that speed. */
static inline vec3s velocity_to(vec3s from, vec3s place, float speed, float step)
{
    return at_most(glms_vec3_divs(glms_vec3_sub(place, from), step), speed);
}

#endif
