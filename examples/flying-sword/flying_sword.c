/* Joins the simulation and the view to the kit's host. */
#include "flying_sword.h"

#include "data/load_tuning.h"
#include "simulation/autoplay.h"
#include "simulation/flow.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"
#include "view/camera.h"
#include "view/interface/actions.h"
#include "view/palette.h"
#include "view/view.h"

enum {
    FLAG_STRESS,
    FLAG_TUNING,
};

static const kit_flag own_flags[] = {
    [FLAG_STRESS] = {"--stress", KIT_FLAG_SWITCH, "hold 20,000 enemies and 2,000 swords", 0, 0},
    [FLAG_TUNING] = {"--tuning", KIT_FLAG_FILE, "lay this JSON file over the game's numbers", 0, 0},
    {0},
};

static void fail_builder(const keel_error *error, void *builder)
{
    keel_builder_fail(builder, error->code, "%s", error->message);
}

static void add_simulation(keel_builder *builder, const kit_flags *flags)
{
    Tuning tuning = {0};
    load_tuning(&tuning, flags->own[FLAG_TUNING].file, &(keel_error_handler){fail_builder, builder});
    if (flags->own[FLAG_STRESS].given)
        crowd_tuning(&tuning, STRESS_ENEMIES, STRESS_SWORDS);
    keel_builder_add_resource(builder, KEEL_TYPE(Tuning), &tuning);
    if (flags->inspect)
        keel_builder_add_resource(builder, KEEL_TYPE(TuningFile), &tuning); /* to be read there by name */
    keel_add_module(builder, simulation_module);
}

static bool is_waiting(const keel_game *game)
{
    int32_t phase = keel_mode_of(game, Phase)->current;
    return phase != KEEL_NO_MODE && phase != PHASE_PLAYING;
}

static bool is_over(const keel_game *game)
{
    int32_t phase = keel_mode_of(game, Phase)->current;
    return phase == PHASE_VICTORY || phase == PHASE_DEFEAT;
}

static uint64_t score(const keel_game *game)
{
    return keel_state(game, Progress)->score;
}

const kit_host_desc flying_sword = {
    .name = "flying-sword",
    .about = "Outlast the waves while your swords fight for you.\n"
             "WASD or a left click moves. A right click, Q, E, Space and R command the swords.\n"
             "Esc pauses, and lists the controls. Hold Backspace to rewind. F5 saves and F9 loads.",
    .screen = {SCREEN_WIDTH, SCREEN_HEIGHT, GROUT},
    .flags = own_flags,
    .add_simulation = add_simulation,
    .view = &view_module,
    .play = play_by_hand,
    .autoplay = autoplay,
    .has_menus = true,
    .is_waiting = is_waiting,
    .is_over = is_over,
    .score = score,
};
