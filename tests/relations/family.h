/* A game with three relations, and entities that are known by their names. */
#ifndef TESTS_RELATIONS_FAMILY_H
#define TESTS_RELATIONS_FAMILY_H

#include "../modules/fixture.h"

#include <keel/modules/hierarchy.h>
#include <keel/modules/reaction.h>

/* Both allow cycles. A source of the first outlives its target, and one of the second does not. */
KEEL_RELATION(Follows, Followers);
KEEL_RELATION(TiedTo, Ties);

extern keel_world *world;
extern const keel_links *hierarchy;
extern const keel_links *follows;
extern const keel_links *ties;
/* Spawned by begin_family, and named "a" to "f". */
extern keel_entity a, b, c, d, e, f;

/* A fresh builder with the core modules, the hierarchy and then those two. */
void build_family(uint32_t threads);
/* Starts the game, and fills in the world and the links. */
void begin(void);
void begin_family(void);
/* All of it on one thread, with an observer that notes the name of each entity that despawns. */
void start_family(void);

/* Notes "+Follows:a" for an add, '=' for a set, '-' for a removal, and just "a" for a despawn. */
KEEL_EXTERN(note_notice);

/* The names of a target's sources, as in "bcd". It checks that the list agrees with itself and with the
 * links. */
const char *sources_of(const keel_links *links, keel_entity target);
#define assert_sources(links, target, expected) cr_assert_str_eq(sources_of(links, target), expected)

#endif
