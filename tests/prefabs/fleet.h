/* A game with prefabs and a second relation, and a ship that uses all that a template can hold. */
#ifndef TESTS_PREFABS_FLEET_H
#define TESTS_PREFABS_FLEET_H

#include "../modules/fixture.h"

#include <keel/modules/prefab.h>
#include <keel/modules/reaction.h>

KEEL_COMPONENT(Position, (float, x), (float, y), defaults(1, 2));
KEEL_COMPONENT(Shield, (int32_t, charge), toggleable);
KEEL_COMPONENT(Aim, (keel_entity, at));
KEEL_LIST(Entities, keel_entity);
KEEL_COMPONENT(Crew, (keel_string, motto), (Entities, members));
KEEL_RELATION(Guards, Guardians);

extern keel_world *world;
extern const keel_links *hierarchy;
extern const keel_links *guards;

void build_fleet(uint32_t threads);
void start_fleet(void);
/* Both of those, on one thread. */
void open_fleet(void);

/* "ship": Health 30, Position, a Shield that is off, and a Crew of its barrel, `outsider` and itself
 *     turret: Health 5, aims at the ship, guards `outsider`
 *         barrel: guards the ship
 *     engine: guards the ship, ahead of the barrel */
keel_entity define_ship(keel_entity outsider);
/* Everything above but the root's Health and Position, with all of it hidden or none. */
void assert_ship(keel_entity ship, keel_entity outsider, bool hidden);

keel_entity part(keel_entity root, const char *path);
int32_t points_of(keel_entity entity);
int number_of(keel_entity entity);
bool is_at(keel_entity entity, float x, float y);

#endif
