/* The exact maths functions as symbols, for languages that cannot use their inline forms. */
#define KEEL_M_EXACT KEEL_API
#include <keel/game/math.h>
