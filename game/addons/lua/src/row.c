#include "row.h"

enum {
    /* A field and an index for each level. */
    MAX_STEPS = 2 * (KEEL_MAX_NESTING + 1),
    /* User values. The names of the fields follow, which keeps their addresses. */
    ROW_REALM = 1,
    ROW_NAME,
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

static int read_quickly(lua_State *L);
static int write_quickly(lua_State *L);
static int read_key(lua_State *L);
static int write_key(lua_State *L);
static int count_keys(lua_State *L);
static int list_keys(lua_State *L);
static int format(lua_State *L);

static const luaL_Reg row_methods[] = {
    {"__index", read_quickly},
    {"__newindex", write_quickly},
    {"__pairs", list_keys},
    {"__tostring", format},
    {0},
};

static const object_class row_class = {"keel.Row", row_methods};
static const luaL_Reg member_methods[] = {
    {"__index", read_key}, {"__newindex", write_key}, {"__len", count_keys}, {"__pairs", list_keys}, {0},
};

static const object_class member_class = {"keel.Member", member_methods};

/* ---- Making rows ---- */

row *kl_new_row(lua_State *L, realm *realm, const keel_type *type, const keel_heap *heap, bool writes)
{
    row *fresh = kl_new_object(L, &row_class, sizeof *fresh + type->field_count * sizeof(row_field),
                               ROW_NAME + (int)type->field_count);
    fresh->realm = realm;
    fresh->type = type;
    fresh->heap = heap;
    fresh->writes = writes;
    kl_push_realm(L, realm);
    lua_setiuservalue(L, -2, ROW_REALM);
    lua_pushstring(L, type->name);
    lua_setiuservalue(L, -2, ROW_NAME);
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        lua_pushstring(L, field->name);
        fresh->fields[index].key = lua_topointer(L, -1);
        fresh->fields[index].scalar = keel_field_length(field) == 1 ? field->type->kind : KEEL_KIND_STRUCT;
        lua_setiuservalue(L, -2, ROW_NAME + 1 + (int)index);
    }
    return fresh;
}

static void open_row(row *row)
{
    row->readable = row->type->field_count;
    row->writable = row->writes ? row->readable : 0;
}

void kl_point_row_at_structs(row *row, void *first)
{
    for (uint32_t index = 0; index < row->type->field_count; index++) {
        row->fields[index].first = (unsigned char *)first + row->type->fields[index].offset;
        row->fields[index].stride = row->type->size;
    }
    open_row(row);
}

void kl_point_row_at_columns(row *row, const keel_batch *batch, size_t first_column)
{
    for (uint32_t index = 0; index < row->type->field_count; index++) {
        row->fields[index].first = keel_batch_column(batch, first_column + index);
        row->fields[index].stride = keel_field_size(&row->type->fields[index]);
    }
    open_row(row);
}

void kl_close_row(row *row)
{
    row->readable = row->writable = 0;
}

void kl_lend_row(lua_State *L, realm *realm, const keel_type *type, void *value, bool writes)
{
    row *lent = kl_new_row(L, realm, type, keel_game_heap(realm->game), writes);
    kl_push_table(L, realm, TABLE_LENT);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, realm->lent_rows + 1);
    lua_pop(L, 1);
    realm->lent_rows++;
    kl_point_row_at_structs(lent, value);
}

void kl_recall_rows(lua_State *L, realm *realm, lua_Integer kept)
{
    if (realm->lent_rows == kept)
        return;
    kl_push_table(L, realm, TABLE_LENT);
    for (; realm->lent_rows > kept; realm->lent_rows--) {
        lua_rawgeti(L, -1, realm->lent_rows);
        kl_close_row(lua_touserdata(L, -1));
        lua_pushnil(L);
        lua_rawseti(L, -3, realm->lent_rows);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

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
    row *row = place->row = kl_check_object(L, place->row_index, &row_class);
    if (!row->readable) {
        lua_getiuservalue(L, place->row_index, ROW_NAME);
        kl_fail(L, "this row of %s is used after its loop or system has ended; keep the entity, or keel.copy",
                lua_tostring(L, -1));
    }
    kl_check_realm(L, row->realm);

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

__attribute__((noinline)) static int read_key(lua_State *L)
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

static int list_keys(lua_State *L)
{
    lua_settop(L, 1);
    lua_pushcfunction(L, next_key);
    lua_insert(L, 1);
    return 2;
}

/* The row's fields, side by side. */
static const void *gather(errand *errand, const row *row)
{
    unsigned char *whole = kl_take(errand, row->type->size, row->type->alignment);
    for (uint32_t at = 0; at < row->type->field_count; at++)
        memcpy(whole + row->type->fields[at].offset, row_address(row, &row->fields[at]),
               keel_field_size(&row->type->fields[at]));
    return whole;
}

/* "Position{x: 1, y: 2}" */
static int format(lua_State *L)
{
    const row *row = kl_check_object(L, 1, &row_class);
    lua_getiuservalue(L, 1, ROW_NAME);
    const char *name = lua_tostring(L, -1);
    if (!row->readable) {
        lua_pushfstring(L, "%s (a row whose loop or system has ended)", name);
        return 1;
    }
    kl_check_realm(L, row->realm);
    errand errand;
    kl_open_errand(&errand, L, row->realm);
    const void *whole = gather(&errand, row);
    size_t size = keel_value_format(row->type, whole, NULL, 0) + 1;
    char *text = kl_take(&errand, size, 1);
    keel_value_format(row->type, whole, text, size);
    lua_pushfstring(L, "%s%s", name, text);
    return 1;
}

bool kl_push_row_copy(lua_State *L, int index)
{
    if (!kl_test_object(L, index, &row_class) && !kl_test_object(L, index, &member_class))
        return false;
    int top = lua_gettop(L);
    place place;
    locate(L, index, &place);
    errand errand;
    kl_open_errand(&errand, L, place.row->realm);
    kl_push_shape(L, errand.realm, place.shape, place.data ? place.data : gather(&errand, place.row));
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

__attribute__((noinline)) static int write_key(lua_State *L)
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

/* ---- The short paths ----
 *
 * A script's loop spends most of its time getting into these two and out again, and each call to Lua's API
 * counts. So they know a row by its first word alone, and a field by the address of its name. Whatever they
 * do not expect, errors included, goes the long way. */

static int read_quickly(lua_State *L)
{
    const row *row = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    if (UNLIKELY(!row || row->class != &row_class))
        return read_key(L);
    for (const row_field *field = row->fields, *end = field + row->readable; field < end; field++) {
        if (field->key != key)
            continue;
        const void *from = row_address(row, field);
        if (LIKELY(field->scalar == KEEL_KIND_FLOAT))
            lua_pushnumber(L, *(const float *)from);
        else if (field->scalar == KEEL_KIND_DOUBLE)
            lua_pushnumber(L, *(const double *)from);
        else if (is_integer(field->scalar) || field->scalar == KEEL_KIND_ENTITY)
            lua_pushinteger(L, load_integer(field->scalar, from));
        else if (field->scalar == KEEL_KIND_BOOL)
            lua_pushboolean(L, *(const unsigned char *)from);
        else
            break;
        return 1;
    }
    return read_key(L);
}

static int write_quickly(lua_State *L)
{
    const row *row = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    if (UNLIKELY(!row || row->class != &row_class))
        return write_key(L);
    for (const row_field *field = row->fields, *end = field + row->writable; field < end; field++)
        if (field->key == key && LIKELY(write_number(L, 3, field->scalar, row_address(row, field))))
            return 0;
    return write_key(L);
}
