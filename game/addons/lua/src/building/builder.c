#include "builder.h"

#include "classes/classes.h"
#include "system.h"
#include "values/plain.h"

#include <keel/modules/core.h>
#include <keel/modules/mode.h>
#include <keel/modules/sync_test.h>

enum {
    MAX_THREADS = 256,
    MAX_TICK_RATE = 1000000,
    /* The builder, a name, and two more. */
    ARGUMENTS = 4,
};

static const object_class builder_class;

/* ---- Making one ---- */

builder *kl_push_builder(lua_State *L, realm *realm)
{
    builder *fresh = kl_new_object(L, &builder_class, sizeof *fresh, BUILDER_FUNCTIONS);
    fresh->realm = realm;
    kl_push_realm(L, realm);
    lua_setiuservalue(L, -2, BUILDER_REALM);
    lua_newtable(L);
    lua_setiuservalue(L, -2, BUILDER_DECLARED);
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    lua_setiuservalue(L, -2, BUILDER_FUNCTIONS);
    return fresh;
}

int kl_new_builder(lua_State *L)
{
    lua_settop(L, 1);
    kl_check_options(L, 1, "threads, seed, ticks_per_second, strict, sync_test", false);
    keel_game_desc desc = {.threads = (uint32_t)kl_integer_option(L, 1, "threads", 1, MAX_THREADS)};
    const keel_random_config random = {
        (uint64_t)kl_integer_option(L, 1, "seed", LUA_MININTEGER, LUA_MAXINTEGER)};
    const keel_time_config time = {
        .ticks_per_second = (uint32_t)kl_integer_option(L, 1, "ticks_per_second", 1, MAX_TICK_RATE)};
    const keel_commands_config commands = {kl_flag_option(L, 1, "strict")};
    bool sync_test = kl_flag_option(L, 1, "sync_test");

    realm *realm = kl_new_realm(L);
    desc.on_error = kl_realm_handler(realm);
    errand errand;
    kl_open_errand(&errand, L, realm);
    keel_builder *builder = NULL;
    ATTEMPT(&errand, (builder = keel_builder_create(&desc)) && kl_attach_realm(realm, builder, "lua") &&
                         keel_builder_add_resource(builder, KEEL_TYPE(keel_random_config), &random) &&
                         keel_builder_add_resource(builder, KEEL_TYPE(keel_time_config), &time) &&
                         keel_builder_add_resource(builder, KEEL_TYPE(keel_commands_config), &commands) &&
                         (!sync_test || keel_add_module(builder, keel_sync_test_module)));
    kl_push_builder(L, realm);
    return 1;
}

static builder *enter(errand *errand, lua_State *L)
{
    builder *self = kl_check_object(L, 1, &builder_class);
    kl_check_realm(L, self->realm);
    if (self->spent || (!self->reloading && !self->realm->builder))
        kl_fail(L, "this builder is spent: %s",
                self->of_script ? "its script has finished" : "it has made its game");
    lua_settop(L, ARGUMENTS);
    kl_open_errand(errand, L, self->realm);
    return self;
}

static builder *enter_as_host(errand *errand, lua_State *L)
{
    builder *self = enter(errand, L);
    if (self->of_script || self->realm->pins)
        kl_fail(L, "only the code that made the builder can do that, not a script or a constructor");
    return self;
}

static int script(lua_State *L)
{
    errand errand;
    enter_as_host(&errand, L);
    const char *file = kl_check_text(L, 2);
    kl_run_script(L, errand.realm, file, lua_isnil(L, 3) ? NULL : kl_check_text(L, 3));
    return 0;
}

static int finish(lua_State *L)
{
    errand errand;
    realm *realm = enter_as_host(&errand, L)->realm;
    if (realm->half_built)
        kl_fail(L, "cannot finish: a script failed half way, and its declarations cannot be taken back");
    keel_builder *consumed = realm->builder;
    realm->builder = NULL;
    const keel_game *game = NULL;
    ATTEMPT(&errand, (game = keel_builder_finish(consumed), true));
    if (!game)
        kl_fail(L, "cannot finish: an earlier call on this builder failed, and its error was caught");
    kl_new_handle(L, &kl_game_class, realm, 0, realm->game);
    return 1;
}

/* ---- Declaring ---- */

/* Makes one declaration in the game that is being built. `key` is as in "system move". */
typedef void declarer(errand *errand, const char *key);

static void compare_with_first_run(lua_State *L, const char *key, int outline)
{
    lua_getiuservalue(L, 1, BUILDER_EARLIER);
    if (lua_getfield(L, -1, key) == LUA_TNIL)
        kl_fail(L, "a reload replaces functions, and cannot add the %s", key);
    if (!lua_rawequal(L, -1, outline))
        kl_fail(L, "a reload replaces functions, and cannot change the declaration of the %s", key);
}

/* Whether a reload must give the same value, argument 4. A state's or an input's is only its first, and an
 * object cannot be compared. */
static bool has_fixed_value(lua_State *L, const char *what)
{
    if (!same_text(what, "resource") || !lua_istable(L, 3))
        return false;
    const char *holds = kl_text_option(L, 3, "holds");
    return !holds || !same_text(holds, "object");
}

/* Leaves the table for its functions on top, and returns its key. */
static const char *declare(lua_State *L, const char *what, declarer *make)
{
    errand errand;
    builder *self = enter(&errand, L);
    const char *key = lua_pushfstring(L, "%s %s", what, kl_check_text(L, 2));
    if (lua_isnil(L, 3)) {
        lua_newtable(L);
        lua_replace(L, 3);
    }
    kl_push_outline(L, 3, has_fixed_value(L, what) ? 2 : 1, key);
    int outline = lua_gettop(L);
    lua_getiuservalue(L, 1, BUILDER_DECLARED);
    if (lua_getfield(L, outline + 1, key) != LUA_TNIL)
        kl_fail(L, "the %s is declared twice", key);

    if (self->reloading)
        compare_with_first_run(L, key, outline);
    else
        make(&errand, key);
    self->has_added = !self->reloading;
    lua_settop(L, outline + 1);
    lua_pushvalue(L, outline);
    lua_setfield(L, -2, key);
    lua_getiuservalue(L, 1, BUILDER_FUNCTIONS);
    return key;
}

/* The functions come first, since a state's constructor runs as it is added. */
static const keel_type *make_type(errand *errand, type_role role)
{
    const keel_type *type = kl_declare_type(errand, role);
    lua_getiuservalue(errand->L, 1, BUILDER_FUNCTIONS);
    kl_note_type_functions(errand->L);
    return type;
}

static void make_datum(errand *errand, bool (*add)(keel_builder *, const keel_type *, const void *))
{
    const keel_type *type = make_type(errand, TYPE_STRUCT);
    const void *value = kl_read_value(errand, 4, type, READ_CONSTRUCTING);
    ATTEMPT(errand, add(errand->realm->builder, type, value));
}

static void make_modes(errand *errand)
{
    const keel_type *type = make_type(errand, TYPE_MODES);
    const keel_mode_desc desc = {kl_mode_option(errand->L, "within")};
    ATTEMPT(errand, keel_builder_add_mode(errand->realm->builder, type, type->enumerators[0].value, &desc));
}

#define DEFINE_TYPE_METHOD(name, making)                        \
    static void declare_##name(errand *errand, const char *key) \
    {                                                           \
        (void)key;                                              \
        making;                                                 \
    }                                                           \
    static int add_##name(lua_State *L)                         \
    {                                                           \
        declare(L, #name, declare_##name);                      \
        kl_note_type_functions(L);                              \
        return 0;                                               \
    }

DEFINE_TYPE_METHOD(component, make_type(errand, TYPE_COMPONENT))
DEFINE_TYPE_METHOD(struct, make_type(errand, TYPE_STRUCT))
DEFINE_TYPE_METHOD(event, make_type(errand, TYPE_STRUCT))
DEFINE_TYPE_METHOD(enum, make_type(errand, TYPE_ENUM))
DEFINE_TYPE_METHOD(resource, make_datum(errand, keel_builder_add_resource))
DEFINE_TYPE_METHOD(state, make_datum(errand, keel_builder_add_state))
DEFINE_TYPE_METHOD(input, make_datum(errand, keel_builder_add_input))
DEFINE_TYPE_METHOD(mode, make_modes(errand))

static void make_stage(errand *errand, const char *key)
{
    (void)key;
    lua_State *L = errand->L;
    kl_check_options(L, 3, "after, before, on_demand", false);
    const keel_stage_desc desc = {kl_text_option(L, 3, "after"), kl_text_option(L, 3, "before"),
                                  kl_flag_option(L, 3, "on_demand")};
    ATTEMPT(errand, keel_builder_add_stage(errand->realm->builder, lua_tostring(L, 2), &desc));
}

static int add_stage(lua_State *L)
{
    declare(L, "stage", make_stage);
    return 0;
}

static void make_set(errand *errand, const char *key)
{
    (void)key;
    lua_State *L = errand->L;
    kl_check_options(L, 3, "after, before", false);
    const keel_set_desc desc = {.after = kl_text_option(L, 3, "after"),
                                .before = kl_text_option(L, 3, "before")};
    ATTEMPT(errand, keel_builder_add_set(errand->realm->builder, lua_tostring(L, 2), &desc));
}

static int add_set(lua_State *L)
{
    declare(L, "set", make_set);
    return 0;
}

/* ---- Functions ---- */

static void make_system(errand *errand, const char *key)
{
    kl_add_system(errand, SYSTEM_PLAIN, key);
}

static void make_observer(errand *errand, const char *key)
{
    kl_add_system(errand, SYSTEM_OBSERVER, key);
}

static void make_reactive(errand *errand, const char *key)
{
    kl_add_system(errand, SYSTEM_REACTIVE, key);
}

static void make_listener(errand *errand, const char *key)
{
    kl_push_table(errand->L, errand->realm, TABLE_FUNCTIONS);
    if (lua_getfield(errand->L, -1, key) != LUA_TNIL)
        kl_fail(errand->L, "the %s is declared twice", key);
    kl_add_listener(errand, kl_check_type(errand->L, errand->realm, 3), key);
}

static const char *declare_function(lua_State *L, const char *what, int second, declarer *make)
{
    luaL_checktype(L, 3, second);
    luaL_checktype(L, 4, LUA_TFUNCTION);
    const char *key = declare(L, what, make);
    lua_pushvalue(L, 4);
    lua_setfield(L, -2, key);
    return key;
}

static int add_system(lua_State *L)
{
    kl_note_system_functions(L, declare_function(L, "system", LUA_TTABLE, make_system));
    return 0;
}

static int add_observer(lua_State *L)
{
    kl_note_system_functions(L, declare_function(L, "observer", LUA_TTABLE, make_observer));
    return 0;
}

static int add_reactive(lua_State *L)
{
    kl_note_system_functions(L, declare_function(L, "reactive system", LUA_TTABLE, make_reactive));
    return 0;
}

static int add_listener(lua_State *L)
{
    declare_function(L, "listener", LUA_TSTRING, make_listener);
    return 0;
}

static const luaL_Reg builder_methods[] = {
    {"component", add_component},
    {"struct", add_struct},
    {"enum", add_enum},
    {"event", add_event},
    {"resource", add_resource},
    {"state", add_state},
    {"input", add_input},
    {"mode", add_mode},
    {"stage", add_stage},
    {"set", add_set},
    {"system", add_system},
    {"reactive", add_reactive},
    {"observer", add_observer},
    {"listener", add_listener},
    {"script", script},
    {"finish", finish},
    {0},
};

static const object_class builder_class = {"keel.Builder", builder_methods};
