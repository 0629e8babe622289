/* What makes keel.so a module for the stock interpreter. */
#include <keel/addons/lua.h>

KEEL_API int luaopen_keel(struct lua_State *L);

int luaopen_keel(struct lua_State *L)
{
    return keel_lua_open(L);
}
