/* The Lua add-on and its macro, with positional values, in what C11 and C++17 have in common. Prints:
 *   prepared 1, 1 point
 *   reloaded 1, 11 points
 */
#include <keel/addons/lua.h>
#include <stdio.h>

KEEL_STATE(Score, (int32_t, points));

#define RULES(gain)                                                \
    "local builder = ...\n"                                        \
    "builder:system('count', { 'write Score' }, function(score)\n" \
    "    score.points = score.points + " #gain "\n"                \
    "end)\n"

static void prepare(struct lua_State *state, void *context)
{
    *(int *)context += state != NULL;
}

int main(void)
{
    int prepared = 0;
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_state(builder, Score);
    keel_lua *lua = keel_add_lua(builder, "rules", 1 << 24, prepare, &prepared);
    keel_lua_add_script(lua, "rules.lua", RULES(1));
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    const Score *score = keel_state(game, Score);
    keel_game_update(game);
    printf("prepared %d, %d point\n", prepared, (int)score->points);
    bool reloaded = keel_lua_reload(lua, "rules.lua", RULES(10));
    keel_game_update(game);
    printf("reloaded %d, %d points\n", reloaded, (int)score->points);
    keel_game_destroy(game);
    return 0;
}
