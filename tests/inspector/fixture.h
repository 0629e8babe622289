/* A small inspected game, on a port that the system picks, for one test at a time.
 *
 *   0v1 "ship"    Position, Cargo and Lit; its x is the tick
 *   1v1 "turret"  Position, and the ship's child
 *   2v1           Position and Handle */
#ifndef TESTS_INSPECTOR_FIXTURE_H
#define TESTS_INSPECTOR_FIXTURE_H

#include "../support/errors.h"
#include "client.h"

#include <keel/addons/inspector.h>
#include <keel/modules/hierarchy.h>

KEEL_ENUM(Mood, CALM, ANGRY);
KEEL_STRUCT(Stop, (int16_t, port), (int32_t, bribe, hidden));
KEEL_LIST(Stops, Stop);
KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Cargo, (uint8_t, crates), (uint64_t, serial), (bool, sealed), (Mood, mood),
               (keel_entity, owner), (vec3s, heading), (char, code, array(4)), (keel_string, label),
               (Stops, stops), (keel_byte, key, array(2)), (int32_t, secret, hidden),
               (double, cached, transient), (int, place, pointer));
KEEL_TAG(Lit, toggleable);
KEEL_COMPONENT(Shield, (int32_t, points), defaults(40));
extern const keel_hooks handle_hooks;
KEEL_COMPONENT(Handle, (int32_t, number), hooks(&handle_hooks));
KEEL_STATE(Score, (int32_t, points), (keel_string, leader), (int32_t, cheat, hidden));
KEEL_STATE(Stick, (int32_t, push));
KEEL_STRUCT(Rules, (int32_t, lives));
KEEL_EVENT(Moved, (int32_t, step));

extern bool handles_refuse_copies;
extern error_log errors;
extern keel_builder *builder;
extern keel_game *game;
extern keel_world *world;
extern keel_entity ship, turret, buoy;
/* The latest game's, which outlasts it. */
extern char address[];

/* A fresh `builder`, with the rules and no inspector. The previous `game` is destroyed. */
void build_rules(void);
#define build(...) build_with((keel_inspector_config){.quiet = true, __VA_ARGS__})
void build_with(keel_inspector_config config);
/* Makes `game`, starts it and spawns the three. */
void start(void);
/* `build` and `start`. */
void set_up(void);
/* Destroys the game, and checks that it reported no unexpected error. */
void tear_down(void);

void run_ticks(unsigned count);
/* Wakes the history, and then runs ticks. */
void watch_ticks(unsigned count);
Cargo cargo(void);

#endif
