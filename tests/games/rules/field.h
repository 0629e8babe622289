/* A game of flying-sword for a test to arrange, play through real ticks, and look at. */
#ifndef TESTS_GAMES_RULES_FIELD_H
#define TESTS_GAMES_RULES_FIELD_H

#include "simulation/attacks.h"
#include "simulation/autoplay.h"
#include "simulation/boss.h"
#include "simulation/controls.h"
#include "simulation/elements.h"
#include "simulation/enemies.h"
#include "simulation/orbs.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/waves.h"

#include "support/errors.h"

enum {
    SECOND = 60, /* in ticks */
    MOST_LISTED = 1024,
    DUMMY_HEALTH = 1000000,
    CUT = 10, /* every sword's damage in calm_tuning */
};

typedef struct field_desc {
    const Tuning *tuning; /* NULL: the standard one */
    uint64_t seed;
    keel_executor *executor;
    keel_allocator allocator;
    const keel_module *module; /* one more, before the game's */
    const keel_module *view;   /* and one after them */
    bool at_title;             /* or else the run has begun, and played one tick */
} field_desc;

typedef struct field {
    Tuning tuning;
    keel_game *game;
    keel_world *world;
    error_log errors;
} field;

typedef struct entity_list {
    size_t count;
    keel_entity items[MOST_LISTED];
} entity_list;

Tuning standard_tuning(void);
/* No waves, orbs, reserves or luck, and that many swords. */
Tuning calm_tuning(int32_t swords);
/* A whole run in about a minute, with every upgrade from the start. */
Tuning hurried_tuning(void);
UpgradeTuning *edit_upgrade(Tuning *tuning, UpgradeKind kind);

field *open_field(field_desc desc);
field *open_tuned(Tuning tuning);
/* Checks that no error was reported. */
void close_field(field *field);

void play(field *field, int ticks);
void play_by_itself(field *field, int ticks);

/* Sets the controls for one tick, and plays another with none, in which a mode that was asked for begins. */
#define press(field, ...) press_controls(field, (Controls){__VA_ARGS__})
void press_controls(field *field, Controls controls);

#define play_until(field, most_ticks, condition)                                          \
    do {                                                                                  \
        for (int ticks_left = (most_ticks); ticks_left > 0 && !(condition); ticks_left--) \
            play(field, 1);                                                               \
        cr_assert(condition, "never: %s", #condition);                                    \
    } while (0)

#define assert_near(value, expected, margin)                                                      \
    cr_assert(fabs((double)(value) - (double)(expected)) <= (margin), "%s is %g, not %g", #value, \
              (double)(value), (double)(expected))

#define state_of(field, T) keel_state((field)->game, T)
#define mode_of(field, T) (keel_mode_of((field)->game, T)->current)

keel_entity add_enemy(field *field, EnemyKind kind, float x, float z);
/* A puppet that stands still, and outlives any test. */
keel_entity add_dummy(field *field, float x, float z);
void make_dummy(field *field, keel_entity enemy);
/* Sends a hit, which the next tick takes. */
void strike(field *field, keel_entity victim, float damage, Element element);

keel_entity player_of(const field *field);
vec3s position_of(const field *field, keel_entity entity);
float distance_between(const field *field, keel_entity one, keel_entity other); /* as seen from above */
int32_t health_of(const field *field, keel_entity entity);
int32_t harm_to(const field *field, keel_entity entity); /* the health that it lacks */
Sword sword_of(const field *field, keel_entity entity);
keel_entity sword_in_slot(const field *field, int32_t slot);

#define list_of(field, T) list_with(field, KEEL_TYPE(T))
entity_list list_with(const field *field, const keel_type *component);
#define count_of(field, T) count_with(field, KEEL_TYPE(T))
size_t count_with(const field *field, const keel_type *component);

/* Declares `name`, which counts the events of that type from now on. */
#define COUNT_EVENTS(field, T, name) \
    size_t name = 0;                 \
    keel_subscribe((field)->game, T, count_event, &(name))
void count_event(keel_game *game, const void *event, void *count);

#endif
