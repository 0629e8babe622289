/* A game of flying-sword for a test to arrange, play through real ticks, and look at. */
#ifndef TESTS_GAMES_ARENA_H
#define TESTS_GAMES_ARENA_H

#include "simulation/combat.h"
#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/swords.h"
#include "simulation/waves.h"

#include "support/errors.h"

enum {
    SECOND = 60, /* in ticks */
    MOST_LISTED = 1024,
};

typedef struct arena_desc {
    const Tuning *tuning; /* NULL: the standard one */
    uint64_t seed;
    keel_executor *executor;
    bool with_view; /* and with rewinding */
} arena_desc;

typedef struct arena {
    Tuning tuning;
    keel_game *game;
    keel_world *world;
    error_log errors;
} arena;

typedef struct entity_list {
    size_t count;
    keel_entity items[MOST_LISTED];
} entity_list;

/* The standard tuning, then with no waves, and then with no swords either. */
Tuning standard_tuning(void);
Tuning calm_tuning(void);
Tuning unarmed_tuning(void);

/* Plays until the run has begun. */
arena *arena_open(arena_desc desc);
/* Checks that no error was reported. */
void arena_close(arena *arena);

void arena_play(arena *arena, int ticks);
void arena_autoplay(arena *arena, int ticks);

keel_entity arena_add_enemy(arena *arena, EnemyKind kind, float x, float z);
/* One that stands still, and outlives any test. */
keel_entity arena_add_dummy(arena *arena, float x, float z);

keel_entity arena_player(const arena *arena);
vec3s arena_position(const arena *arena, keel_entity entity);
float arena_distance(const arena *arena, keel_entity one, keel_entity other); /* as seen from above */
int32_t arena_health(const arena *arena, keel_entity entity);

#define arena_list(arena, T) arena_list_with(arena, KEEL_TYPE(T))
entity_list arena_list_with(const arena *arena, const keel_type *component);

#endif
