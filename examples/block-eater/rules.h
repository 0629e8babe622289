/* block-eater's data. The rules and the autopilot need libgame alone. */
#ifndef BLOCK_EATER_RULES_H
#define BLOCK_EATER_RULES_H

#include <keel/game.h>
#include <keel/modules/mode.h>

#define FIELD_WIDTH 800.0f
#define FIELD_HEIGHT 600.0f
#define LARGEST_SAFE_SIZE 12.0f /* larger squares are black, and hurt */

KEEL_COMPONENT(Position, (float, x), (float, y), defaults(FIELD_WIDTH / 2, FIELD_HEIGHT / 2));
KEEL_COMPONENT(Size, (float, half), defaults(20));
KEEL_COMPONENT(Paint, (uint32_t, color), (uint32_t, outline), struct_layout); /* 0xRRGGBBAA */
KEEL_COMPONENT(Health, (float, points), defaults(20));
KEEL_TAG(Player);

KEEL_QUERY(Food, (read, Position, at), (read, Size, size), (without, Player));

KEEL_MODE(Phase, PLAYING, GAME_OVER);
KEEL_STATE(Controls, (float, x), (float, y), (bool, restart));
KEEL_STATE(Round, (uint32_t, score), (int64_t, flash_ends_ns), (bool, flash_is_bad));
KEEL_EVENT(Bite, (float, size));
KEEL_TAG(Starved);

extern const keel_module rules_module, autoplay_module;

/* Sets the Controls for the next tick. */
void autoplay(keel_game *game);

#endif
