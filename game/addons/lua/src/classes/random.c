/* keel.Random: a game's stream, or a generator that is the script's own. */
#include "classes.h"

#include <keel/modules/random.h>

#include <float.h>
#include <math.h>

/* A handle with no realm. */
typedef struct generator {
    handle handle;
    keel_random state;
} generator;

static int push_generator(lua_State *L, keel_random state)
{
    generator *fresh = kl_new_object(L, &kl_random_class, sizeof *fresh, 0);
    fresh->state = state;
    fresh->handle.target = &fresh->state;
    return 1;
}

int kl_new_random(lua_State *L)
{
    return push_generator(L, keel_random_from_seed((uint64_t)kl_check_integer(L, 1)));
}

static keel_random *check_random(lua_State *L)
{
    const handle *self = kl_check_object(L, 1, &kl_random_class);
    return self->realm ? kl_check_handle(L, &kl_random_class)->target : self->target;
}

static float check_float(lua_State *L, int index)
{
    lua_Number number = kl_check_number(L, index);
    luaL_argcheck(L, fabs(number) <= FLT_MAX, index, "out of the range of a float");
    return (float)number;
}

static int between(lua_State *L)
{
    keel_random *random = check_random(L);
    lua_Integer low = kl_check_integer(L, 2);
    lua_Integer high = kl_check_integer(L, 3);
    luaL_argcheck(L, low <= high, 3, "the high end is below the low one");
    lua_pushinteger(L, keel_random_between(random, low, high));
    return 1;
}

static int draw_double(lua_State *L)
{
    lua_pushnumber(L, keel_random_double(check_random(L)));
    return 1;
}

static int range(lua_State *L)
{
    keel_random *random = check_random(L);
    float low = check_float(L, 2);
    lua_pushnumber(L, keel_random_range(random, low, check_float(L, 3)));
    return 1;
}

static int chance(lua_State *L)
{
    keel_random *random = check_random(L);
    lua_pushboolean(L, keel_random_chance(random, check_float(L, 2)));
    return 1;
}

static int normal(lua_State *L)
{
    keel_random *random = check_random(L);
    float mean = check_float(L, 2);
    lua_pushnumber(L, keel_random_normal(random, mean, check_float(L, 3)));
    return 1;
}

/* A table with holes can claim any length. */
static size_t check_array(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_argcheck(L, lua_rawlen(L, 2) <= INT32_MAX / sizeof(uint32_t), 2, "it is too long");
    return lua_rawlen(L, 2);
}

static int shuffle(lua_State *L)
{
    keel_random *random = check_random(L);
    size_t count = check_array(L);
    uint32_t *order = lua_newuserdatauv(L, count * sizeof *order, 0);
    lua_createtable(L, (int)count, 0);
    for (uint32_t index = 0; index < count; index++) {
        order[index] = index + 1;
        lua_rawgeti(L, 2, order[index]);
        lua_rawseti(L, -2, order[index]);
    }
    keel_random_shuffle(random, order, count, sizeof *order);
    for (size_t index = 0; index < count; index++) {
        lua_rawgeti(L, -1, order[index]);
        lua_rawseti(L, 2, (lua_Integer)index + 1);
    }
    return 0;
}

static int weighted(lua_State *L)
{
    keel_random *random = check_random(L);
    size_t count = check_array(L);
    float *weights = lua_newuserdatauv(L, count * sizeof *weights, 0);
    for (size_t index = 0; index < count; index++, lua_pop(L, 1)) {
        bool numeric = lua_rawgeti(L, 2, (lua_Integer)index + 1) == LUA_TNUMBER;
        luaL_argcheck(L, numeric && fabs(lua_tonumber(L, -1)) <= FLT_MAX, 2, "each weight must be a float");
        weights[index] = (float)lua_tonumber(L, -1);
    }
    size_t chosen = keel_random_weighted(random, weights, count);
    if (chosen < count)
        lua_pushinteger(L, (lua_Integer)chosen + 1);
    else
        lua_pushnil(L);
    return 1;
}

static const luaL_Reg random_methods[] = {
    {"between", between}, {"double", draw_double}, {"range", range},       {"chance", chance},
    {"normal", normal},   {"shuffle", shuffle},    {"weighted", weighted}, {0},
};

const object_class kl_random_class = {"keel.Random", random_methods};

static int of(lua_State *L)
{
    const keel_entity_random *source = kl_check_handle(L, &kl_entity_random_class)->target;
    return push_generator(L, keel_random_for(source, kl_check_entity(L, 2)));
}

static const luaL_Reg entity_random_methods[] = {
    {"of", of},
    {0},
};

const object_class kl_entity_random_class = {"keel.EntityRandom", entity_random_methods};
