/* Running a script, and running it again to replace its functions.
 *
 * Each run has globals and modules of its own, in front of the interpreter's. So a run that fails half way
 * has changed nothing that the old functions see. */
#include "builder.h"
#include "classes/classes.h"

/* The upvalues of a run's `require`. */
#define FOLDER lua_upvalueindex(1)
#define GLOBALS lua_upvalueindex(2)
#define MODULES lua_upvalueindex(3)

/* Lua does not check compiled chunks, so only text is taken. Returns LUA_ERRFILE with its message pushed. */
static int push_chunk(lua_State *L, const char *file, const char *text, int globals)
{
    int status = LUA_OK;
    if (text) {
        status = luaL_loadbufferx(L, text, strlen(text), lua_pushfstring(L, "@%s", file), "t");
        lua_remove(L, -2);
    } else {
        status = luaL_loadfilex(L, file, "t");
    }
    if (status == LUA_OK) {
        lua_pushvalue(L, globals);
        lua_setupvalue(L, -2, 1);
    } else if (status != LUA_ERRFILE) {
        lua_error(L);
    }
    return status;
}

/* What the interpreter has loaded, then a file beside the script, then the interpreter's own search. */
static int require(lua_State *L)
{
    const char *name = kl_check_text(L, 1);
    lua_settop(L, 1);
    if (lua_getfield(L, MODULES, name) != LUA_TNIL)
        return 1;
    const char *file = lua_pushfstring(L, "%s%s.lua", lua_tostring(L, FOLDER), luaL_gsub(L, name, ".", "/"));
    if (same_text(name, "keel") || push_chunk(L, file, NULL, GLOBALS) != LUA_OK) {
        if (lua_getglobal(L, "require") != LUA_TFUNCTION)
            kl_fail(L, "cannot require \"%s\": there is no file %s", name, file);
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
        return 1;
    }
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, MODULES, name);
    return 1;
}

static void push_globals(lua_State *L, const char *file)
{
    lua_newtable(L);
    int globals = lua_gettop(L);
    const char *slash = strrchr(file, '/');
    lua_pushlstring(L, file, slash ? (size_t)(slash - file) + 1 : 0);
    lua_pushvalue(L, globals);
    lua_newtable(L);
    lua_pushcclosure(L, require, 3);
    lua_setfield(L, globals, "require");

    lua_newtable(L);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, globals);
}

/* Runs it with the builder that is on top of the stack, which stays there. */
static void run(lua_State *L, const char *file, const char *text)
{
    int index = lua_gettop(L);
    builder *given = lua_touserdata(L, index);
    given->of_script = true;
    lua_pushcfunction(L, kl_add_traceback);
    push_globals(L, file);
    if (push_chunk(L, file, text, index + 2) != LUA_OK)
        lua_error(L);
    lua_pushvalue(L, index);

    given->realm->pins++;
    int status = lua_pcall(L, 1, 0, index + 1);
    given->realm->pins--;
    given->spent = true;
    if (status != LUA_OK) {
        given->realm->half_built |= given->has_added;
        lua_error(L);
    }
    lua_settop(L, index);
}

void kl_run_script(lua_State *L, realm *realm, const char *file, const char *text)
{
    kl_push_table(L, realm, TABLE_SCRIPTS);
    if (lua_getfield(L, -1, file) != LUA_TNIL)
        kl_fail(L, "the script %s has been added already", file);
    kl_push_builder(L, realm);
    run(L, file, text);
    lua_getiuservalue(L, -1, BUILDER_DECLARED);
    lua_setfield(L, -4, file);
}

/* A system or listener that the script no longer declares gets false for its function, and so does nothing.
 * Anything else must stay. */
static void retire_left_out(lua_State *L, const realm *realm, int earlier, int declared, int functions)
{
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    int present = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, earlier); lua_settop(L, present + 1)) {
        const char *key = lua_tostring(L, -2);
        if (lua_getfield(L, declared, key) != LUA_TNIL)
            continue;
        if (lua_getfield(L, present, key) == LUA_TNIL)
            kl_fail(L, "a reload replaces functions, and cannot take away the %s", key);
        lua_pushboolean(L, false);
        lua_setfield(L, functions, key);
    }
}

void kl_reload_script(lua_State *L, realm *realm, const char *file, const char *text)
{
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    if (realm->errand || realm->pins || keel_game_turn(realm->game) != KEEL_TURN_HOST)
        kl_fail(L, "cannot reload %s now; do it between ticks", file);
    kl_push_table(L, realm, TABLE_SCRIPTS);
    if (lua_getfield(L, -1, file) == LUA_TNIL)
        kl_fail(L, "cannot reload %s: no script was added under that path", file);
    int earlier = lua_gettop(L);
    lua_newtable(L);
    int functions = lua_gettop(L);

    kl_push_builder(L, realm)->reloading = true;
    lua_pushvalue(L, earlier);
    lua_setiuservalue(L, -2, BUILDER_EARLIER);
    lua_pushvalue(L, functions);
    lua_setiuservalue(L, -2, BUILDER_FUNCTIONS);
    run(L, file, text);
    lua_getiuservalue(L, -1, BUILDER_DECLARED);
    retire_left_out(L, realm, earlier, lua_gettop(L), functions);

    /* Every key is there already, so this allocates nothing and cannot stop half way. */
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    for (lua_pushnil(L); lua_next(L, functions);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

int kl_game_reload(lua_State *L)
{
    realm *realm = kl_check_handle(L, &kl_game_class)->realm;
    const char *file = kl_check_text(L, 2);
    kl_reload_script(L, realm, file, lua_isnoneornil(L, 3) ? NULL : kl_check_text(L, 3));
    return 0;
}
