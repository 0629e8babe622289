/* From Lua's values to reflected ones. All of a value is checked before any of it is stored. */
#include "held.h"
#include "row.h"

#include <float.h>
#include <math.h>

static void expect(lua_State *L, int index, int type, const char *expected, const path *where)
{
    if (lua_type(L, index) != type)
        kl_fail_at(L, where, "must be %s, not %s%s", expected, lua_isnil(L, index) ? "" : "a ",
                   luaL_typename(L, index));
}

static lua_Integer read_integer(lua_State *L, int index, keel_kind kind, const path *where)
{
    expect(L, index, LUA_TNUMBER, "an integer", where);
    integer_range range = kl_integer_range(kind);
    int whole = 0;
    lua_Integer value = lua_tointegerx(L, index, &whole);
    if (!whole || value < range.low || value > range.high)
        kl_fail_at(L, where, "must be an integer in the range %lld to %lld, not %s", (long long)range.low,
                   (long long)range.high, luaL_tolstring(L, index, NULL));
    return value;
}

static float read_float(lua_State *L, int index, const path *where)
{
    expect(L, index, LUA_TNUMBER, "a number", where);
    lua_Number value = lua_tonumber(L, index);
    if (isfinite(value) && fabs(value) > FLT_MAX)
        kl_fail_at(L, where, "cannot be %g, which is out of the range of a float", value);
    return (float)value;
}

static lua_Integer read_enum(lua_State *L, int index, const keel_type *type, const path *where)
{
    bool numbered = lua_isinteger(L, index);
    if (!numbered)
        expect(L, index, LUA_TSTRING, "the name of a value", where);
    const keel_enumerator *known = numbered ? enumerator_of(type, lua_tointeger(L, index))
                                            : enumerator_named(type, lua_tostring(L, index));
    if (known)
        return known->value;
    kl_fail_at(L, where, "cannot be \"%s\", which is no value of %s", luaL_tolstring(L, index, NULL),
               type->name);
}

static const char *read_string(lua_State *L, int index, bool binary, size_t *length, const path *where)
{
    expect(L, index, LUA_TSTRING, "a string", where);
    const char *text = lua_tolstring(L, index, length);
    if (!binary && strlen(text) != *length)
        kl_fail_at(L, where, "cannot hold a zero byte");
    if (*length > KEEL_MAX_LENGTH)
        kl_fail_at(L, where, "cannot hold %zu bytes", *length);
    return text;
}

static void read_run(lua_State *L, int index, shape shape, void *to, const path *where)
{
    size_t length = 0;
    const char *text = read_string(L, index, shape.type->kind == KEEL_KIND_BYTES, &length, where);
    if (length > shape.length)
        kl_fail_at(L, where, "has room for %u bytes, not %zu", shape.length, length);
    memcpy(memset(to, 0, shape.length), text, length);
}

/* A constructor may drop the string from its table before the value is stored. */
static char *copy_string(errand *errand, int index, bool binary, size_t *length, const path *where)
{
    const char *text = read_string(errand->L, index, binary, length, where);
    return memcpy(kl_take(errand, *length + 1, 1), text, *length);
}

static size_t count_items(lua_State *L, int index, const path *where)
{
    expect(L, index, LUA_TTABLE, "an array", where);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        count++;
    if (count != lua_rawlen(L, index))
        kl_fail_at(L, where, "must be an array, with no gaps and no other keys");
    return count;
}

static void read_items(errand *errand, int index, shape item, unsigned char *to, size_t count,
                       const path *where)
{
    lua_State *L = errand->L;
    size_t size = kl_item_size(item.type) * item.length;
    for (size_t at = 0; at < count; at++) {
        lua_rawgeti(L, index, (lua_Integer)at + 1);
        kl_read_shape(errand, lua_gettop(L), item, to + at * size,
                      &(path){.parent = where, .index = (lua_Integer)at + 1});
        lua_pop(L, 1);
    }
}

static keel_list read_list(errand *errand, int index, const keel_type *type, const path *where)
{
    size_t count = 0;
    void *items = NULL;
    if (is_byte_list(type)) {
        items = copy_string(errand, index, true, &count, where);
    } else {
        count = count_items(errand->L, index, where);
        if (count > KEEL_MAX_LENGTH / type->element->size)
            kl_fail_at(errand->L, where, "cannot hold %zu items", count);
        items = kl_take(errand, count * type->element->size, type->element->alignment);
        read_items(errand, index, shape_of_type(type->element), items, count, where);
    }
    return (keel_list){.items = items, .count = (uint32_t)count};
}

/* By name or by position. */
static const keel_field *check_field(lua_State *L, int key, const keel_type *type, const path *where)
{
    const keel_field *field = NULL;
    if (lua_type(L, key) == LUA_TSTRING)
        field = keel_type_find_field(type, lua_tostring(L, key));
    else if (lua_isinteger(L, key) && (lua_Unsigned)lua_tointeger(L, key) - 1 < type->field_count)
        field = &type->fields[lua_tointeger(L, key) - 1];
    if (!field)
        kl_refuse_key(L, where, type, key);
    return field;
}

static void read_struct(errand *errand, int index, const keel_type *type, unsigned char *to,
                        const path *where)
{
    lua_State *L = errand->L;
    expect(L, index, LUA_TTABLE, "a table of fields", where);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        const keel_field *field = check_field(L, -2, type, where);
        const path inner = {.parent = where, .name = field->name};
        /* Which of the two won would depend on the order of the table's keys. */
        if (lua_isinteger(L, -2)) {
            lua_pushstring(L, field->name);
            if (lua_rawget(L, index) != LUA_TNIL)
                kl_fail_at(L, &inner, "is given both by name and by position");
            lua_pop(L, 1);
        }
        kl_read_shape(errand, lua_gettop(L), shape_of_field(field), to + field->offset, &inner);
    }
}

static void read_item(errand *errand, int index, shape shape, void *to, const path *where)
{
    lua_State *L = errand->L;
    const keel_type *type = shape.type;
    switch (type->kind) {
    case KEEL_KIND_STRUCT:
        read_struct(errand, index, type, to, where);
        break;
    case KEEL_KIND_FLOAT:
        *(float *)to = read_float(L, index, where);
        break;
    case KEEL_KIND_DOUBLE:
        expect(L, index, LUA_TNUMBER, "a number", where);
        *(double *)to = lua_tonumber(L, index);
        break;
    case KEEL_KIND_BOOL:
        expect(L, index, LUA_TBOOLEAN, "true or false", where);
        *(bool *)to = lua_toboolean(L, index);
        break;
    case KEEL_KIND_ENTITY:
        if (!lua_isnil(L, index) && !lua_isinteger(L, index))
            kl_fail_at(L, where, "must be an entity, not a %s", luaL_typename(L, index));
        *(keel_entity *)to = (keel_entity)lua_tointeger(L, index);
        break;
    case KEEL_KIND_ENUM:
        store_integer(type->kind, to, read_enum(L, index, type, where));
        break;
    case KEEL_KIND_TEXT:
    case KEEL_KIND_BYTES:
        read_run(L, index, shape, to, where);
        break;
    case KEEL_KIND_POINTER:
        if (lua_toboolean(L, index) && !lua_islightuserdata(L, index))
            kl_fail_at(L, where, "must be a light userdata or false, not a %s", luaL_typename(L, index));
        *(void **)to = lua_touserdata(L, index);
        break;
    case KEEL_KIND_STRING:
        *(keel_string *)to = KEEL_STRING(copy_string(errand, index, false, &(size_t){0}, where));
        break;
    case KEEL_KIND_LIST:
        *(keel_list *)to = read_list(errand, index, type, where);
        break;
    default:
        store_integer(type->kind, to, read_integer(L, index, type->kind, where));
    }
}

void kl_read_shape(errand *errand, int index, shape shape, void *to, const path *where)
{
    lua_State *L = errand->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    int top = lua_gettop(L);
    if (kl_push_row_copy(L, index))
        index = top + 1;

    if (is_array(shape)) {
        size_t count = count_items(L, index, where);
        if (count != shape.length)
            kl_fail_at(L, where, "must have %u items, not %zu", shape.length, count);
        read_items(errand, index, (struct shape){shape.type, 1}, to, count, where);
    } else {
        read_item(errand, index, shape, to, where);
    }
    lua_settop(L, top);
}

static void refuse_hooks(lua_State *L, const keel_type *type)
{
    if (type->hooks)
        kl_fail(L, "%s %s", type->name,
                kl_is_held(type) ? "holds a Lua value, and has no fields"
                                 : "owns memory through hooks, so only C can give it a value");
}

static void *take_default(errand *errand, const keel_type *type)
{
    void *value = kl_take(errand, type->size, type->alignment);
    return type->default_value ? memcpy(value, type->default_value, type->size) : value;
}

const void *kl_read_value(errand *errand, int index, const keel_type *type, reading reading)
{
    lua_State *L = errand->L;
    if (kl_is_held(type))
        return kl_read_held(errand, index, type, reading == READ_CONSTRUCTING);
    if (lua_isnil(L, index) || is_true(L, index))
        return NULL;
    refuse_hooks(L, type);
    void *value = take_default(errand, type);
    kl_read_shape(errand, index, shape_of_type(type), value, &(path){.name = type->name});
    return type->size ? value : NULL;
}

keel_edit kl_read_field_edit(errand *errand, const keel_type *type, int name, int index)
{
    refuse_hooks(errand->L, type);
    const path whole = {.name = type->name};
    const keel_field *field = check_field(errand->L, name, type, &whole);
    unsigned char *value = (unsigned char *)take_default(errand, type) + field->offset;
    kl_read_shape(errand, index, shape_of_field(field), value, &(path){&whole, field->name, 0});
    return (keel_edit){KEEL_EDIT_SET_FIELD, (uint32_t)(field - type->fields), type, value};
}

void kl_overwrite(errand *errand, shape shape, void *stored, const void *fresh, const keel_heap *heap)
{
    const keel_type *type = shape.type;
    size_t size = kl_item_size(type) * shape.length;
    if (fresh && !type->hooks && !keel_type_has_lists(type)) {
        memcpy(stored, fresh, size);
        return;
    }
    unsigned char *own = kl_take(errand, size, type->alignment);
    for (size_t at = 0; at < size; at += type->size) {
        if (keel_value_store(type, own + at, fresh ? (const unsigned char *)fresh + at : NULL, heap))
            continue;
        for (; at > 0; at -= type->size)
            keel_value_destroy(type, own + at - type->size);
        kl_fail(errand->L, "out of memory storing a value of %s", type->name);
    }
    kl_hand_over(errand);
    for (size_t at = 0; at < size; at += type->size)
        keel_value_destroy(type, (unsigned char *)stored + at);
    memcpy(stored, own, size);
}
