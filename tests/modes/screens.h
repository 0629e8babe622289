/* The modes that the tests share, and systems that say when they run. */
#ifndef TESTS_MODES_SCREENS_H
#define TESTS_MODES_SCREENS_H

#include "../modules/fixture.h"

#include <keel/modules/mode.h>

KEEL_MODE(Screen, TITLE, PLAYING, (DEFEAT, -5));
KEEL_MODE(Play, RUNNING, PAUSED, CHOOSING);
KEEL_MODE(Weather, CLEAR, RAIN);

/* A fresh builder with Screen, and with Play within PLAYING. */
void build_screens(uint32_t threads);
/* Has each mode of the enum note "+MODE" and "-MODE". */
void note_changes(const keel_type *type);
/* Starts the game, runs the tick that enters the first modes, and empties the trace. */
void begin(void);

#define ask(T, mode) cr_assert(keel_request_mode(keel_game_modes(game), T, mode))
#define population() keel_world_count(keel_game_world(game))

/* Notes its own name. */
KEEL_EXTERN(say);
#define add_speaker(stage, word, in) keel_add_system(builder, stage, say, .name = (word), .sets = (in))

/* Makes the request that it was added with. */
KEEL_STRUCT(Wish, (Screen, screen), (bool, restart));
KEEL_EXTERN(wish);

#endif
