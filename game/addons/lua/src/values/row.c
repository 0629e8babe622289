/* Making rows, and the short paths to their numbers. */
#include "row.h"

enum {
    /* User values. The names of the fields follow, which keeps their addresses. */
    ROW_REALM = 1,
    ROW_NAME,
};

static int read_quickly(lua_State *L);
static int write_quickly(lua_State *L);
static int format(lua_State *L);

static const luaL_Reg row_methods[] = {
    {"__index", read_quickly},
    {"__newindex", write_quickly},
    {"__pairs", kl_list_keys},
    {"__tostring", format},
    {0},
};

static const object_class row_class = {"keel.Row", row_methods};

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

/* ---- A whole row ---- */

row *kl_test_row(lua_State *L, int index)
{
    return kl_test_object(L, index, &row_class);
}

row *kl_check_open_row(lua_State *L, int index)
{
    row *row = kl_check_object(L, index, &row_class);
    if (!row->readable) {
        lua_getiuservalue(L, index, ROW_NAME);
        kl_fail(L, "this row of %s is used after its loop or system has ended; keep the entity, or keel.copy",
                lua_tostring(L, -1));
    }
    kl_check_realm(L, row->realm);
    return row;
}

const void *kl_gather_row(errand *errand, const row *row)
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
    const void *whole = kl_gather_row(&errand, row);
    size_t size = keel_value_format(row->type, whole, NULL, 0) + 1;
    char *text = kl_take(&errand, size, 1);
    keel_value_format(row->type, whole, text, size);
    lua_pushfstring(L, "%s%s", name, text);
    return 1;
}

/* ---- The short paths ----
 *
 * A script's loop spends most of its time getting into these two and out again, and each call to Lua's API
 * counts. So they know a row by its first word alone, and a field by the address of its name. Whatever they
 * do not expect, errors included, goes the long way, through member.c. */

static int read_quickly(lua_State *L)
{
    const row *row = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    if (UNLIKELY(!row || row->class != &row_class))
        return kl_read_key(L);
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
    return kl_read_key(L);
}

static int write_quickly(lua_State *L)
{
    const row *row = lua_touserdata(L, 1);
    const void *key = lua_topointer(L, 2);
    if (UNLIKELY(!row || row->class != &row_class))
        return kl_write_key(L);
    for (const row_field *field = row->fields, *end = field + row->writable; field < end; field++)
        if (field->key == key && LIKELY(write_number(L, 3, field->scalar, row_address(row, field))))
            return 0;
    return kl_write_key(L);
}
