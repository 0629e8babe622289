/* A title screen, a run that can be paused, and a defeat that ends the run's entities. Prints:
 *   tick 1: title, entities 0
 *   tick 2: running, entities 1
 *   tick 3: paused, entities 2
 *   tick 4: running, entities 1
 *   tick 5: running, entities 1
 *   tick 6: defeat, entities 0
 */
#include <keel/modules/mode.h>
#include <stdio.h>

KEEL_MODE(Screen, TITLE, PLAYING, DEFEAT);
KEEL_MODE(Play, RUNNING, PAUSED);
KEEL_COMPONENT(Health, (int32_t, points));
KEEL_TAG(Menu);
KEEL_QUERY(Living, (write, Health, health));

KEEL_SYSTEM(start_run, (commands, commands))
{
    keel_cmd_spawn(commands, KEEL_VALUE(Health, 3), KEEL_ENDS_WITH(Screen, PLAYING));
}

KEEL_SYSTEM(open_menu, (commands, commands))
{
    keel_cmd_spawn(commands, KEEL_DEFAULT(Menu), KEEL_ENDS_WITH(Play, PAUSED));
}

KEEL_SYSTEM(starve, (batch, Living, batch), (modes, modes))
{
    KEEL_ROWS(i, batch)
        if (--batch.health.points[i] == 0)
            keel_request_mode(modes, Screen, DEFEAT);
}

KEEL_SYSTEM(draw, (mode, Screen, screen), (mode, Play, play), (time, time), (world_read, world))
{
    const char *text = play->current == PAUSED ? "paused" : "running";
    if (screen->current != PLAYING)
        text = screen->current == TITLE ? "title" : "defeat";
    printf("tick %d: %s, entities %d\n", (int)time->tick, text, (int)keel_world_count(world));
}

static void play(keel_game *game, int frames)
{
    while (frames-- > 0 && keel_game_update(game))
        keel_game_render(game);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_mode(builder, Screen, TITLE);
    keel_add_mode(builder, Play, RUNNING, .within = KEEL_IN_MODE(Screen, PLAYING));
    keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), start_run);
    keel_add_system(builder, KEEL_ON_ENTER(Play, PAUSED), open_menu);
    keel_add_system(builder, KEEL_UPDATE, starve, .sets = KEEL_IN_MODE(Play, RUNNING));
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_modes *modes = keel_game_modes(game);
    play(game, 1);
    keel_request_mode(modes, Screen, PLAYING);
    play(game, 1);
    keel_request_mode(modes, Play, PAUSED);
    play(game, 1);
    keel_request_mode(modes, Play, RUNNING);
    play(game, 3);
    keel_game_destroy(game);
    return 0;
}
