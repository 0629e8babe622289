/* The long way into a row: any field, to any depth, with every check. */
#include "row.h"

enum {
    /* A field and an index for each level. */
    MAX_STEPS = 2 * (KEEL_MAX_NESTING + 1)
};

/* Its user value is its row. */
typedef struct member {
    const object_class *class;
    uint32_t depth;
    uint32_t steps[]; /* each a field or an item, from 0 */
} member;

/* Where a row or a member leads now. */
typedef struct place {
    row *row;
    int row_index; /* on the stack */
    shape shape;
    unsigned char *data; /* NULL for the row itself, whose fields lie apart */
    uint32_t depth;
    uint32_t steps[MAX_STEPS];
    path names[MAX_STEPS + 1];
} place;

static int count_keys(lua_State *L);

static const luaL_Reg member_methods[] = {
    {"__index", kl_read_key},
    {"__newindex", kl_write_key},
    {"__len", count_keys},
    {"__pairs", kl_list_keys},
    {0},
};

static const object_class member_class = {"keel.Member", member_methods};

/* ---- Finding a place ---- */

static const path *name_of(const place *place)
{
    return &place->names[place->depth];
}

static bool is_list(const place *place)
{
    return place->data && !is_array(place->shape) && place->shape.type->kind == KEEL_KIND_LIST;
}

static bool has_items(const place *place)
{
    return is_array(place->shape) || is_list(place);
}

static uint32_t count_of(const place *place)
{
    const keel_list *list = (const keel_list *)place->data;
    return list && is_list(place) ? list->count : place->shape.length;
}

static _Noreturn void refuse_item(lua_State *L, const place *place, lua_Integer item)
{
    kl_fail_at(L, name_of(place), "has %u items, so %lld is out of range", count_of(place), (long long)item);
}

static void descend(lua_State *L, place *place, uint32_t step)
{
    const keel_type *type = place->shape.type;
    path name = {.parent = name_of(place), .index = (lua_Integer)step + 1};
    if (has_items(place) && step >= count_of(place))
        refuse_item(L, place, name.index);

    if (is_array(place->shape)) {
        place->data += step * kl_item_size(type);
        place->shape.length = 1;
    } else if (is_list(place)) {
        place->data = (unsigned char *)((keel_list *)place->data)->items + (size_t)step * type->element->size;
        place->shape = shape_of_type(type->element);
    } else {
        const keel_field *field = &type->fields[step];
        place->data =
            place->data ? place->data + field->offset : row_address(place->row, &place->row->fields[step]);
        place->shape = shape_of_field(field);
        name.name = field->name;
    }
    place->steps[place->depth++] = step;
    place->names[place->depth] = name;
}

static void locate(lua_State *L, int index, place *place)
{
    const member *member = kl_test_object(L, index, &member_class);
    if (member)
        lua_getiuservalue(L, index, 1);
    place->row_index = member ? lua_gettop(L) : index;
    const row *row = place->row = kl_check_open_row(L, place->row_index);

    place->shape = (shape){row->type, 1};
    place->data = NULL;
    place->depth = 0;
    place->names[0] = (path){.name = row->type->name};
    for (uint32_t step = 0; member && step < member->depth; step++)
        descend(L, place, member->steps[step]);
}

/* For the key that is argument 2. An item may be one past the last. */
static uint32_t check_step(lua_State *L, const place *place)
{
    const keel_type *type = place->shape.type;
    if (!has_items(place)) {
        const keel_field *field =
            lua_type(L, 2) == LUA_TSTRING ? keel_type_find_field(type, lua_tostring(L, 2)) : NULL;
        if (!field)
            kl_refuse_key(L, name_of(place), type, 2);
        return (uint32_t)(field - type->fields);
    }
    int whole = 0;
    lua_Integer item = lua_type(L, 2) == LUA_TNUMBER ? lua_tointegerx(L, 2, &whole) : 0;
    if (!whole)
        kl_fail_at(L, name_of(place), "has items from 1, and no \"%s\"",
                   lua_isstring(L, 2) ? lua_tostring(L, 2) : luaL_typename(L, 2));
    if (item < 1 || item - 1 > count_of(place))
        refuse_item(L, place, item);
    return (uint32_t)(item - 1);
}

/* ---- Reading ---- */

static void push_place(lua_State *L, const place *place)
{
    const keel_type *type = place->shape.type;
    if (!is_array(place->shape) && type->kind != KEEL_KIND_STRUCT &&
        (type->kind != KEEL_KIND_LIST || is_byte_list(type))) {
        kl_push_shape(L, place->row->realm, place->shape, place->data);
        return;
    }
    size_t size = place->depth * sizeof place->steps[0];
    member *fresh = kl_new_object(L, &member_class, sizeof *fresh + size, 1);
    fresh->depth = place->depth;
    memcpy(fresh->steps, place->steps, size);
    lua_pushvalue(L, place->row_index);
    lua_setiuservalue(L, -2, 1);
}

int kl_read_key(lua_State *L)
{
    place place;
    lua_settop(L, 2);
    locate(L, 1, &place);
    uint32_t step = check_step(L, &place);
    /* This is where ipairs stops. */
    if (has_items(&place) && step == count_of(&place))
        return 0;
    descend(L, &place, step);
    push_place(L, &place);
    return 1;
}

static int count_keys(lua_State *L)
{
    place place;
    locate(L, 1, &place);
    if (!has_items(&place))
        kl_fail_at(L, name_of(&place), "has fields, and no length");
    lua_pushinteger(L, count_of(&place));
    return 1;
}

static int next_key(lua_State *L)
{
    place place;
    lua_settop(L, 2);
    locate(L, 1, &place);
    uint32_t step = lua_isnil(L, 2) ? 0 : check_step(L, &place) + 1;
    if (step >= (has_items(&place) ? count_of(&place) : place.shape.type->field_count))
        return 0;
    descend(L, &place, step);
    if (name_of(&place)->name)
        lua_pushstring(L, name_of(&place)->name);
    else
        lua_pushinteger(L, name_of(&place)->index);
    push_place(L, &place);
    return 2;
}

int kl_list_keys(lua_State *L)
{
    lua_settop(L, 1);
    lua_pushcfunction(L, next_key);
    lua_insert(L, 1);
    return 2;
}

bool kl_push_row_copy(lua_State *L, int index)
{
    if (!kl_test_row(L, index) && !kl_test_object(L, index, &member_class))
        return false;
    int top = lua_gettop(L);
    place place;
    locate(L, index, &place);
    errand errand;
    kl_open_errand(&errand, L, place.row->realm);
    kl_push_shape(L, errand.realm, place.shape, place.data ? place.data : kl_gather_row(&errand, place.row));
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
    return true;
}

/* ---- Writing ---- */

static void write_value(lua_State *L, const row *row, shape shape, void *to, int index, const path *where)
{
    errand errand;
    kl_open_errand(&errand, L, row->realm);
    size_t size = kl_item_size(shape.type) * shape.length;
    void *fresh = memcpy(kl_take(&errand, size, shape.type->alignment), to, size);
    kl_read_shape(&errand, index, shape, fresh, where);
    kl_overwrite(&errand, shape, to, fresh, row->heap);
    lua_pop(L, 1);
}

void kl_write_row_field(lua_State *L, const row *row, uint32_t field, int index)
{
    const keel_field *declared = &row->type->fields[field];
    write_value(L, row, shape_of_field(declared), row_address(row, &row->fields[field]), index,
                &(path){&(path){.name = row->type->name}, declared->name, 0});
}

/* A list changes length as a Lua array does: a value after the last item, or nil for the last. */
static void resize_list(lua_State *L, const place *place, uint32_t step)
{
    const keel_type *type = place->shape.type;
    errand errand;
    kl_open_errand(&errand, L, place->row->realm);
    if (lua_isnil(L, 3)) {
        if (step + 1 < count_of(place))
            kl_fail_at(L, name_of(place), "can lose only its last item by nil; use table.remove");
        ATTEMPT(&errand, keel_list_splice(type, place->data, step, KEEL_END, NULL, 0));
        return;
    }
    void *item = kl_take(&errand, type->element->size, type->element->alignment);
    kl_read_shape(&errand, 3, shape_of_type(type->element), item,
                  &(path){.parent = name_of(place), .index = (lua_Integer)step + 1});
    ATTEMPT(&errand, keel_list_splice(type, place->data, KEEL_END, 0, item, 1));
}

int kl_write_key(lua_State *L)
{
    place place;
    lua_settop(L, 3);
    locate(L, 1, &place);
    uint32_t step = check_step(L, &place);
    if (!place.row->writes)
        kl_fail(L, "cannot write %s, which is read-only here; a write term or parameter allows that",
                place.row->type->name);
    if (is_list(&place) && (lua_isnil(L, 3) || step == count_of(&place))) {
        resize_list(L, &place, step);
        return 0;
    }
    descend(L, &place, step);
    write_value(L, place.row, place.shape, place.data, 3, name_of(&place));
    return 0;
}
