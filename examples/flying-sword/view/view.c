/* Gathers the view's modules. */
#include "view/view.h"

#include "kit/font.h"
#include "view/art.h"
#include "view/camera.h"

static void install(keel_builder *builder)
{
    keel_add_module(builder, kit_font_module);
    keel_add_module(builder, art_module);

    /* The camera moves before anything is drawn. The canvas sorts the rest, so their order does not
     * matter. */
    keel_add_module(builder, camera_module);
    keel_add_module(builder, ground_module);
    keel_add_module(builder, figures_module);
    keel_add_module(builder, trails_module);
    keel_add_module(builder, effects_module);
    keel_add_module(builder, hud_module);
}

const keel_module view_module = {"view", install, "simulation, kit.canvas"};
