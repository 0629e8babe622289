/* What a world and a game both do as a whole: snapshots, hashes, files, and ending. */
#include "classes.h"
#include "values/held.h"

enum {
    MAX_CHARGE = 1 << 20
};

/* Its user value lists the types that hold Lua values in the realm that it was captured from. */
typedef struct snapshot {
    const object_class *class;
    keel_snapshot *snapshot;
} snapshot;

static const object_class snapshot_class;

static const object_class *class_of_owner(lua_State *L)
{
    return kl_test_object(L, 1, &kl_game_class) ? &kl_game_class : &kl_world_class;
}

/* Returns the game, or NULL for a bare world. */
static keel_game *enter(errand *errand, lua_State *L)
{
    const handle *self = kl_enter(errand, L, class_of_owner(L), 3);
    keel_game *game = self->realm->game;
    if (game && self->class == &kl_world_class)
        kl_fail(L, "this world is a game's; call that on the game");
    kl_unlock(L, self->realm);
    return game;
}

static keel_snapshot *check_snapshot(lua_State *L, int index)
{
    const snapshot *self = kl_check_object(L, index, &snapshot_class);
    if (!self->snapshot)
        kl_fail(L, "the snapshot is closed");
    return self->snapshot;
}

static keel_snapshot *check_captured(lua_State *L, int index)
{
    keel_snapshot *captured = check_snapshot(L, index);
    if (!keel_snapshot_world(captured))
        kl_fail(L, "the snapshot holds nothing");
    return captured;
}

/* The collector sees a snapshot as a few bytes, and would let the dropped ones pile up. */
static void charge_collector(lua_State *L, size_t bytes)
{
    size_t kibibytes = bytes >> 10;
    if (kibibytes && lua_gc(L, LUA_GCISRUNNING) > 0)
        lua_gc(L, LUA_GCSTEP, kibibytes < MAX_CHARGE ? (int)kibibytes : MAX_CHARGE);
}

int kl_capture(lua_State *L)
{
    errand errand;
    keel_game *game = enter(&errand, L);
    bool is_new = lua_isnil(L, 2);
    if (is_new) {
        snapshot *fresh = kl_new_object(L, &snapshot_class, sizeof *fresh, 1);
        fresh->snapshot = keel_snapshot_create(NULL);
        lua_replace(L, 2);
    }
    lua_newtable(L);
    for (const keeper *keeper = errand.realm->keepers; keeper; keeper = keeper->next) {
        lua_pushstring(L, keeper->name);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    keel_snapshot *into = check_snapshot(L, 2);
    ATTEMPT(&errand, game ? keel_game_capture(game, into) : keel_world_capture(errand.realm->world, into));
    lua_setiuservalue(L, 2, 1);
    if (is_new)
        charge_collector(L, keel_snapshot_size(into));
    kl_tidy(L, errand.realm);
    lua_settop(L, 2);
    return 1;
}

/* Keel would take a missing one from the snapshot, with hooks that may not outlast the other realm. */
static void check_held_types(lua_State *L, const realm *realm, const keel_world *captured)
{
    lua_getiuservalue(L, 2, 1);
    for (lua_Integer index = 1; lua_istable(L, -1) && lua_rawgeti(L, -1, index) == LUA_TSTRING; index++) {
        const char *name = lua_tostring(L, -1);
        if (keel_world_find_component(captured, name)
                ? !keel_world_find_component(realm->world, name)
                : realm->game && !keel_game_find_type(realm->game, name))
            kl_fail(L, "cannot restore: %s holds Lua values, so declare it in this world first", name);
        lua_pop(L, 1);
    }
}

int kl_restore(lua_State *L)
{
    errand errand;
    keel_game *game = enter(&errand, L);
    keel_snapshot *from = check_captured(L, 2);
    check_held_types(L, errand.realm, keel_snapshot_world(from));
    ATTEMPT(&errand, game ? keel_game_restore(game, from) : keel_world_restore(errand.realm->world, from));
    kl_tidy(L, errand.realm);
    return 0;
}

int kl_hash(lua_State *L)
{
    const handle *self = kl_check_handle(L, class_of_owner(L));
    uint64_t hash =
        self->class == &kl_game_class ? keel_game_hash(self->target) : keel_world_hash(self->target);
    lua_pushinteger(L, (lua_Integer)hash);
    return 1;
}

int kl_save(lua_State *L)
{
    errand errand;
    keel_game *game = enter(&errand, L);
    const char *file = kl_check_text(L, 2);
    ATTEMPT(&errand, game ? keel_game_save(game, file) : keel_world_save(errand.realm->world, file));
    return 0;
}

int kl_load(lua_State *L)
{
    errand errand;
    keel_game *game = enter(&errand, L);
    const char *file = kl_check_text(L, 2);
    kl_check_options(L, 3, "drop_unknown", false);
    const keel_load_desc desc = {.unknown = kl_flag_option(L, 3, "drop_unknown") ? KEEL_UNKNOWN_DROP
                                                                                 : KEEL_UNKNOWN_REFUSE};
    /* A load that works reports what it has dropped, which is no error. */
    kl_begin_attempt(&errand);
    bool loaded =
        game ? keel_game_load(game, file, &desc) : keel_world_load(errand.realm->world, file, &desc);
    bool dropped = loaded && errand.reported && desc.unknown == KEEL_UNKNOWN_DROP;
    errand.reported = dropped ? 0 : errand.reported;
    kl_end_attempt(&errand, loaded);
    kl_tidy(L, errand.realm);
    lua_pushstring(L, dropped ? errand.messages : NULL);
    return 1;
}

int kl_close(lua_State *L)
{
    const handle *self = kl_check_object(L, 1, class_of_owner(L));
    if (self->realm->game && self->class == &kl_world_class)
        kl_fail(L, "this world is a game's, and ends with it");
    kl_close_realm(L, self->realm);
    return 0;
}

static int hash(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)keel_snapshot_hash(check_captured(L, 1)));
    return 1;
}

static int diff(lua_State *L)
{
    const keel_snapshot *self = check_captured(L, 1);
    keel_difference difference;
    lua_pushstring(L, keel_snapshot_diff(self, check_captured(L, 2), &difference) ? difference.text : NULL);
    return 1;
}

static int close_snapshot(lua_State *L)
{
    snapshot *self = kl_check_object(L, 1, &snapshot_class);
    keel_snapshot_destroy(self->snapshot);
    self->snapshot = NULL;
    return 0;
}

static const luaL_Reg snapshot_methods[] = {
    {"hash", hash},
    {"diff", diff},
    {"close", close_snapshot},
    {"__close", close_snapshot},
    {"__gc", close_snapshot},
    {0},
};

static const object_class snapshot_class = {"keel.Snapshot", snapshot_methods};
