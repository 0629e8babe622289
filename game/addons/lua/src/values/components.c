/* Tables of components by name, for a spawn or as changes to a prefab. */
#include "held.h"
#include "plain.h"

/* Pushes the table's keys. Constructors, and the edits that a command records, then come in one order. */
static size_t push_names(lua_State *L, int index)
{
    if (lua_isnil(L, index)) {
        lua_newtable(L);
        return 0;
    }
    luaL_checktype(L, index, LUA_TTABLE);
    return kl_push_sorted_keys(L, index, &(path){.name = "the table of components"});
}

/* Pushes a key and its value. */
static void push_pair(lua_State *L, int table, int names, size_t at)
{
    lua_rawgeti(L, names, (lua_Integer)at + 1);
    lua_pushvalue(L, -1);
    lua_rawget(L, table);
}

static const keel_type *check_key(errand *errand, int key)
{
    if (lua_type(errand->L, key) != LUA_TSTRING)
        kl_fail(errand->L, "components are given by name, as in { Position = { x = 1 }, Frozen = true }");
    return kl_check_component(errand->L, errand->realm, key);
}

keel_value *kl_read_components(errand *errand, int index, size_t *count)
{
    lua_State *L = errand->L;
    size_t given = push_names(L, index);
    int names = lua_gettop(L);
    keel_value *values = TAKE(errand, given, keel_value);
    *count = 0;
    for (size_t at = 0; at < given; at++, lua_settop(L, names)) {
        push_pair(L, index, names, at);
        const keel_type *type = check_key(errand, names + 1);
        if (lua_toboolean(L, names + 2))
            values[(*count)++] =
                (keel_value){type, kl_read_value(errand, names + 2, type, READ_CONSTRUCTING), 0};
    }
    return values;
}

static size_t read_override(errand *errand, const keel_type *type, int index, keel_edit *edits)
{
    lua_State *L = errand->L;
    if (!lua_toboolean(L, index)) {
        edits[0] = (keel_edit){.kind = KEEL_EDIT_REMOVE, .component = type};
        return 1;
    }
    if (kl_is_held(type) || (!lua_istable(L, index) && !is_true(L, index))) {
        edits[0] = (keel_edit){KEEL_EDIT_SET, 0, type, kl_read_value(errand, index, type, READ_CONSTRUCTING)};
        return 1;
    }
    edits[0] = (keel_edit){.kind = KEEL_EDIT_ADD, .component = type};
    size_t fields = is_true(L, index) ? 0 : kl_push_sorted_keys(L, index, &(path){.name = type->name});
    int names = lua_gettop(L);
    for (size_t at = 0; at < fields; at++, lua_settop(L, names)) {
        push_pair(L, index, names, at);
        keel_edit edit = kl_read_field_edit(errand, type, names + 1, names + 2);
        for (size_t earlier = 0; earlier < at; earlier++)
            if (edits[1 + earlier].field == edit.field)
                kl_fail(L, "%s.%s is given both by name and by position", type->name,
                        type->fields[edit.field].name);
        edits[1 + at] = edit;
    }
    return 1 + fields;
}

keel_edit *kl_read_overrides(errand *errand, int index, size_t *count)
{
    lua_State *L = errand->L;
    size_t given = push_names(L, index);
    int names = lua_gettop(L);
    size_t most = 0;
    for (size_t at = 0; at < given; at++, lua_settop(L, names)) {
        push_pair(L, index, names, at);
        most += 1 + check_key(errand, names + 1)->field_count;
    }

    keel_edit *edits = TAKE(errand, most, keel_edit);
    *count = 0;
    for (size_t at = 0; at < given; at++, lua_settop(L, names)) {
        push_pair(L, index, names, at);
        *count += read_override(errand, check_key(errand, names + 1), names + 2, edits + *count);
    }
    return edits;
}
