#include "held.h"

#include "plain.h"
#include "row.h"

static _Noreturn void refuse_memory(lua_State *L, const char *name)
{
    kl_fail(L, "out of memory for a value of %s", name);
}

static keeper *find_keeper(const realm *realm, const char *name, bool holds_objects)
{
    keeper *known = realm->keepers;
    while (known && !(same_text(known->name, name) && known->holds_objects == holds_objects))
        known = known->next;
    return known;
}

void kl_describe_held(errand *errand, keel_type *type, bool holds_objects)
{
    realm *realm = errand->realm;
    keeper *keeper = find_keeper(realm, type->name, holds_objects);
    if (!keeper) {
        keeper = kl_keeper_create(&realm->allocator, type->name, holds_objects);
        if (!keeper)
            refuse_memory(errand->L, type->name);
        keeper->realm = realm;
        keeper->next = realm->keepers;
        realm->keepers = keeper;
    }
    keel_hooks *hooks = TAKE(errand, 1, keel_hooks);
    *hooks = kl_keeper_hooks(keeper);
    keel_field *field = TAKE(errand, 1, keel_field);
    *field = (keel_field){.name = holds_objects ? "object" : "data",
                          .type = KEEL_TYPE(keel_pointer),
                          .count = sizeof(cell) / sizeof(void *),
                          .flags = KEEL_FIELD_HIDDEN};
    keel_type_lay_out(type, field, 1);
    type->flags |= KEEL_TYPE_STRUCT_LAYOUT;
    type->hooks = hooks;
}

/* ---- Reading ---- */

/* Pushes the bytes, then the value. */
static void push_data(lua_State *L, const blob *blob, const char *name)
{
    size_t size = 0;
    const char *bytes = kl_blob_bytes(blob, &size);
    lua_pushlstring(L, bytes, size);
    kl_push_decoded(L, -1, name);
}

static void push_object(lua_State *L, const realm *realm, const life *life)
{
    kl_push_table(L, realm, TABLE_OBJECTS);
    lua_rawgetp(L, -1, life);
    lua_remove(L, -2);
}

void kl_lend_held(lua_State *L, const realm *realm, const keel_type *type, const cell *from)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (kl_keeper_of(type)->holds_objects) {
        lua_pushboolean(L, false);
        push_object(L, realm, from->life);
    } else {
        push_data(L, from->blob, type->name);
    }
    lua_insert(L, -2);
}

void kl_push_held(lua_State *L, const realm *realm, const keel_type *type, const cell *from)
{
    kl_lend_held(L, realm, type, from);
    lua_pop(L, 1);
}

/* ---- Writing ---- */

void kl_return_held(lua_State *L, const keel_type *type, cell *to, bool writable)
{
    int top = lua_gettop(L);
    if (lua_toboolean(L, top) && lua_istable(L, top - 1)) {
        kl_push_encoded(L, top - 1, type->name);
        bool changed = !lua_rawequal(L, top, -1);
        if (changed && !writable)
            kl_fail(L, "%s was changed, but it is read-only here; declare it with write", type->name);
        if (changed && !kl_cell_store(to, kl_keeper_of(type), lua_tostring(L, -1), lua_rawlen(L, -1)))
            refuse_memory(L, type->name);
    }
    lua_settop(L, top - 2);
}

typedef struct parcel {
    const object_class *class;
    struct parcel *next;
    cell cell;
} parcel;

static int drop_parcel(lua_State *L);

static const luaL_Reg parcel_methods[] = {
    {"__gc", drop_parcel},
    {0},
};

static const object_class parcel_class = {"keel.Parcel", parcel_methods};

static int drop_parcel(lua_State *L)
{
    kl_cell_release(&((parcel *)kl_check_object(L, 1, &parcel_class))->cell);
    return 0;
}

void kl_hand_over(errand *errand)
{
    /* Keel may have destroyed one already, but nothing frees a life while a method of its realm runs. */
    for (; errand->parcels; errand->parcels = errand->parcels->next) {
        errand->parcels->cell.life->owed = true;
        errand->parcels->cell = (cell){0};
    }
}

static bool push_function(lua_State *L, const realm *realm, const char *role, const char *name)
{
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    lua_pushfstring(L, "%s %s", role, name);
    bool found = lua_rawget(L, -2) == LUA_TFUNCTION;
    lua_remove(L, -2);
    lua_pop(L, found ? 0 : 1);
    return found;
}

/* Pushes what is to be held. Returns whether a constructor made it. */
static bool push_content(errand *errand, int index, const keeper *keeper, bool constructing)
{
    lua_State *L = errand->L;
    bool constructs = constructing && push_function(L, errand->realm, "construct", keeper->name);
    /* In a spawn or an add, true only says that the entity has the component. */
    if (constructing && is_true(L, index))
        lua_pushnil(L);
    else if (!kl_push_row_copy(L, index))
        lua_pushvalue(L, index);
    if (constructs) {
        bool bare = lua_isnil(L, -1);
        lua_pop(L, bare ? 1 : 0);
        kl_call_pinned(L, errand->realm, bare ? 0 : 1, 1);
        if (lua_isnil(L, -1))
            kl_fail(L, "the constructor of %s returned nothing", keeper->name);
    }
    return constructs;
}

const cell *kl_read_held(errand *errand, int index, const keel_type *type, bool constructing)
{
    lua_State *L = errand->L;
    keeper *keeper = kl_keeper_of(type);
    if (keeper->realm != errand->realm)
        kl_fail(L, "%s holds the values of another interpreter", type->name);
    parcel *parcel = kl_new_object(L, &parcel_class, sizeof *parcel, 0);
    kl_anchor(errand);
    int top = lua_gettop(L);
    bool constructed = push_content(errand, index, keeper, constructing);
    if (lua_isnil(L, -1)) {
        lua_settop(L, top);
        return NULL;
    }

    if (keeper->holds_objects) {
        parcel->cell.life = kl_life_create(keeper);
    } else {
        kl_push_encoded(L, -1, type->name);
        kl_cell_store(&parcel->cell, keeper, lua_tostring(L, -1), lua_rawlen(L, -1));
    }
    if (!parcel->cell.life)
        refuse_memory(L, type->name);
    parcel->cell.life->owed = constructed;
    if (keeper->holds_objects) {
        kl_push_table(L, errand->realm, TABLE_OBJECTS);
        lua_pushvalue(L, top + 1);
        lua_rawsetp(L, -2, parcel->cell.life);
    }
    lua_settop(L, top);
    parcel->next = errand->parcels;
    errand->parcels = parcel;
    return &parcel->cell;
}

/* ---- Destructors ---- */

static int destruct(lua_State *L)
{
    const life *life = lua_touserdata(L, 1);
    const keeper *keeper = life->keeper;
    const realm *realm = keeper->realm;
    if (keeper->holds_objects) {
        kl_push_table(L, realm, TABLE_OBJECTS);
        if (lua_rawgetp(L, -1, life) == LUA_TNIL)
            return 0;
        lua_pushnil(L);
        lua_rawsetp(L, -3, life);
    }
    if (!life->owed || !push_function(L, realm, "destroy", keeper->name))
        return 0;
    if (keeper->holds_objects) {
        lua_pushvalue(L, -2);
    } else {
        push_data(L, life->last, keeper->name);
        lua_remove(L, -2);
    }
    lua_pushcfunction(L, kl_add_traceback);
    lua_insert(L, -3);
    if (lua_pcall(L, 1, 0, -3) != LUA_OK)
        kl_fail(L, "the destructor of %s failed: %s", keeper->name, luaL_tolstring(L, -1, NULL));
    return 0;
}

/* Leaves the first error just above `top`. */
static void try_to_destruct(lua_State *L, life *life, int top)
{
    lua_pushcfunction(L, destruct);
    lua_pushlightuserdata(L, life);
    if (lua_pcall(L, 1, 0, 0) != LUA_OK)
        lua_settop(L, top + 1);
}

static void destruct_ended(lua_State *L, realm *realm, int top)
{
    realm->reaping = true;
    realm->pins++;
    /* A destructor may end other lives. */
    for (bool again = true; again;) {
        again = false;
        for (keeper *keeper = realm->keepers; keeper; keeper = keeper->next) {
            for (life *ended = NULL; (ended = kl_keeper_take_ended(keeper)); again = true) {
                try_to_destruct(L, ended, top);
                kl_life_free(ended);
            }
        }
    }
    realm->pins--;
    realm->reaping = false;
}

void kl_reap(lua_State *L, realm *realm)
{
    if (!realm->keepers || realm->reaping)
        return;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    destruct_ended(L, realm, top);
    if (lua_gettop(L) > top)
        lua_error(L);
}

void kl_dismiss_keepers(lua_State *L, realm *realm)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    kl_push_table(L, realm, TABLE_OBJECTS);
    int objects = lua_gettop(L);
    lua_pushnil(L);
    int top = lua_gettop(L);
    destruct_ended(L, realm, top);
    for (lua_pushvalue(L, top); lua_next(L, objects); lua_pushvalue(L, top)) {
        lua_pop(L, 1);
        lua_replace(L, top);
        try_to_destruct(L, lua_touserdata(L, top), top);
    }
    kl_release_keepers(realm);
    if (lua_gettop(L) > top)
        lua_error(L);
}

void kl_release_keepers(realm *realm)
{
    for (keeper *next = NULL; realm->keepers; realm->keepers = next) {
        next = realm->keepers->next;
        kl_keeper_release(realm->keepers);
    }
}
