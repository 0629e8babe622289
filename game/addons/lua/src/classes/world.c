/* keel.World: entities, one at a time. */
#include "classes.h"
#include "queries/query.h"
#include "values/held.h"

static const handle *enter_to_change(errand *errand, lua_State *L, int arguments)
{
    const handle *self = kl_enter(errand, L, &kl_world_class, arguments);
    if (self->read_only)
        kl_fail(L, "this world is from world_read, so it can only get and ask; declare a query or commands");
    return self;
}

int kl_new_world(lua_State *L)
{
    realm *realm = kl_new_realm(L);
    realm->world = keel_world_create(&(keel_world_desc){.on_error = kl_realm_handler(realm)});
    if (!realm->world)
        kl_fail(L, "out of memory creating a world");
    kl_new_handle(L, &kl_world_class, realm, 0, realm->world);
    return 1;
}

static int declare(lua_State *L, type_role role)
{
    errand errand;
    enter_to_change(&errand, L, 3);
    kl_declare_type(&errand, role);
    kl_push_table(L, errand.realm, TABLE_FUNCTIONS);
    kl_note_type_functions(L);
    return 0;
}

static int declare_component(lua_State *L)
{
    return declare(L, TYPE_COMPONENT);
}

static int declare_struct(lua_State *L)
{
    return declare(L, TYPE_STRUCT);
}

static int declare_enum(lua_State *L)
{
    return declare(L, TYPE_ENUM);
}

/* ---- Changing ---- */

static int spawn(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 2)->target;
    size_t count = 0;
    const keel_value *values = kl_read_components(&errand, 2, &count);
    kl_unlock(L, errand.realm);
    keel_entity entity = KEEL_NULL_ENTITY;
    ATTEMPT(&errand, (entity = keel_entity_spawn(world, values, count)));
    return kl_push_entity(L, entity);
}

static int clone(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 2)->target;
    keel_entity entity = kl_check_entity(L, 2);
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, (entity = keel_entity_clone(world, entity)));
    return kl_push_entity(L, entity);
}

static int despawn(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 2)->target;
    keel_entity entity = kl_check_entity(L, 2);
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, keel_entity_despawn(world, entity));
    kl_tidy(L, errand.realm);
    return 0;
}

static int clear(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 1)->target;
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, keel_world_clear(world));
    kl_tidy(L, errand.realm);
    return 0;
}

keel_edit kl_read_edit(errand *errand, int index, bool by_field)
{
    const keel_type *component = kl_check_component(errand->L, errand->realm, index);
    if (by_field)
        return kl_read_field_edit(errand, component, index + 1, index + 2);
    return (keel_edit){KEEL_EDIT_SET, KEEL_WHOLE, component,
                       kl_read_value(errand, index + 1, component, READ_AS_GIVEN)};
}

static int store(lua_State *L, bool by_field)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 5)->target;
    keel_entity entity = kl_check_entity(L, 2);
    keel_edit edit = kl_read_edit(&errand, 3, by_field);
    if (!keel_entity_has(world, entity, edit.component))
        kl_unlock(L, errand.realm);
    ATTEMPT(&errand, by_field ? keel_entity_set_field(world, entity, edit.component, edit.field, edit.value)
                              : keel_entity_set(world, entity, edit.component, edit.value));
    kl_tidy(L, errand.realm);
    return 0;
}

static int set(lua_State *L)
{
    return store(L, false);
}

static int set_field(lua_State *L)
{
    return store(L, true);
}

static int add(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 4)->target;
    keel_entity entity = kl_check_entity(L, 2);
    const keel_type *component = kl_check_component(L, errand.realm, 3);
    if (keel_entity_has(world, entity, component))
        return 0;
    const void *value = kl_read_value(&errand, 4, component, READ_CONSTRUCTING);
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, keel_entity_set(world, entity, component, value));
    return 0;
}

static int remove_component(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 3)->target;
    keel_entity entity = kl_check_entity(L, 2);
    const keel_type *component = kl_check_component(L, errand.realm, 3);
    if (keel_entity_has(world, entity, component))
        kl_unlock(L, errand.realm);
    ATTEMPT(&errand, keel_entity_remove(world, entity, component));
    kl_tidy(L, errand.realm);
    return 0;
}

static int enable(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 4)->target;
    keel_entity entity = kl_check_entity(L, 2);
    const keel_type *component = kl_check_component(L, errand.realm, 3);
    bool on = kl_check_boolean(L, 4);
    ATTEMPT(&errand, keel_entity_enable(world, entity, component, on));
    return 0;
}

static int set_name(lua_State *L)
{
    errand errand;
    keel_world *world = enter_to_change(&errand, L, 3)->target;
    keel_entity entity = kl_check_entity(L, 2);
    const char *name = lua_isnil(L, 3) ? NULL : kl_check_text(L, 3);
    ATTEMPT(&errand, keel_entity_set_name(world, entity, name));
    return 0;
}

/* ---- Asking ---- */

static const keel_world *check_world(lua_State *L)
{
    return kl_check_handle(L, &kl_world_class)->target;
}

int kl_push_component(errand *errand, keel_entity entity, const keel_type *component)
{
    void *value = kl_take(errand, component->size, component->alignment);
    if (keel_entity_get(errand->realm->world, entity, component, value))
        kl_push_value(errand->L, errand->realm, component, value);
    else
        lua_pushnil(errand->L);
    return 1;
}

static int get(lua_State *L)
{
    errand errand;
    kl_enter(&errand, L, &kl_world_class, 3);
    keel_entity entity = kl_check_entity(L, 2);
    return kl_push_component(&errand, entity, kl_check_component(L, errand.realm, 3));
}

static int ask(lua_State *L, bool (*question)(const keel_world *, keel_entity, const keel_type *))
{
    const handle *self = kl_check_handle(L, &kl_world_class);
    keel_entity entity = kl_check_entity(L, 2);
    lua_pushboolean(L, question(self->target, entity, kl_check_component(L, self->realm, 3)));
    return 1;
}

static int has(lua_State *L)
{
    return ask(L, keel_entity_has);
}

static int enabled(lua_State *L)
{
    return ask(L, keel_entity_enabled);
}

static int alive(lua_State *L)
{
    const keel_world *world = check_world(L);
    lua_pushboolean(L, keel_entity_alive(world, kl_check_entity(L, 2)));
    return 1;
}

static int count(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)keel_world_count(check_world(L)));
    return 1;
}

static int name(lua_State *L)
{
    const keel_world *world = check_world(L);
    lua_pushstring(L, keel_entity_name(world, kl_check_entity(L, 2)));
    return 1;
}

static int find(lua_State *L)
{
    const keel_world *world = check_world(L);
    return kl_push_entity(L, keel_entity_find(world, kl_check_text(L, 2)));
}

static int components(lua_State *L)
{
    const keel_world *world = check_world(L);
    size_t count = 0;
    const keel_type *const *types = keel_entity_components(world, kl_check_entity(L, 2), &count);
    lua_newtable(L);
    for (size_t index = 0; types && index < count; index++) {
        lua_pushstring(L, types[index]->name);
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
    return 1;
}

static int format(lua_State *L)
{
    const keel_world *world = check_world(L);
    keel_entity entity = kl_check_entity(L, 2);
    size_t size = keel_entity_format(world, entity, NULL, 0) + 1;
    char *text = lua_newuserdatauv(L, size, 0);
    keel_entity_format(world, entity, text, size);
    lua_pushstring(L, text);
    return 1;
}

/* ---- Queries ---- */

static void replace_with_query(lua_State *L, bool fresh)
{
    errand errand;
    realm *realm = enter_to_change(&errand, L, lua_gettop(L))->realm;
    lua_pop(L, 1);
    kl_replace_with_query(L, realm, fresh);
}

static int make_query(lua_State *L)
{
    replace_with_query(L, true);
    return 1;
}

static int each(lua_State *L)
{
    replace_with_query(L, false);
    return kl_query_each(L);
}

static const luaL_Reg world_methods[] = {
    {"component", declare_component},
    {"struct", declare_struct},
    {"enum", declare_enum},
    {"spawn", spawn},
    {"clone", clone},
    {"despawn", despawn},
    {"clear", clear},
    {"set", set},
    {"set_field", set_field},
    {"add", add},
    {"remove", remove_component},
    {"enable", enable},
    {"set_name", set_name},
    {"get", get},
    {"has", has},
    {"enabled", enabled},
    {"alive", alive},
    {"count", count},
    {"name", name},
    {"find", find},
    {"components", components},
    {"format", format},
    {"query", make_query},
    {"each", each},
    {"capture", kl_capture},
    {"restore", kl_restore},
    {"hash", kl_hash},
    {"save", kl_save},
    {"load", kl_load},
    {"close", kl_close},
    {"__close", kl_close},
    {0},
};

const object_class kl_world_class = {"keel.World", world_methods};
