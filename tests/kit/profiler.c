/* The overlay of systems' times. */
#include "stage.h"

#include "kit/profiler.h"

TestSuite(profiler, .init = stage_open, .fini = stage_close);

static int lit_rows(void)
{
    int rows = 0;
    stage_draw(NULL);
    for (int y = 0; y < HEIGHT; y++) {
        bool lit = false;
        for (int x = 0; x < WIDTH; x++)
            lit |= seen_at(x, y) != BLACK;
        rows += lit;
    }
    return rows;
}

Test(profiler, lists_the_systems_that_ran_until_it_is_hidden)
{
    keel_add_module(stage.builder, kit_profiler_module);
    stage_start();
    cr_assert_eq(lit_rows(), 0);
    kit_profiler_toggle(stage.game);
    int heading = lit_rows();
    cr_assert_gt(heading, 0);
    kit_profiler_update(stage.game, KEEL_SECOND);
    cr_assert_gt(lit_rows(), 3 * heading);
    kit_profiler_toggle(stage.game);
    cr_assert_eq(lit_rows(), 0);
}
