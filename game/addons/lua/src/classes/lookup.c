/* keel.Lookup: one component of any entity, from inside a system. */
#include "classes.h"
#include "values/held.h"

static int get(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_lookup_class, 2);
    return kl_push_component(&errand, kl_check_entity(L, 2), self->type);
}

static int ask(lua_State *L, bool (*question)(const keel_lookup *, keel_entity))
{
    const keel_lookup *lookup = kl_check_handle(L, &kl_lookup_class)->target;
    lua_pushboolean(L, question(lookup, kl_check_entity(L, 2)));
    return 1;
}

static int has(lua_State *L)
{
    return ask(L, keel_lookup_has);
}

static int enabled(lua_State *L)
{
    return ask(L, keel_lookup_enabled);
}

static int store(lua_State *L, bool by_field)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_lookup_class, 4);
    const keel_type *type = self->type;
    keel_entity entity = kl_check_entity(L, 2);
    keel_edit edit =
        by_field ? kl_read_field_edit(&errand, type, 3, 4)
                 : (keel_edit){.field = KEEL_WHOLE, .value = kl_read_value(&errand, 3, type, READ_AS_GIVEN)};
    if (!edit.value && type->hooks && !kl_is_held(type))
        kl_fail(L, "%s owns memory through hooks, so only C can write it", type->name);
    bool present = keel_lookup_has(self->target, entity);
    if (present)
        ATTEMPT(&errand, keel_lookup_write(self->target, entity, type, edit.field,
                                           edit.value ? edit.value : type->default_value));
    lua_pushboolean(L, present);
    return 1;
}

static int set(lua_State *L)
{
    return store(L, false);
}

static int set_field(lua_State *L)
{
    return store(L, true);
}

static const luaL_Reg lookup_methods[] = {
    {"get", get}, {"has", has}, {"enabled", enabled}, {"set", set}, {"set_field", set_field}, {0},
};

const object_class kl_lookup_class = {"keel.Lookup", lookup_methods};
