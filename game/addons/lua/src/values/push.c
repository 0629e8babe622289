/* From reflected values to Lua's. */
#include "held.h"
#include "value.h"

size_t kl_item_size(const keel_type *type)
{
    return type->kind == KEEL_KIND_STRUCT ? type->size : type->size / shape_of_type(type).length;
}

integer_range kl_integer_range(keel_kind kind)
{
    static const integer_range ranges[] = {
        [KEEL_KIND_INT8] = {INT8_MIN, INT8_MAX},    [KEEL_KIND_INT16] = {INT16_MIN, INT16_MAX},
        [KEEL_KIND_INT32] = {INT32_MIN, INT32_MAX}, [KEEL_KIND_INT64] = {INT64_MIN, INT64_MAX},
        [KEEL_KIND_UINT8] = {0, UINT8_MAX},         [KEEL_KIND_UINT16] = {0, UINT16_MAX},
        [KEEL_KIND_UINT32] = {0, UINT32_MAX},       [KEEL_KIND_UINT64] = {INT64_MIN, INT64_MAX},
    };
    return ranges[kind];
}

/* A copy has every field, so any key that reaches its metatable is misspelt. */
static int refuse_key_of_copy(lua_State *L)
{
    kl_fail(L, "%s has no field \"%s\"", lua_tostring(L, lua_upvalueindex(1)), luaL_tolstring(L, 2, NULL));
}

bool kl_is_copy(lua_State *L, int index)
{
    if (luaL_getmetafield(L, index, "__newindex") == LUA_TNIL)
        return false;
    bool found = lua_tocfunction(L, -1) == refuse_key_of_copy;
    lua_pop(L, 1);
    return found;
}

static void push_copy_metatable(lua_State *L, const realm *realm, const keel_type *type)
{
    kl_push_table(L, realm, TABLE_COPIES);
    if (lua_getfield(L, -1, type->name) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushstring(L, type->name);
        lua_pushcclosure(L, refuse_key_of_copy, 1);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, "__index");
        lua_setfield(L, -2, "__newindex");
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, type->name);
    }
    lua_remove(L, -2);
}

static void push_struct(lua_State *L, const realm *realm, const keel_type *type, const unsigned char *from)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, 0, (int)type->field_count);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        kl_push_shape(L, realm, shape_of_field(field), from + field->offset);
        lua_setfield(L, -2, field->name);
    }
    push_copy_metatable(L, realm, type);
    lua_setmetatable(L, -2);
}

static void push_items(lua_State *L, const realm *realm, shape item, const unsigned char *from, size_t count)
{
    size_t size = kl_item_size(item.type) * item.length;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        kl_push_shape(L, realm, item, from + index * size);
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
}

static void push_enum(lua_State *L, const keel_type *type, lua_Integer value)
{
    const keel_enumerator *known = enumerator_of(type, value);
    if (known)
        lua_pushstring(L, known->name);
    else
        lua_pushinteger(L, value);
}

void kl_push_shape(lua_State *L, const realm *realm, shape shape, const void *from)
{
    const keel_type *type = shape.type;
    if (is_array(shape)) {
        push_items(L, realm, (struct shape){type, 1}, from, shape.length);
        return;
    }
    switch (type->kind) {
    case KEEL_KIND_STRUCT:
        push_struct(L, realm, type, from);
        break;
    case KEEL_KIND_FLOAT:
        lua_pushnumber(L, *(const float *)from);
        break;
    case KEEL_KIND_DOUBLE:
        lua_pushnumber(L, *(const double *)from);
        break;
    case KEEL_KIND_BOOL:
        lua_pushboolean(L, *(const unsigned char *)from);
        break;
    case KEEL_KIND_ENUM:
        push_enum(L, type, load_integer(type->kind, from));
        break;
    case KEEL_KIND_TEXT: {
        const char *end = memchr(from, 0, shape.length);
        lua_pushlstring(L, from, end ? (size_t)(end - (const char *)from) : shape.length);
        break;
    }
    case KEEL_KIND_BYTES:
        lua_pushlstring(L, from, shape.length);
        break;
    case KEEL_KIND_POINTER:
        if (*(void *const *)from)
            lua_pushlightuserdata(L, *(void *const *)from);
        else
            lua_pushboolean(L, false);
        break;
    case KEEL_KIND_STRING: {
        const char *text = ((const keel_string *)from)->text;
        lua_pushstring(L, text ? text : "");
        break;
    }
    case KEEL_KIND_LIST: {
        const keel_list *list = from;
        if (is_byte_list(type))
            lua_pushlstring(L, list->items, list->count);
        else
            push_items(L, realm, shape_of_type(type->element), list->items, list->count);
        break;
    }
    default:
        lua_pushinteger(L, load_integer(type->kind, from));
    }
}

void kl_push_value(lua_State *L, const realm *realm, const keel_type *type, const void *from)
{
    if (!type->size)
        lua_pushboolean(L, true);
    else if (kl_is_held(type))
        kl_push_held(L, realm, type, from);
    else
        kl_push_shape(L, realm, shape_of_type(type), from);
}
