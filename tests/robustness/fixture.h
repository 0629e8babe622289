/* The town on a checking heap, with an error log, and a folder to work in. */
#ifndef TESTS_ROBUSTNESS_FIXTURE_H
#define TESTS_ROBUSTNESS_FIXTURE_H

#include "../support/dice.h"
#include "../support/errors.h"
#include "../support/memory.h"
#include "audit.h"
#include "town.h"

/* For a long test whose work is all on one thread, in which ThreadSanitizer has nothing to find. */
#define ON_ONE_THREAD .disabled = SEEKING_RACES

extern error_log errors;
extern test_heap heap;
extern keel_game *game;
extern keel_world *world; /* the game's */

keel_game_desc watched_desc(void);

/* Makes `game`, in place of any earlier one. */
void start_town(town_plan plan);
void start_town_on(keel_executor *executor, town_plan plan);

/* Destroys the game, and checks that nothing is left: no memory, no Deed and no unexpected error. */
void tear_down(void);

/* For a suite whose tests each work in a new, empty folder. Leaving it tears down too. */
void enter_folder(void);
void leave_folder(void);
size_t count_files(void);

#endif
