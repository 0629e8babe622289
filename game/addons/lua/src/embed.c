/* An interpreter that belongs to a C program's game. */
#include "building/builder.h"
#include "queries/query.h"
#include "sandbox.h"
#include "values/held.h"

#include <keel/addons/lua.h>

#include <stdlib.h>

#define DEFAULT_MEMORY_LIMIT ((size_t)1 << 30)

/* It lives in the game's own memory, which goes last. */
struct keel_lua {
    lua_State *state;
    realm *realm;
    size_t memory;
    size_t memory_limit;
};

static void *reallocate(void *context, void *block, size_t old_size, size_t size)
{
    keel_lua *lua = context;
    old_size = block ? old_size : 0;
    void *moved = NULL;
    if (!size) {
        free(block);
    } else {
        if (size > old_size && size - old_size > lua->memory_limit - lua->memory)
            return NULL;
        moved = realloc(block, size);
        if (!moved)
            return NULL;
    }
    lua->memory += size - old_size;
    return moved;
}

/* ---- Its end ----
 *
 * A service is not disposed of if the builder is never finished, but a resource always is. So one holds the
 * interpreter, and closes it once the world has gone. */

typedef struct keel_lua_owner {
    keel_lua *lua;
} keel_lua_owner;

static int dismiss(lua_State *L)
{
    kl_dismiss_keepers(L, lua_touserdata(L, 1));
    return 0;
}

static void close_interpreter(void *owner, void *context)
{
    (void)context;
    keel_lua *lua = ((keel_lua_owner *)owner)->lua;
    if (!lua || !lua->state)
        return;
    lua_State *L = lua->state;
    lua->memory_limit = SIZE_MAX;
    if (lua->realm) {
        lua->realm->builder = NULL;
        lua_pushcfunction(L, dismiss);
        lua_pushlightuserdata(L, lua->realm);
        if (lua_pcall(L, 1, 0, 0) != LUA_OK)
            keel_error_report(&lua->realm->last_words, KEEL_ERROR_CALLBACK, "%s", lua_tostring(L, -1));
        kl_release_keepers(lua->realm);
    }
    lua_close(L);
}

static bool refuse_copy(void *to, const void *from, void *context)
{
    (void)to;
    (void)from;
    (void)context;
    return false;
}

static bool add_owner(keel_builder *builder, keel_lua *lua, const char *name)
{
    static const keel_hooks hooks = {.copy = refuse_copy, .destroy = close_interpreter};
    keel_field field = {.name = "interpreter", .type = KEEL_TYPE(keel_pointer), .flags = KEEL_FIELD_HIDDEN};
    keel_type type = {.name = keel_builder_text(builder, "keel.interpreter.%s", name), .hooks = &hooks};
    keel_type_lay_out(&type, &field, 1);
    return type.name && keel_builder_add_resource(builder, &type, &(keel_lua_owner){lua});
}

/* ---- Calls from the host ---- */

typedef struct request {
    keel_lua *lua;
    const keel_lua_desc *desc;
    const char *path;
    const char *text;
} request;

/* Leaves the message on the stack if it fails. */
static keel_error_code protect(lua_CFunction body, request *request)
{
    lua_State *L = request->lua->state;
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, request);
    int status = lua_pcall(L, 1, 0, 0);
    return status == LUA_OK ? 0 : status == LUA_ERRMEM ? KEEL_ERROR_MEMORY : KEEL_ERROR_CALLBACK;
}

static const char *message_of(lua_State *L)
{
    return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is not a string";
}

static bool build(keel_builder *builder, lua_CFunction body, request *request)
{
    keel_error_code code = protect(body, request);
    if (!code)
        return true;
    keel_builder_fail(builder, code, "%s", message_of(request->lua->state));
    lua_pop(request->lua->state, 1);
    return false;
}

static int prepare(lua_State *L)
{
    const request *request = lua_touserdata(L, 1);
    kl_open_libraries(L);
    realm *realm = kl_new_realm(L);
    realm->embedded = true;
    lua_rawsetp(L, LUA_REGISTRYINDEX, realm);
    request->lua->realm = realm;
    if (request->desc->prepare)
        request->desc->prepare(L, request->desc->context);
    return 0;
}

keel_lua *keel_builder_add_lua(keel_builder *builder, const keel_lua_desc *desc)
{
    desc = desc ? desc : &(const keel_lua_desc){0};
    keel_lua *lua = keel_builder_allocate(builder, sizeof *lua);
    const char *name = lua ? keel_builder_text(builder, "%s", desc->name ? desc->name : "lua") : NULL;
    if (!name || !add_owner(builder, lua, name))
        return NULL;
    lua->memory_limit = desc->memory_limit ? desc->memory_limit : DEFAULT_MEMORY_LIMIT;
    lua->state = lua_newstate(reallocate, lua);
    if (!lua->state) {
        keel_builder_fail(builder, KEEL_ERROR_MEMORY, "out of memory creating the interpreter %s", name);
        return NULL;
    }
    return build(builder, prepare, &(request){.lua = lua, .desc = desc}) &&
                   kl_attach_realm(lua->realm, builder, name)
               ? lua
               : NULL;
}

static int run_script(lua_State *L)
{
    const request *request = lua_touserdata(L, 1);
    kl_run_script(L, request->lua->realm, request->path, request->text);
    return 0;
}

static bool refuse(const keel_lua *lua, keel_error_code code, const char *doing, const char *reason)
{
    if (lua && lua->realm->builder)
        return keel_builder_fail(lua->realm->builder, code, "cannot %s: %s", doing, reason);
    return keel_error_report(lua ? keel_game_error_handler(lua->realm->game) : NULL, code, "cannot %s: %s",
                             doing, reason);
}

bool keel_lua_add_script(keel_lua *lua, const char *path, const char *text)
{
    if (!lua || !path)
        return refuse(lua, KEEL_ERROR_ARGUMENT, "add a script", "the interpreter or the path is NULL");
    if (!lua->realm->builder || lua->realm->pins)
        return refuse(lua, KEEL_ERROR_LIFECYCLE, "add a script", "the game is built, or a script is running");
    return build(lua->realm->builder, run_script, &(request){.lua = lua, .path = path, .text = text});
}

static int reload_script(lua_State *L)
{
    const request *request = lua_touserdata(L, 1);
    kl_reload_script(L, request->lua->realm, request->path, request->text);
    return 0;
}

bool keel_lua_reload(keel_lua *lua, const char *path, const char *text)
{
    if (!lua || !path)
        return refuse(lua, KEEL_ERROR_ARGUMENT, "reload a script", "the interpreter or the path is NULL");
    realm *realm = lua->realm;
    /* In a tick, another thread may be inside the interpreter. */
    if (!realm->game || keel_game_turn(realm->game) != KEEL_TURN_HOST || realm->pins)
        return refuse(lua, KEEL_ERROR_LIFECYCLE, "reload a script", "that is for the host, between ticks");

    keel_error_code code = protect(reload_script, &(request){.lua = lua, .path = path, .text = text});
    kl_close_loops(realm, 0);
    if (!code)
        return true;
    keel_error_report(keel_game_error_handler(realm->game), code, "%s", message_of(lua->state));
    lua_pop(lua->state, 1);
    return false;
}
