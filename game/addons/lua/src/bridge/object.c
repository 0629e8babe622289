#include "object.h"

#include <stdarg.h>

enum {
    MESSAGE_CAPACITY = 1024
};

void kl_fail(lua_State *L, const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_error(L, "%s", message);
    __builtin_unreachable();
}

static void push_metatable(lua_State *L, const object_class *class)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, class) == LUA_TTABLE)
        return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__index");
    for (const luaL_Reg *method = class->methods; method->name; method++) {
        lua_pushcfunction(L, method->func);
        lua_setfield(L, method->name[0] == '_' ? -3 : -2, method->name);
    }
    lua_pop(L, 1);
    lua_pushstring(L, class->name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

void *kl_new_object(lua_State *L, const object_class *class, size_t size, int user_values)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const object_class **object = memset(lua_newuserdatauv(L, size, user_values), 0, size);
    *object = class;
    push_metatable(L, class);
    lua_setmetatable(L, -2);
    return object;
}

void *kl_test_object(lua_State *L, int index, const object_class *class)
{
    const object_class **object = lua_touserdata(L, index);
    return object && lua_rawlen(L, index) >= sizeof(void *) && *object == class ? object : NULL;
}

static _Noreturn void refuse_argument(lua_State *L, int index, const char *expected)
{
    luaL_typeerror(L, index, expected);
    __builtin_unreachable();
}

void *kl_check_object(lua_State *L, int index, const object_class *class)
{
    void *object = kl_test_object(L, index, class);
    if (!object)
        refuse_argument(L, index, class->name);
    return object;
}

const char *kl_check_text(lua_State *L, int index)
{
    luaL_checktype(L, index, LUA_TSTRING);
    const char *text = lua_tostring(L, index);
    luaL_argcheck(L, strlen(text) == lua_rawlen(L, index), index, "it holds a zero byte");
    return text;
}

lua_Number kl_check_number(lua_State *L, int index)
{
    luaL_checktype(L, index, LUA_TNUMBER);
    return lua_tonumber(L, index);
}

lua_Integer kl_check_integer(lua_State *L, int index)
{
    luaL_checktype(L, index, LUA_TNUMBER);
    return luaL_checkinteger(L, index);
}

bool kl_check_boolean(lua_State *L, int index)
{
    luaL_checktype(L, index, LUA_TBOOLEAN);
    return lua_toboolean(L, index);
}

keel_entity kl_check_entity(lua_State *L, int index)
{
    if (!lua_isinteger(L, index))
        refuse_argument(L, index, "entity");
    return (keel_entity)lua_tointeger(L, index);
}

keel_entity kl_optional_entity(lua_State *L, int index)
{
    return lua_isnoneornil(L, index) ? KEEL_NULL_ENTITY : kl_check_entity(L, index);
}

int kl_push_entity(lua_State *L, keel_entity entity)
{
    if (entity)
        lua_pushinteger(L, (lua_Integer)entity);
    else
        lua_pushnil(L);
    return 1;
}

static bool is_listed(const char *list, const char *name)
{
    for (size_t length = 0; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ",");
        if (strlen(name) == length && memcmp(list, name, length) == 0)
            return true;
    }
    return false;
}

void kl_check_options(lua_State *L, int index, const char *known, bool listed)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_isnil(L, index)) {
        lua_newtable(L);
        lua_replace(L, index);
    }
    luaL_checktype(L, index, LUA_TTABLE);
    lua_Unsigned items = listed ? lua_rawlen(L, index) : 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_isinteger(L, -2) && (lua_Unsigned)lua_tointeger(L, -2) - 1 < items)
            continue;
        if (lua_type(L, -2) != LUA_TSTRING || !is_listed(known, lua_tostring(L, -2)))
            kl_fail(L, "there is no option \"%s\"; the options are %s", luaL_tolstring(L, -2, NULL), known);
    }
}

bool kl_push_option(lua_State *L, int index, const char *name, int type)
{
    lua_pushstring(L, name);
    int found = lua_rawget(L, index);
    if (found != LUA_TNIL && found != type)
        kl_fail(L, "the option %s must be a %s, not a %s", name, lua_typename(L, type),
                lua_typename(L, found));
    return found == type;
}

const char *kl_text_option(lua_State *L, int index, const char *name)
{
    return kl_push_option(L, index, name, LUA_TSTRING) ? lua_tostring(L, -1) : NULL;
}

bool kl_flag_option(lua_State *L, int index, const char *name)
{
    return kl_push_option(L, index, name, LUA_TBOOLEAN) && lua_toboolean(L, -1);
}

lua_Integer kl_integer_option(lua_State *L, int index, const char *name, lua_Integer low, lua_Integer high)
{
    if (!kl_push_option(L, index, name, LUA_TNUMBER))
        return 0;
    int whole = 0;
    lua_Integer value = lua_tointegerx(L, -1, &whole);
    if (!whole || value < low || value > high)
        kl_fail(L, "the option %s must be an integer from %lld to %lld", name, (long long)low,
                (long long)high);
    return value;
}

const char *kl_push_word(lua_State *L, const char **text)
{
    const char *word = *text + strspn(*text, " \t\r\n");
    size_t length = strcspn(word, ", \t\r\n");
    *text = word + length;
    return length ? lua_pushlstring(L, word, length) : NULL;
}
