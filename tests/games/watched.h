/* The rules' field, with the game's view on it and no window. */
#ifndef TESTS_GAMES_WATCHED_H
#define TESTS_GAMES_WATCHED_H

#include "rules/field.h"

/* It can also be rewound. */
field *open_watched(field_desc desc);

/* The standard tuning, with no enemies but those that the test adds. */
Tuning waveless_tuning(void);

#endif
