/* Lua 5.4 scripts in a C game. They declare components, states and systems beside the program's own, and see
 * the program's types by name. docs/lua.md has the language side.
 *
 *   keel_lua *lua = keel_add_lua(builder);
 *   keel_lua_add_script(lua, "rules.lua", NULL);
 *   ...
 *   keel_lua_reload(lua, "rules.lua", NULL);
 *
 * The systems of one interpreter never overlap; other systems run beside them as their access allows. An
 * error in one is reported as KEEL_ERROR_CALLBACK, under its name and with a traceback, and the tick goes on.
 * Link with pkg-config's keel-lua. */
#ifndef KEEL_ADDONS_LUA_H
#define KEEL_ADDONS_LUA_H

#include <keel/game.h>

struct lua_State;

/* An interpreter. It belongs to the builder, and then to the game. */
typedef struct keel_lua keel_lua;

typedef struct keel_lua_desc {
    const char *name; /* for messages, and to tell several in one game apart. NULL: "lua" */
    /* Bytes of Lua's heap, which is the C library's. A system that needs more gets Lua's memory error, and if
     * it does not catch that, the tick fails as when Keel runs out. 0: 1 GiB */
    size_t memory_limit;
    /* Called once, before any script, to add functions or open more libraries. It may raise a Lua error.
     * Scripts otherwise have no io, os, package or debug library, and cannot load compiled chunks. */
    void (*prepare)(struct lua_State *state, void *context);
    void *context;
} keel_lua_desc;

/* Adds the module "keel.lua", which adds the core and prefab modules, and an interpreter. NULL on failure. */
#define keel_add_lua(...)                                                                     \
    KEEL_M_QUIET(keel_builder_add_lua(KEEL_M_HANDLE(keel_builder, KEEL_M_FIRST(__VA_ARGS__)), \
                                      KEEL_M_OPTIONS(keel_lua_desc, __VA_ARGS__)))
KEEL_API keel_lua *keel_builder_add_lua(keel_builder *builder, const keel_lua_desc *desc);

/* Runs a script now, with the builder as its argument. It can name the types that have been added so far, and
 * those in the parameters of the systems so far. With `text`, the path is only its name, and the place that
 * it requires files from. Neither string is kept. An error, or a path that has been added already, makes
 * `finish` fail. */
KEEL_API bool keel_lua_add_script(keel_lua *lua, const char *path, const char *text);

/* Runs the script that was added under `path` again, and replaces all of its functions. A system that it
 * leaves out does nothing until a reload brings it back. Everything else that it declares must be as it was.
 * If it is not, or the script fails, that is reported and the old functions stay. For the host, between
 * ticks. */
KEEL_API bool keel_lua_reload(keel_lua *lua, const char *path, const char *text);

/* For a program with an interpreter of its own, whose scripts make their worlds and games themselves:
 * luaL_requiref(state, "keel", keel_lua_open, 0). Like any Lua function, it may raise a Lua error. */
KEEL_API int keel_lua_open(struct lua_State *state);

#endif
