/* What every subject shares: the components, the arithmetic on them, and the entities to start from. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <keel/world.h>

/* To the other subjects these are plain structs. */
KEEL_COMPONENT(Pos, (float, x), (float, y), (float, z));
KEEL_COMPONENT(Vel, (float, x), (float, y), (float, z));
KEEL_COMPONENT(Age, (float, seconds), (uint32_t, ticks));
KEEL_COMPONENT(Health, (int32_t, hp), (int32_t, max));
KEEL_COMPONENT(Damage, (int32_t, attack), (int32_t, defence));
KEEL_COMPONENT(Sprite, (uint32_t, glyph));

enum {
    HAS_POS = 1 << 0,
    HAS_VEL = 1 << 1,
    HAS_AGE = 1 << 2,
    HAS_HEALTH = 1 << 3,
    HAS_DAMAGE = 1 << 4,
    HAS_SPRITE = 1 << 5,
};

enum {
    COMPONENT_COUNT = 6,
    TAG_COUNT = 10,
};

/* One entity, outside any subject. What it lacks is zero, so a dead entity is all zero. */
typedef struct bench_entity {
    uint32_t has;
    uint32_t tags; /* a bit for each */
    Pos pos;
    Vel vel;
    Age age;
    Health health;
    Damage damage;
    Sprite sprite;
} bench_entity;

/* For untimed code that treats all components alike. */
typedef struct bench_component {
    uint32_t bit;
    size_t offset; /* in bench_entity */
    const keel_type *type;
} bench_component;

static const bench_component bench_components[COMPONENT_COUNT] = {
    {HAS_POS, offsetof(bench_entity, pos), KEEL_TYPE(Pos)},
    {HAS_VEL, offsetof(bench_entity, vel), KEEL_TYPE(Vel)},
    {HAS_AGE, offsetof(bench_entity, age), KEEL_TYPE(Age)},
    {HAS_HEALTH, offsetof(bench_entity, health), KEEL_TYPE(Health)},
    {HAS_DAMAGE, offsetof(bench_entity, damage), KEEL_TYPE(Damage)},
    {HAS_SPRITE, offsetof(bench_entity, sprite), KEEL_TYPE(Sprite)},
};

/* It outlives the trials that are made from it. */
typedef struct bench_scene {
    size_t count;
    const bench_entity *entities;
    const Pos *positions; /* the entities' values again, packed, for timed spawns to read */
    const Vel *velocities;
    const uint32_t *order; /* the indices, shuffled: the order of single-entity calls */
    Pos *fetched;          /* where reads by handle put their results, in that order */
} bench_scene;

#define TIME_STEP (1.0F / 60)
#define GRAVITY 9.81F
#define SKY_HEIGHT 50.0F
#define GLYPH_STRONG U'@'
#define GLYPH_WEAK U'o'
#define GLYPH_FLYING U'^'

/* What JOB_ADD_REMOVE sets. */
static const Health full_health = {100, 100};

static inline float moved(float position, float velocity)
{
    return position + velocity * TIME_STEP;
}

static inline float fallen(float velocity)
{
    return velocity - GRAVITY * TIME_STEP;
}

static inline float bounced(float value, float height)
{
    return height < 0 ? -value : value;
}

static inline int32_t wounded(int32_t hp, int32_t attack, int32_t defence)
{
    return hp - (attack > defence ? attack - defence : 0);
}

static inline int32_t revived(int32_t hp, int32_t max)
{
    return hp <= 0 ? max : hp;
}

static inline uint32_t glyph_for(int32_t hp, int32_t max, float height)
{
    uint32_t on_ground = hp * 2 < max ? GLYPH_WEAK : GLYPH_STRONG;
    return height > SKY_HEIGHT ? GLYPH_FLYING : on_ground;
}

/* For the subjects that keep whole structs. */
static inline void move_one(Pos *pos, const Vel *vel)
{
    pos->x = moved(pos->x, vel->x);
    pos->y = moved(pos->y, vel->y);
    pos->z = moved(pos->z, vel->z);
}

static inline void bounce_one(Pos *pos, Vel *vel)
{
    vel->y = bounced(vel->y, pos->y);
    pos->y = bounced(pos->y, pos->y);
}

static inline void age_one(Age *age)
{
    age->seconds += TIME_STEP;
    age->ticks++;
}

/* Writes both components, between one snapshot and the next. */
static inline void disturb_one(Pos *pos, Vel *vel)
{
    vel->y = fallen(vel->y);
    move_one(pos, vel);
}

#endif
