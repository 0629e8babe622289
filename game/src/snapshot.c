#include "service.h"

bool keel_game_capture(keel_game *game, keel_snapshot *snapshot)
{
    return keel_game_check_idle(game, "capture the game") &&
           keel_world_capture_with(game->world, snapshot, game->sections.items, game->sections.count);
}

bool keel_game_restore(keel_game *game, keel_snapshot *snapshot)
{
    if (!kg_check_running(game, "restore the game"))
        return false;

    game->turn = KEEL_TURN_EXCLUSIVE;
    bool ok = keel_world_restore_with(game->world, snapshot, game->sections.items, game->sections.count);
    if (ok) {
        game->broken = false;
        game->depth++;
        ARRAY_EACH(service, game->created)
            if ((*service)->desc.restored)
                (*service)->desc.restored((*service)->instance);
        game->depth--;
    }
    game->turn = KEEL_TURN_HOST;
    return ok && !game->broken;
}
