/* Joins the simulation and the view to the kit, and turns keys and clicks into Controls. */
#include "flying_sword.h"

#include "data/load_tuning.h"
#include "simulation/autoplay.h"
#include "simulation/controls.h"
#include "simulation/flow.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"
#include "view/camera.h"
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
    keel_add_module(builder, simulation_module);
}

static float axis(const kit_devices *devices, SDL_Scancode less, SDL_Scancode more)
{
    return (float)devices->keys[more].held - (float)devices->keys[less].held;
}

static void play(keel_game *game, const kit_devices *devices)
{
    kit_point keys = {axis(devices, SDL_SCANCODE_A, SDL_SCANCODE_D),
                      axis(devices, SDL_SCANCODE_W, SDL_SCANCODE_S)};
    keel_set_input(game, Controls, .move = glms_vec3_normalize(ground_offset_for(keys)),
                   .cursor = camera_pick(keel_service(game, Camera), devices->pointer),
                   .walk_to_cursor = devices->left_button.held,
                   .choice = devices->keys[SDL_SCANCODE_1].pressed,
                   .confirm = devices->keys[SDL_SCANCODE_RETURN].pressed || keel_game_tick(game) == 0);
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
             "WASD or a left click moves, Esc pauses, and Enter begins again after a defeat.\n"
             "Hold Backspace to rewind. F5 saves and F9 loads.",
    .screen = {SCREEN_WIDTH, SCREEN_HEIGHT, GROUT},
    .flags = own_flags,
    .add_simulation = add_simulation,
    .view = &view_module,
    .play = play,
    .autoplay = autoplay,
    .is_over = is_over,
    .score = score,
};
