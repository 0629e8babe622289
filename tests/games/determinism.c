/* The game is the same whoever watches. */
#include "arena.h"

Test(determinism, drawing_at_any_rate_changes_nothing)
{
    arena *unseen = arena_open((arena_desc){0});
    arena *seen = arena_open((arena_desc){.with_view = true});
    for (int tick = 0; tick < 15 * SECOND; tick++) {
        arena_autoplay(unseen, 1);
        arena_autoplay(seen, 1);
        for (int frame = 0; frame < tick % 3; frame++)
            keel_game_render(seen->game);
    }

    cr_assert_gt(keel_state(seen->game, Progress)->kills, 0);
    cr_assert_eq(keel_game_hash(seen->game), keel_game_hash(unseen->game));
    arena_close(unseen);
    arena_close(seen);
}
