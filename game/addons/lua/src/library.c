/* The table that `require "keel"` gives. */
#include "classes/classes.h"
#include "values/plain.h"
#include "values/row.h"

#include <keel/addons/lua.h>
#include <keel/game/math.h>

#if LUA_VERSION_RELEASE_NUM < 50404
#error "The Lua add-on needs Lua 5.4.4 or later, which tells when a finalizer is running."
#endif

static int copy(lua_State *L)
{
    if (!kl_push_row_copy(L, 1))
        return luaL_typeerror(L, 1, "row");
    return 1;
}

/* Its upvalues are the table, its keys, and how many of them have been given. */
static int next_in_order(lua_State *L)
{
    for (lua_Integer given = lua_tointeger(L, lua_upvalueindex(3));;) {
        if (lua_rawgeti(L, lua_upvalueindex(2), ++given) == LUA_TNIL)
            return 1;
        lua_pushinteger(L, given);
        lua_replace(L, lua_upvalueindex(3));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(L, 2);
    }
}

static int pairs_in_order(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    kl_push_sorted_keys(L, 1, &(path){.name = "the table"});
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_in_order, 3);
    return 1;
}

/* A double beyond a float's range has no defined conversion. */
static float check_float(lua_State *L, int index)
{
    lua_Number number = kl_check_number(L, index);
    return fabs(number) > FLT_MAX ? (number < 0 ? -INFINITY : INFINITY) : (float)number;
}

static int sine(lua_State *L)
{
    lua_pushnumber(L, keel_sinf(check_float(L, 1)));
    return 1;
}

static int cosine(lua_State *L)
{
    lua_pushnumber(L, keel_cosf(check_float(L, 1)));
    return 1;
}

static int arctangent(lua_State *L)
{
    float y = check_float(L, 1);
    lua_pushnumber(L, keel_atan2f(y, lua_isnoneornil(L, 2) ? 1 : check_float(L, 2)));
    return 1;
}

int keel_lua_open(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"world", kl_new_world}, {"builder", kl_new_builder}, {"random", kl_new_random},
        {"copy", copy},          {"pairs", pairs_in_order},   {"sin", sine},
        {"cos", cosine},         {"atan", arctangent},        {0},
    };
    luaL_newlib(L, functions);
    lua_pushinteger(L, (lua_Integer)KEEL_NULL_ENTITY);
    lua_setfield(L, -2, "null");
    lua_pushinteger(L, keel_version());
    lua_setfield(L, -2, "version");
    return 1;
}
