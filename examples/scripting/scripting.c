/* C and Lua systems on the same columns. C moves the balls, and rules.lua throws them, bounces them and keeps
 * the score. Half way, the script is edited and reloaded twice, the first time with a mistake. The sync test
 * runs every tick again, and would report a script that kept state outside the game.
 *
 * Prints:
 *   tick 180: 4 balls, 9 bounces, 9 points
 *   error: rules.lua:6: unexpected symbol near '='
 *   the old rules stay
 *   tick 360: 4 balls, 27 bounces, 27 points
 *   reloaded
 *   tick 540: 4 balls, 45 bounces, 1827 points
 *   540 ticks run twice, all alike
 */
#include <keel/addons/lua.h>
#include <keel/modules/sync_test.h>
#include <keel/modules/time.h>

#include <string.h>

#define RULES SCRIPT_FOLDER "/rules.lua"

enum {
    TICKS = 180,
    SCRIPT_CAPACITY = 4096
};

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

/* The script declares this one. The same name and fields make it the same type. */
KEEL_STATE(Score, (int32_t, bounces), (int32_t, points));

KEEL_SYSTEM(move, (batch, Moving, batch), (time, time))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.position.x[i] += batch.velocity.x[i] * time->step_seconds;
        batch.position.y[i] += batch.velocity.y[i] * time->step_seconds;
    }
}

/* The first line, without the script's folder. */
static void print_error(const keel_error *error, void *context)
{
    (void)context;
    const char *file = strstr(error->message, "rules.lua");
    const char *text = file ? file : error->message;
    printf("error: %.*s\n", (int)strcspn(text, "\n"), text);
}

static void play(keel_game *game)
{
    for (int tick = 0; tick < TICKS; tick++)
        keel_game_update(game);
    const Score *score = keel_state(game, Score);
    printf("tick %d: %zu balls, %d bounces, %d points\n", (int)keel_game_tick(game),
           keel_world_count(keel_game_world(game)), (int)score->bounces, (int)score->points);
}

/* Stands in for someone with an editor. A game would give NULL for the text, to read the saved file. */
static bool reload_edited(keel_lua *lua, const char *old, const char *replacement)
{
    char text[SCRIPT_CAPACITY];
    FILE *file = fopen(RULES, "r");
    if (!file)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *found = strstr(text, old);
    if (!found)
        return false;

    char edited[2 * SCRIPT_CAPACITY];
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
    return keel_lua_reload(lua, RULES, edited);
}

int main(void)
{
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.threads = 2, .on_error = {print_error, NULL}});
    keel_add_module(builder, keel_sync_test_module);
    keel_add_system(builder, KEEL_UPDATE, move);
    keel_lua *lua = keel_add_lua(builder);
    keel_lua_add_script(lua, RULES, NULL);
    keel_game *game = keel_builder_finish(builder);
    if (!game)
        return 1;

    keel_game_start(game);
    play(game);
    puts(reload_edited(lua, "REWARD = 1", "REWARD = = 100") ? "reloaded" : "the old rules stay");
    play(game);
    puts(reload_edited(lua, "REWARD = 1", "REWARD = 100") ? "reloaded" : "the old rules stay");
    play(game);

    bool in_sync = !keel_sync_test_mismatch(game);
    printf("%d ticks run twice, %s\n", (int)keel_sync_test_count(game), in_sync ? "all alike" : "not alike");
    keel_game_destroy(game);
    return !in_sync;
}
