/* Lua systems in a C game: order, threads, errors, reloading, and the interpreter's life. */
#include "fixture.h"

#include <keel/modules/event.h>
#include <keel/modules/sync_test.h>

#include <lauxlib.h>
#include <lualib.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#define SCORING(gain) \
    SCRIPT("builder:system('score', { 'write Score' }, function(s) s.points = s.points + " #gain " end)")

static int32_t points(void)
{
    return keel_state(test.game, Score)->points;
}

Test(embedded, the_cases_pass_in_a_programs_own_interpreter)
{
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "keel", keel_lua_open, false);
    bool failed = luaL_dostring(L, "package.path = '" TESTS_FOLDER "/?.lua' require('check').quiet = true "
                                   "dofile('" TESTS_FOLDER "/main.lua')");
    cr_assert_not(failed, "%s", lua_tostring(L, -1));
    lua_close(L);
}

KEEL_SYSTEM(twice, (batch, Placing, batch))
{
    KEEL_ROWS(i, batch)
        batch.position.x[i] *= 2;
}

LUA_TEST(embedded, lua_systems_take_their_places_among_c_systems_on_any_thread_count)
{
    uint64_t hash = 0;
    for (uint32_t threads = 1; threads <= 3; threads++) {
        open_builder(threads, NULL);
        keel_add_module(test.builder, keel_sync_test_module);
        keel_add_system(test.builder, KEEL_UPDATE, twice);
        add_script(SCRIPT("builder:system('late', { 'query write Position', after = 'twice' }, function(q)"
                          "  for _, position in q:each() do position.x = position.x + 3 end end)"
                          "builder:system('early', { 'query write Position', before = 'twice' }, function(q)"
                          "  q:accumulate('Position.x', 1) end)"));
        start();
        keel_spawn_many(test.world, NULL, 5000, KEEL_DEFAULT(Position));
        keel_entity last = keel_spawn(test.world, KEEL_VALUE(Position, 1, 0));
        tick(2);
        Position position = {0};
        cr_assert(keel_get(test.world, last, Position, &position));
        cr_assert_eq(position.x, ((1 + 1) * 2 + 3 + 1) * 2 + 3);
        cr_assert(threads == 1 || keel_game_hash(test.game) == hash);
        hash = keel_game_hash(test.game);
    }
}

static atomic_int arrivals;
static atomic_int inside_lua;

/* True if two callers are in here at once. */
static bool meet(void)
{
    atomic_fetch_add(&arrivals, 1);
    for (time_t limit = time(NULL) + 60; atomic_load(&arrivals) < 2 && time(NULL) < limit;)
        sched_yield();
    return atomic_load(&arrivals) >= 2;
}

KEEL_SYSTEM(wait_for_lua, (call, call))
{
    if (!meet())
        keel_call_fail(call, KEEL_ERROR_CALLBACK, "no Lua system ran beside it");
}

static int meet_from_lua(lua_State *L)
{
    lua_pushboolean(L, meet());
    return 1;
}

static int is_alone(lua_State *L)
{
    bool alone = atomic_fetch_add(&inside_lua, 1) == 0;
    sched_yield();
    lua_pushboolean(L, atomic_fetch_sub(&inside_lua, 1) == 1 && alone);
    return 1;
}

static void add_functions(lua_State *L, void *context)
{
    (void)context;
    lua_register(L, "meet", meet_from_lua);
    lua_register(L, "is_alone", is_alone);
}

LUA_TEST(embedded, a_c_system_runs_beside_a_lua_system)
{
    open_builder(2, &(keel_lua_desc){.prepare = add_functions});
    keel_add_system(test.builder, KEEL_UPDATE, wait_for_lua);
    add_script(SCRIPT("builder:system('wait', {}, function() assert(meet()) end)"));
    start();
    tick(1);
}

LUA_TEST(embedded, so_does_a_system_of_another_interpreter)
{
    open_builder(2, &(keel_lua_desc){.prepare = add_functions});
    add_script(SCRIPT("builder:system('wait', {}, function() assert(meet()) end)"));
    keel_lua *second = keel_add_lua(test.builder, .name = "second", .prepare = add_functions);
    keel_lua_add_script(second, "rules", SCRIPT("builder:system('too', {}, function() assert(meet()) end)"));
    start();
    tick(1);
}

LUA_TEST(embedded, the_systems_of_one_interpreter_never_overlap)
{
    open_builder(4, &(keel_lua_desc){.prepare = add_functions});
    add_script(SCRIPT("for i = 1, 8 do builder:system('s' .. i, {}, function() assert(is_alone()) end) end"));
    start();
    tick(20);
}

LUA_TEST(embedded, an_error_is_reported_once_with_the_systems_name_and_a_traceback)
{
    for (uint32_t threads = 1; threads <= 2; threads++) {
        open_builder(threads, NULL);
        add_script(SCRIPT("local function deep(world) world:despawn(77) end\n"
                          "builder:system('clumsy', { 'world' }, function(world)\n"
                          "  assert(not pcall(deep, world))\n"
                          "  for _ in world:each('read Position') do error('dropped it') end\n"
                          "end)"));
        start();
        keel_entity entity = keel_spawn(test.world, KEEL_DEFAULT(Position));
        tick(1);
        assert_error(&test.errors, KEEL_ERROR_CALLBACK, "system clumsy: rules:4: dropped it",
                     "stack traceback");
        cr_assert(keel_despawn(test.world, entity));
    }
}

KEEL_EVENT(Hit, (int32_t, damage));

LUA_TEST(embedded, a_listener_hears_the_programs_events)
{
    open_builder(1, NULL);
    keel_add_event(test.builder, Hit);
    add_script(SCRIPT("builder:listener('hurt', 'Hit', function(hit, game)"
                      "  game:set('Score', { 12 // hit.damage }) end)"));
    start();
    keel_emit(test.game, Hit, 3);
    cr_assert_eq(points(), 4);
    keel_emit(test.game, Hit, 0);
    assert_error(&test.errors, KEEL_ERROR_CALLBACK, "listener hurt: rules:1:", "stack traceback");
}

LUA_TEST(embedded, a_reload_replaces_functions_unless_it_fails)
{
    open_builder(1, NULL);
    add_script(SCORING(1));
    start();
    tick(1);
    cr_assert_not(keel_lua_reload(test.lua, "rules", SCORING(10) " error('second thoughts')"));
    assert_error(&test.errors, KEEL_ERROR_CALLBACK, "rules:1: second thoughts", "stack traceback");
    tick(1);
    cr_assert(keel_lua_reload(test.lua, "rules", SCORING(100)));
    tick(1);
    cr_assert_eq(points(), 102);
    cr_assert_not(keel_lua_add_script(test.lua, "late", ""));
    assert_error(&test.errors, KEEL_ERROR_LIFECYCLE, "the game is built");
}

KEEL_SYSTEM(reload_too_soon)
{
    cr_assert_not(keel_lua_reload(test.lua, "rules", SCORING(2)));
}

LUA_TEST(embedded, a_reload_is_refused_in_a_tick)
{
    open_builder(1, NULL);
    add_script(SCORING(1));
    keel_add_system(test.builder, KEEL_UPDATE, reload_too_soon);
    start();
    tick(1);
    assert_error(&test.errors, KEEL_ERROR_LIFECYCLE, "between ticks");
}

LUA_TEST(embedded, a_script_that_fails_or_is_missing_fails_the_build)
{
    open_builder(1, NULL);
    cr_assert_not(keel_lua_add_script(test.lua, "no/such.lua", NULL));
    assert_error(&test.errors, KEEL_ERROR_CALLBACK, "cannot open no/such.lua");
    cr_assert_not(
        keel_lua_add_script(test.lua, "rules", SCRIPT("builder:system('s', { 'read Lives' }, print)")));
    assert_error(&test.errors, KEEL_ERROR_CALLBACK, "rules:1:", "no type named \"Lives\"");
    cr_assert_null(keel_add_lua(test.builder));
    assert_error(&test.errors, KEEL_ERROR_DUPLICATE, "lua");
    cr_assert_null(keel_builder_finish(test.builder));
    test.builder = NULL;
}

LUA_TEST(embedded, a_builder_that_is_never_finished_takes_its_interpreter_with_it)
{
    open_builder(1, NULL);
    add_script(SCRIPT("builder:state('Cache', { holds = 'object' }, 'gone')"));
    keel_builder_destroy(test.builder);
    test.builder = NULL;
    cr_assert_eq(test.heap.blocks, 0);
}

LUA_TEST(embedded, each_refused_allocation_is_an_error_and_leaks_nothing)
{
    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        open_builder(1, NULL);
        test_heap_fail_from(&test.heap, nth);
        keel_lua_add_script(test.lua, "rules", SCORING(1) "builder:listener('hear', 'Score', print)");
        refused = test_heap_recover(&test.heap);
        cr_assert(refused || nth > 1);
        if (refused)
            assert_out_of_memory(&test.errors);
    }
}
