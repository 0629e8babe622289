/* A realm's life, and the handles into it. */
#include "queries/query.h"
#include "values/held.h"

/* Its address is the registry's key for a weak table of the realms, by theirs. */
static const char directory = 0;

static void push_weak_table(lua_State *L)
{
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

static void enrol(lua_State *L, int index)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &directory) == LUA_TNIL) {
        lua_pop(L, 1);
        push_weak_table(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &directory);
    }
    lua_pushvalue(L, index);
    lua_rawsetp(L, -2, lua_touserdata(L, index));
    lua_pop(L, 1);
}

bool kl_push_realm(lua_State *L, const realm *realm)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &directory);
    bool found = lua_rawgetp(L, -1, realm) != LUA_TNIL;
    lua_remove(L, -2);
    return found;
}

void kl_push_table(lua_State *L, const realm *realm, realm_table table)
{
    if (!kl_push_realm(L, realm))
        kl_fail(L, "the world has been collected");
    lua_getiuservalue(L, -1, (int)table);
    lua_remove(L, -2);
}

bool kl_push_function(lua_State *L, const realm *realm, const char *key)
{
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    bool present = lua_getfield(L, -1, key) == LUA_TFUNCTION;
    lua_remove(L, -2);
    return present;
}

static void refuse_finalizer(lua_State *L)
{
    /* Since 5.4.4, this is how a finalizer is known. */
    if (lua_gc(L, LUA_GCISRUNNING) < 0)
        kl_fail(L, "Keel cannot be used from a __gc metamethod, which runs at no fixed time");
}

void kl_check_realm(lua_State *L, const realm *realm)
{
    refuse_finalizer(L);
    /* A finalizer may have revived a handle to a realm whose own finalizer is still to come. */
    if (!kl_push_realm(L, realm) || (!realm->world && !realm->builder))
        kl_fail(L, "the %s is closed", realm->service.name ? "game" : "world");
    lua_pop(L, 1);
}

/* Whatever is left of its Keel side goes. Nothing here raises. */
static void release(realm *realm)
{
    kl_close_loops(realm, 0);
    if (realm->builder)
        keel_builder_destroy(realm->builder);
    else if (realm->game)
        keel_game_destroy(realm->game);
    else
        keel_world_destroy(realm->world);
    realm->builder = NULL;
    realm->game = NULL;
    realm->world = NULL;

    kl_forget_queries(realm);
    ARRAY_EACH(type, realm->types)
        keel_type_destroy(*type);
    array_release(&realm->allocator, &realm->types);
}

void kl_close_realm(lua_State *L, realm *realm)
{
    refuse_finalizer(L);
    if (!realm->world && !realm->builder)
        return;
    kl_check_realm(L, realm);
    if (realm->embedded)
        kl_fail(L, "cannot close the game: it belongs to the program");
    if (realm->errand || realm->pins)
        kl_fail(L,
                "cannot close it from inside one of its own systems, scripts, constructors or destructors");
    kl_unlock(L, realm);
    if (realm->loops)
        kl_fail(L, "cannot close it while a loop over it is open");

    /* Its destructors are owed even if a system of the shutdown fails. Then they wait for the collector. */
    errand errand;
    kl_open_errand(&errand, L, realm);
    ATTEMPT(&errand, (release(realm), true));
    kl_dismiss_keepers(L, realm);
}

static int finalize(lua_State *L);

static const luaL_Reg realm_methods[] = {
    {"__gc", finalize},
    {0},
};

static const object_class realm_class = {"keel.Realm", realm_methods};

static int finalize(lua_State *L)
{
    realm *realm = kl_check_object(L, 1, &realm_class);
    /* os.exit can close the interpreter from inside a tick. */
    if (realm->errand || realm->pins || realm->finalizing)
        return 0;
    realm->finalizing = true;
    release(realm);
    /* Without any, it may not even have its tables. */
    if (realm->keepers) {
        enrol(L, 1);
        kl_dismiss_keepers(L, realm);
    }
    return 0;
}

realm *kl_new_realm(lua_State *L)
{
    refuse_finalizer(L);
    realm *realm = kl_new_object(L, &realm_class, sizeof *realm, TABLE_COUNT);
    for (int table = 1; table <= TABLE_COUNT; table++) {
        if (table == TABLE_QUERIES)
            push_weak_table(L);
        else
            lua_newtable(L);
        lua_setiuservalue(L, -2, table);
    }
    enrol(L, lua_gettop(L));
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    realm->main_thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    return realm;
}

handle *kl_new_handle(lua_State *L, const object_class *class, realm *realm, uint64_t serial, void *target)
{
    handle *fresh = kl_new_object(L, class, sizeof *fresh, 1);
    *fresh = (handle){.class = class, .realm = realm, .serial = serial, .target = target};
    kl_push_realm(L, realm);
    lua_setiuservalue(L, -2, 1);
    return fresh;
}

handle *kl_check_handle(lua_State *L, const object_class *class)
{
    handle *self = kl_check_object(L, 1, class);
    const realm *realm = self->realm;
    kl_check_realm(L, realm);
    if (self->serial == realm->scope.serial)
        return self;
    if (self->serial)
        kl_fail(L, "this %s was given to another call of a system or listener, and works only there",
                class->name);
    if (!kl_has_world_to_itself(realm))
        kl_fail(L, "this %s is the host's; a system can use only what it declares as parameters",
                class->name);
    return self;
}

void kl_unlock(lua_State *L, realm *realm)
{
    kl_close_failed_loops(realm);
    if (realm->loops)
        lua_gc(L, LUA_GCCOLLECT);
}

void kl_tidy(lua_State *L, realm *realm)
{
    if (realm->scope.serial)
        return;
    kl_sweep_queries(realm);
    kl_reap(L, realm);
}
