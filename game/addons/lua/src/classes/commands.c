/* keel.Commands: changes that wait for the flush, or for a timer. */
#include "classes.h"

#include <keel/modules/prefab.h>
#include <keel/modules/timer.h>

/* Asked last, since a timer's list goes with the timer, which a constructor could cancel. If it has gone,
 * this reports why. */
static keel_commands *list_of(const handle *self)
{
    return self->timer ? keel_timer_commands(self->target, self->timer) : self->target;
}

#define RECORD(errand, self, call)                             \
    do {                                                       \
        keel_commands *commands = NULL;                        \
        ATTEMPT(errand, (commands = list_of(self)) && (call)); \
    } while (0)

static int spawn(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_commands_class, 2);
    size_t count = 0;
    const keel_value *values = kl_read_components(&errand, 2, &count);
    keel_entity entity = KEEL_NULL_ENTITY;
    RECORD(&errand, self, entity = keel_commands_spawn(commands, values, count));
    return kl_push_entity(L, entity);
}

static int instantiate(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_commands_class, 3);
    const char *name = kl_check_text(L, 2);
    size_t count = 0;
    const keel_edit *overrides = kl_read_overrides(&errand, 3, &count);
    keel_entity entity = KEEL_NULL_ENTITY;
    RECORD(&errand, self, entity = keel_commands_instantiate(commands, name, overrides, count));
    return kl_push_entity(L, entity);
}

static int despawn(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_commands_class, 2);
    keel_entity entity = kl_check_entity(L, 2);
    RECORD(&errand, self, keel_commands_despawn(commands, entity));
    return 0;
}

static int set_parent(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_commands_class, 3);
    keel_entity child = kl_check_entity(L, 2);
    keel_entity parent = kl_optional_entity(L, 3);
    RECORD(&errand, self, keel_cmd_set_parent(commands, child, parent));
    return 0;
}

static keel_edit read_edit(errand *errand, keel_edit_kind kind)
{
    lua_State *L = errand->L;
    if (kind == KEEL_EDIT_SET || kind == KEEL_EDIT_SET_FIELD)
        return kl_read_edit(errand, 3, kind == KEEL_EDIT_SET_FIELD);
    keel_edit edit = {.kind = kind, .component = kl_check_component(L, errand->realm, 3)};
    if (kind == KEEL_EDIT_ENABLE && !kl_check_boolean(L, 4))
        edit.kind = KEEL_EDIT_DISABLE;
    /* A constructor cannot wait for the flush, so what it makes is set. */
    if (kind == KEEL_EDIT_ADD) {
        edit.value = kl_read_value(errand, 4, edit.component, READ_CONSTRUCTING);
        edit.kind = edit.value ? KEEL_EDIT_SET : kind;
    }
    return edit;
}

static int record_edit(lua_State *L, keel_edit_kind kind)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_commands_class, 5);
    keel_entity entity = kl_check_entity(L, 2);
    keel_edit edit = read_edit(&errand, kind);
    RECORD(&errand, self, keel_commands_edit(commands, entity, edit));
    return 0;
}

static int set(lua_State *L)
{
    return record_edit(L, KEEL_EDIT_SET);
}

static int set_field(lua_State *L)
{
    return record_edit(L, KEEL_EDIT_SET_FIELD);
}

static int add(lua_State *L)
{
    return record_edit(L, KEEL_EDIT_ADD);
}

static int remove_component(lua_State *L)
{
    return record_edit(L, KEEL_EDIT_REMOVE);
}

static int enable(lua_State *L)
{
    return record_edit(L, KEEL_EDIT_ENABLE);
}

static const luaL_Reg commands_methods[] = {
    {"spawn", spawn},     {"instantiate", instantiate},
    {"despawn", despawn}, {"set_parent", set_parent},
    {"set", set},         {"set_field", set_field},
    {"add", add},         {"remove", remove_component},
    {"enable", enable},   {0},
};

const object_class kl_commands_class = {"keel.Commands", commands_methods};
