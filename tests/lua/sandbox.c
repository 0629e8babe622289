/* What an embedded script cannot do to its process. */
#include "fixture.h"

#include <keel/game/snapshot.h>

#include <lauxlib.h>

enum {
    SMALL_HEAP = 1 << 20
};

LUA_TEST(sandbox, nothing_can_exit_or_corrupt_the_process)
{
    open_builder(1, NULL);
    add_script(
        "assert(not (os or io or package or dofile or loadfile or debug.sethook or debug.getmetatable))\n"
        "assert(debug.traceback and require('keel').pairs and require('debug') == debug)\n"
        "assert(select(2, pcall(require, 'os')):find('cannot require \"os\"'))\n"
        "assert(select(2, load(string.dump(function() end), 'x', 'b')):find('binary chunk'))\n"
        "assert(load('return math.pi')() == math.pi and load('return x', 'x', 't', { x = 1 })() == 1)\n"
        "assert(select(2, pcall(math.random)):find('outside snapshots'))");
}

LUA_TEST(sandbox, a_system_that_eats_memory_fails_its_tick)
{
    open_builder(1, &(keel_lua_desc){.memory_limit = SMALL_HEAP});
    add_script(SCRIPT("builder:system('greedy', { 'query read Position' }, function(query)"
                      "  for _ in query:each() do local t = {} for i = 1, 1e9 do t[i] = { i } end end end)"));
    start();
    keel_snapshot *before = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(test.game, before));
    keel_spawn(test.world, KEEL_DEFAULT(Position));
    cr_assert_not(keel_game_update(test.game));
    assert_error(&test.errors, KEEL_ERROR_MEMORY, "system greedy", "not enough memory");
    cr_assert(keel_game_restore(test.game, before));
    tick(1);
    keel_snapshot_destroy(before);
}

/* Lua's own memory runs out at each point in turn: opening, declaring, running and reloading. */
LUA_TEST(sandbox, any_limit_gives_an_error_or_works)
{
    static const char script[] = SCRIPT(
        "builder:component('Bag', { holds = 'data', construct = function(n) return { n } end, destroy = type "
        "})"
        "builder:component('Pet', { holds = 'object' })"
        "builder:system('fill', { 'commands', 'query write Bag', 'write Score' }, function(c, bags, s)"
        "  c:spawn { Bag = 1, Pet = {} }"
        "  for e, bag in bags:each() do bag[2] = ('x'):rep(2000) s.points = #bag c:despawn(e) end end)");
    bool worked = false;
    for (size_t limit = 1; !worked; limit += 199) {
        cr_assert_lt(limit, SMALL_HEAP);
        open_builder(1, &(keel_lua_desc){.memory_limit = limit});
        if (test.lua && keel_lua_add_script(test.lua, "rules", script)) {
            start();
            worked = true;
            for (int ticks = 0; worked && ticks < 2; ticks++)
                worked = keel_game_update(test.game);
            worked = worked && keel_lua_reload(test.lua, "rules", script) && !test.errors.count;
        }
        if (worked)
            cr_assert_eq(keel_state(test.game, Score)->points, 2);
        else
            assert_out_of_memory(&test.errors);
    }
}

static void fail_to_prepare(lua_State *L, void *context)
{
    luaL_error(L, "%s", (const char *)context);
}

LUA_TEST(sandbox, an_error_in_prepare_is_reported)
{
    open_builder(1, &(keel_lua_desc){.prepare = fail_to_prepare, .context = "not today"});
    cr_assert_null(test.lua);
    assert_error(&test.errors, KEEL_ERROR_CALLBACK, "not today");
}
