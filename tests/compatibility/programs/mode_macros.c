/* Every macro of the mode module, in what C11 and C++17 have in common. Prints:
 *   left 0 for 7
 *   left 7 for 7
 *   in 7 and 1, after 2 ticks of play, with 1 entity
 */
#include <keel/modules/mode.h>
#include <stdio.h>

KEEL_MODE(Screen, TITLE, (PLAYING, 7), DEFEAT);
KEEL_MODE(Play, RUNNING, PAUSED);
KEEL_STATE(Played, (int, ticks));
KEEL_QUERY(Mortal, (read, KEEL_ENDS_WITH_TYPE(Screen), ending));

KEEL_SYSTEM(arrive, (commands, commands))
{
    keel_cmd_spawn(commands, KEEL_ENDS_WITH(Screen, PLAYING));
}

KEEL_SYSTEM(depart, (mode, Screen, screen))
{
    printf("left %d for %d\n", (int)screen->current, (int)screen->next);
}

KEEL_SYSTEM(run, (write, Played, played), (modes, modes))
{
    if (++played->ticks == 1)
        keel_restart_mode(modes, Screen, PLAYING);
    else
        keel_request_mode(modes, Play, PAUSED);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_state(builder, Played);
    keel_add_mode(builder, Screen, TITLE);
    keel_add_mode(builder, Play, RUNNING, KEEL_IN_MODE(Screen, PLAYING));
    keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), arrive);
    keel_add_system(builder, KEEL_ON_EXIT(Screen, TITLE), depart);
    keel_add_system(builder, KEEL_ON_EXIT(Screen, PLAYING), depart, "depart_again");
    keel_add_system(builder, KEEL_UPDATE, run, NULL, NULL, NULL,
                    KEEL_IN_MODE(Screen, PLAYING, DEFEAT) ", " KEEL_NOT_IN_MODE(Play, PAUSED));
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_request_mode(keel_game_modes(game), Screen, PLAYING);
    for (int tick = 0; tick < 4; tick++)
        keel_game_update(game);
    keel_query *mortals = keel_query_create(keel_game_world(game), KEEL_TYPE(Mortal));
    printf("in %d and %d, after %d ticks of play, with %d entity\n", (int)keel_mode_of(game, Screen)->current,
           (int)keel_mode_of(game, Play)->current, keel_state(game, Played)->ticks,
           (int)keel_query_count(mortals));
    keel_game_destroy(game);
    return 0;
}
