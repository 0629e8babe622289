/* Capturing and restoring a game, and what it knows of the ticks that a restore undid. */
#include "service.h"

bool keel_game_capture(keel_game *game, keel_snapshot *snapshot)
{
    bool allowed = (game && game->may_capture) || keel_game_check_idle(game, "capture the game");
    return allowed && game &&
           keel_world_capture_with(game->world, snapshot, game->sections.items, game->sections.count);
}

bool kg_restore_state(keel_game *game, keel_snapshot *snapshot)
{
    game->turn = KEEL_TURN_EXCLUSIVE;
    bool ok = keel_world_restore_with(game->world, snapshot, game->sections.items, game->sections.count);
    game->turn = KEEL_TURN_HOST;
    if (ok)
        game->broken = false;
    return ok;
}

bool kg_restore_announce(keel_game *game)
{
    game->turn = KEEL_TURN_EXCLUSIVE;
    game->depth++;
    game->may_capture = true;
    ARRAY_EACH(service, game->created)
        if ((*service)->desc.restored)
            (*service)->desc.restored((*service)->instance);
    game->may_capture = false;
    game->depth--;
    game->turn = KEEL_TURN_HOST;
    return !game->broken;
}

bool keel_game_restore(keel_game *game, keel_snapshot *snapshot)
{
    return kg_check_running(game, "restore the game") && kg_restore_state(game, snapshot) &&
           kg_restore_announce(game);
}

bool keel_game_resimulating(const keel_game *game)
{
    return game && game->resimulating;
}

bool keel_game_branch(keel_game *game)
{
    if (!kg_check_running(game, "branch the game"))
        return false;
    game->frontier = game->tick;
    return true;
}
