/* The libraries of an embedded interpreter: Lua's own, without what can end or corrupt the process. */
#ifndef KL_SANDBOX_H
#define KL_SANDBOX_H

#include "bridge/object.h"

void kl_open_libraries(lua_State *L);

#endif
