/* Crossing between Lua and Keel, in both directions, so that no Lua error unwinds a frame of Keel's. */
#include "queries/query.h"
#include "values/held.h"
#include "values/row.h"

void kl_open_errand(errand *errand, lua_State *L, realm *realm)
{
    lua_pushnil(L);
    errand->L = L;
    errand->realm = realm;
    errand->anchors = lua_gettop(L);
    errand->parcels = NULL;
    errand->used = 0;
}

handle *kl_enter(errand *errand, lua_State *L, const object_class *class, int arguments)
{
    handle *self = kl_check_handle(L, class);
    lua_settop(L, arguments);
    kl_open_errand(errand, L, self->realm);
    return self;
}

void kl_anchor(errand *errand)
{
    lua_State *L = errand->L;
    if (lua_isnil(L, errand->anchors)) {
        lua_newtable(L);
        lua_replace(L, errand->anchors);
    }
    lua_rawseti(L, errand->anchors, (lua_Integer)lua_rawlen(L, errand->anchors) + 1);
}

void *kl_take(errand *errand, size_t size, size_t alignment)
{
    unsigned char *start = errand->room + errand->used;
    if (size + alignment <= ERRAND_ROOM - errand->used) {
        errand->used += size + alignment;
    } else {
        luaL_checkstack(errand->L, 2, NULL);
        start = lua_newuserdatauv(errand->L, size + alignment, 0);
        kl_anchor(errand);
    }
    return memset(start + (-(uintptr_t)start & (alignment - 1)), 0, size);
}

/* ---- From Lua into Keel ---- */

static void catch_error(const keel_error *error, void *context)
{
    errand *errand = context;
    size_t room = ERRAND_MESSAGES - errand->reported;
    size_t length = (size_t)snprintf(errand->messages + errand->reported, room, "%s%s",
                                     errand->reported ? "\n" : "", error->message);
    errand->reported += length < room ? length : room - 1;
}

/* A system's error belongs to whoever ran the tick, not to a method that happens to be running. */
static void report_to_host(const keel_error *error, void *context)
{
    errand *errand = ((realm *)context)->errand;
    while (errand && errand->outer)
        errand = errand->outer;
    if (errand)
        catch_error(error, errand);
    else
        keel_error_report(NULL, error->code, "%s", error->message);
}

keel_error_handler kl_realm_handler(realm *realm)
{
    return (keel_error_handler){report_to_host, realm};
}

void kl_begin_attempt(errand *errand)
{
    realm *realm = errand->realm;
    errand->reported = 0;
    errand->outer = realm->errand;
    realm->errand = errand;
    if (realm->scope.serial)
        errand->outer_catcher =
            keel_game_catch_errors(realm->game, realm->scope.call, (keel_error_handler){catch_error, errand});
}

/* Keel's advice names the calls of C. */
static const char *push_reports(const errand *errand)
{
    static const char *const terms[][2] = {
        {"name it with keel_register_component (keel_world_register for a world alone) or in the `types` of "
         "keel_load_desc",
         "declare it"},
        {"name it in the `types` of keel_load_desc or, for an event, with keel_add_event", "declare it"},
        {"declare a rename or a migration, or ", ""},
        {"declare a rename, or ", ""},
        {"declare a migration, or ", ""},
        {"KEEL_UNKNOWN_DROP", "drop_unknown = true"},
        {"a `query`, `batch` or `lookup`", "a `query` or `lookup`"},
        {"keel_add_input", "builder:input"},
        {"keel_add_mode", "builder:mode"},
        {"keel_add_resource", "builder:resource"},
        {"keel_add_stage", "builder:stage"},
        {"keel_add_state", "builder:state"},
        {"keel_alive", "world:alive"},
        {"keel_game_start", "game:start"},
    };
    lua_State *L = errand->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushstring(L, errand->messages);
    for (size_t index = 0; index < LENGTH(terms); index++) {
        luaL_gsub(L, lua_tostring(L, -1), terms[index][0], terms[index][1]);
        lua_remove(L, -2);
    }
    return lua_tostring(L, -1);
}

static void stop_catching(const errand *errand)
{
    realm *realm = errand->realm;
    realm->errand = errand->outer;
    if (realm->scope.serial)
        keel_game_catch_errors(realm->game, realm->scope.call, errand->outer_catcher);
}

static void raise_failure(const errand *errand, bool succeeded)
{
    if (errand->reported)
        luaL_error(errand->L, "%s", push_reports(errand));
    if (!succeeded)
        kl_fail(errand->L, "Keel refused this, and has reported why");
}

void kl_end_attempt(errand *errand, bool succeeded)
{
    stop_catching(errand);
    if (succeeded)
        kl_hand_over(errand);
    raise_failure(errand, succeeded);
}

static int tidy(lua_State *L)
{
    kl_tidy(L, lua_touserdata(L, 1));
    return 0;
}

void kl_end_run(errand *errand, bool succeeded)
{
    lua_State *L = errand->L;
    stop_catching(errand);
    lua_pushcfunction(L, tidy);
    lua_pushlightuserdata(L, errand->realm);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK)
        catch_error(&(keel_error){KEEL_ERROR_CALLBACK, lua_tostring(L, -1)}, errand);
    raise_failure(errand, succeeded);
}

/* ---- From Keel into Lua ---- */

int kl_add_traceback(lua_State *L)
{
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

void kl_call_pinned(lua_State *L, realm *realm, int arguments, int results)
{
    realm->pins++;
    int status = lua_pcall(L, arguments, results, 0);
    realm->pins--;
    if (status != LUA_OK)
        lua_error(L);
}

static bool report(const realm *realm, keel_call *call, const char *what, int status, const char *message)
{
    keel_error_code code = status == LUA_ERRMEM ? KEEL_ERROR_MEMORY : KEEL_ERROR_CALLBACK;
    return call ? keel_call_fail(call, code, "%s", message)
                : keel_error_report(keel_game_error_handler(realm->game), code, "%s: %s", what, message);
}

bool kl_call_back(realm *realm, keel_call *call, const char *what, lua_CFunction body, void *context)
{
    if (realm->finalizing)
        return false;
    /* Going on in the thread that called Keel lets Lua count how deep the C stack is. */
    lua_State *L = realm->errand ? realm->errand->L : realm->main_thread;
    if (!lua_checkstack(L, LUA_MINSTACK))
        return report(realm, call, what, LUA_ERRRUN, "stack overflow");

    const scope outer = realm->scope;
    const lua_Integer lent_rows = realm->lent_rows;
    const int top = lua_gettop(L);
    realm->scope = (scope){++realm->serials, call};
    lua_pushcfunction(L, kl_add_traceback);
    lua_pushcfunction(L, body);
    lua_pushlightuserdata(L, context);
    int status = lua_pcall(L, 1, 0, top + 1);
    kl_close_loops(realm, realm->scope.serial);
    kl_recall_rows(L, realm, lent_rows);
    realm->scope = outer;

    if (status != LUA_OK)
        report(realm, call, what, status, lua_tostring(L, -1));
    lua_settop(L, top);
    return status == LUA_OK;
}
