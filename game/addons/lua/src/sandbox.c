#include "sandbox.h"

#include <keel/addons/lua.h>

#include <lualib.h>

/* Lua does not check compiled chunks. The upvalue is its own `load`. */
static int load_text(lua_State *L)
{
    int count = lua_gettop(L) > 3 ? 4 : 3;
    lua_settop(L, count);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

/* A script's own `require` has looked for a file first. */
static int require_loaded(lua_State *L)
{
    const char *name = kl_check_text(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name) == LUA_TNIL)
        kl_fail(L,
                "cannot require \"%s\": it is no file beside the script, and the program has not opened it",
                name);
    return 1;
}

static int refuse_random(lua_State *L)
{
    kl_fail(L, "math.random is outside snapshots; declare a \"random NAME\" parameter, or use keel.random");
}

/* The rest of that library can break any rule of the language. */
static int open_traceback(lua_State *L)
{
    lua_newtable(L);
    luaopen_debug(L);
    lua_getfield(L, -1, "traceback");
    lua_setfield(L, -3, "traceback");
    lua_pop(L, 1);
    return 1;
}

void kl_open_libraries(lua_State *L)
{
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_DBLIBNAME, open_traceback},
    };
    int top = lua_gettop(L);
    for (size_t index = 0; index < LENGTH(libraries); index++)
        luaL_requiref(L, libraries[index].name, libraries[index].func, true);
    luaL_requiref(L, "keel", keel_lua_open, false);

    lua_getglobal(L, LUA_MATHLIBNAME);
    luaL_setfuncs(L, (const luaL_Reg[]){{"random", refuse_random}, {"randomseed", refuse_random}, {0}}, 0);
    lua_getglobal(L, "load");
    lua_pushcclosure(L, load_text, 1);
    lua_setglobal(L, "load");
    lua_register(L, "require", require_loaded);
    lua_pushnil(L);
    lua_setglobal(L, "loadfile");
    lua_pushnil(L);
    lua_setglobal(L, "dofile");
    lua_settop(L, top);
}
