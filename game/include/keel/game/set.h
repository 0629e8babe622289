/* For modules whose sets carry a meaning in their names, as those of modes do. */
#ifndef KEEL_GAME_SET_H
#define KEEL_GAME_SET_H

#include <keel/game/system.h>

/* The `sets` of the system whose body or condition this is, or "" if there are none. It lasts as long as the
 * game. It searches by name, so ask once, in a parameter's `bind`. */
KEEL_API const char *keel_call_sets(const keel_call *call);

#endif
