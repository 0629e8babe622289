/* What the player can ask for, and how. A key, a pad's button and a button on the screen all come to the same
 * Action, and the actions of a tick become its Controls. */
#ifndef VIEW_ACTIONS_H
#define VIEW_ACTIONS_H

#include "kit/input.h"

extern const keel_module actions_module;

typedef enum Action {
    ACTION_NONE,
    ACTION_FOCUS,
    ACTION_FORMATION,
    ACTION_PATTERN,
    ACTION_FUSION,
    ACTION_RECALL,
    ACTION_PAUSE,
    ACTION_CONFIRM,
    ACTION_LEAVE,
    ACTION_FIRST_OFFER,
    ACTION_SECOND_OFFER,
    ACTION_THIRD_OFFER,
    ACTIONS
} Action;

typedef struct Actions Actions;
KEEL_SERVICE(Actions);

/* For the system that draws a button: until the next frame, a click or a tap there is that action. In a menu,
 * the arrows and the pad go through the buttons in the order offered. Returns whether to highlight it. */
bool offer_button(Actions *actions, Action action, kit_rectangle area);

/* What to press, on the device that the player used last; or "". */
const char *action_hint(const Actions *actions, Action action);

/* Sets the next tick's Controls. For the host, between ticks. */
void play_by_hand(keel_game *game, const kit_devices *devices);

#endif
