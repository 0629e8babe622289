/* Gathers the view's modules. RENDER runs their systems in this order. */
#include "view/view.h"

#include "kit/mixer.h"
#include "view/effects/effects.h"
#include "view/interface/actions.h"
#include "view/scene.h"

static void install(keel_builder *builder)
{
    keel_add_module(builder, kit_font_module);
    keel_add_module(builder, kit_input_module);
    keel_add_module(builder, kit_mixer_module);

    keel_add_module(builder, art_module);
    keel_add_module(builder, clock_module);
    keel_add_module(builder, camera_module);
    keel_add_module(builder, scene_module);

    /* The canvas sorts these by layer and depth. */
    keel_add_module(builder, ground_view_module);
    keel_add_module(builder, player_view_module);
    keel_add_module(builder, sword_view_module);
    keel_add_module(builder, attack_view_module);
    keel_add_module(builder, enemy_view_module);
    keel_add_module(builder, boss_view_module);
    keel_add_module(builder, orb_view_module);
    keel_add_module(builder, trails_module);
    keel_add_module(builder, effects_module);
    keel_add_module(builder, impacts_module);
    keel_add_module(builder, numbers_module);

    /* These share a layer, so each covers the last. */
    keel_add_module(builder, actions_module);
    keel_add_module(builder, hud_module);
    keel_add_module(builder, attack_bar_module);
    keel_add_module(builder, title_module);
    keel_add_module(builder, screens_module);

    keel_add_module(builder, sounds_module);
    keel_add_module(builder, music_module);
}

const keel_module view_module = {.name = "view", .install = install, .needs = "simulation, kit.canvas"};
