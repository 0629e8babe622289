/* The game, which knows nothing of the network: two fighters face each other, dodge and shoot. */
#ifndef DUEL_RULES_H
#define DUEL_RULES_H

#include <keel/game.h>

enum {
    PLAYERS = 2,
    ARENA_COLUMNS = 60,
    ARENA_ROWS = 13,
};

enum {
    BUTTON_UP = 1,
    BUTTON_DOWN = 2,
    BUTTON_FIRE = 4,
};

KEEL_STATE(Pads, (uint8_t, buttons, array(PLAYERS)));

KEEL_STRUCT(Fighter, (int32_t, row), (int32_t, step_wait), (int32_t, shot_wait), (int32_t, hits));
KEEL_STATE(Match, (Fighter, fighters, array(PLAYERS)));

KEEL_COMPONENT(Shot, (int32_t, column), (int32_t, row), (int32_t, shooter));
KEEL_EVENT(Hit, (uint64_t, tick), (int32_t, shooter));

extern const keel_module duel_rules;

static inline int32_t fighter_column(int32_t player)
{
    return player * (ARENA_COLUMNS - 1);
}

/* What a scripted player presses in the next tick. */
uint8_t autoplay_buttons(const keel_game *game, int32_t player);

#endif
