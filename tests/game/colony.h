/* A busy little game that uses every part of the core, for the tests of threads and memory. It asserts
 * nothing, so that it can run on any thread and short of memory. */
#ifndef TESTS_GAME_COLONY_H
#define TESTS_GAME_COLONY_H

#include "fixture.h"

/* The population stays the same: each cell that dies leaves a child. With `owning`, children own memory. */
KEEL_STRUCT(Colony, (int32_t, population), (bool, owning));
KEEL_STATE(Census, (uint64_t, births), (uint64_t, digest));

void add_colony(keel_builder *builder, Colony colony);

/* Plays that many ticks of a started game, with input, and folds the hash after each into the result. 0 if a
 * tick fails. */
uint64_t play_colony(keel_game *game, int ticks);

#endif
