/* block-eater: eat the blue squares before you shrink away. docs/tutorial.md builds it step by step. */
#include "kit/host.h"
#include "rules.h"
#include "view.h"

static void add_simulation(keel_builder *builder, const kit_flags *flags)
{
    (void)flags;
    keel_add_module(builder, rules_module);
    keel_add_module(builder, autoplay_module);
}

static bool is_over(const keel_game *game)
{
    return keel_mode_of(game, Phase)->current == GAME_OVER;
}

static uint64_t score(const keel_game *game)
{
    return keel_state(game, Round)->score;
}

int main(int count, char **arguments)
{
    const kit_host_desc game = {
        .name = "block-eater",
        .about = "Steer with the mouse or a finger. Small blue squares feed you most, and black ones hurt.\n"
                 "Esc pauses. Hold Backspace to rewind. F5 saves and F9 loads.",
        .screen = {(int)FIELD_WIDTH, (int)FIELD_HEIGHT, PAPER},
        .add_simulation = add_simulation,
        .view = &view_module,
        .play = play,
        .autoplay = autoplay,
        .is_over = is_over,
        .score = score,
    };
    return kit_main(&game, count, arguments);
}
