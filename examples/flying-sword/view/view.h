/* All that the player sees and hears. Its systems run in RENDER, where Keel lets nothing write to the
 * simulation, so a game has the same hash with the view as without, and the view may use any maths. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include <keel/game.h>

/* Adds the modules below, and the services that they share. */
extern const keel_module view_module;

/* field/ shows the state of the battle. */
extern const keel_module ground_view_module;
extern const keel_module player_view_module;
extern const keel_module sword_view_module;
extern const keel_module attack_view_module;
extern const keel_module enemy_view_module;
extern const keel_module boss_view_module;
extern const keel_module orb_view_module;
extern const keel_module trails_module;

/* effects/ and sound/ answer its events. */
extern const keel_module impacts_module;
extern const keel_module numbers_module;
extern const keel_module sounds_module;
extern const keel_module music_module;

/* interface/ lies over it. */
extern const keel_module hud_module;
extern const keel_module attack_bar_module;
extern const keel_module title_module;
extern const keel_module screens_module;

/* From the back. */
enum {
    LAYER_TILES,
    LAYER_MARKS,
    LAYER_SHADOWS,
    LAYER_WARNINGS,
    LAYER_FIGURES,
    LAYER_TRAILS,
    LAYER_SWORDS,
    LAYER_EFFECTS,
    LAYER_NUMBERS,
    LAYER_VIGNETTE,
    LAYER_INTERFACE,
};

#endif
