/* All that the player sees. Its systems run in RENDER, where Keel lets nothing write to the simulation, so a
 * game has the same hash with the view as without, and the view may use any maths that it likes. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include <keel/game.h>

/* Adds the modules below, the camera and the art. */
extern const keel_module view_module;

extern const keel_module ground_module;
extern const keel_module figures_module;
extern const keel_module trails_module;
extern const keel_module effects_module;
extern const keel_module hud_module;

/* From the back. */
enum {
    LAYER_TILES,
    LAYER_MARKS,
    LAYER_SHADOWS,
    LAYER_TRAILS,
    LAYER_FIGURES,
    LAYER_EFFECTS,
    LAYER_NUMBERS,
    LAYER_VIGNETTE,
    LAYER_HUD,
};

#endif
