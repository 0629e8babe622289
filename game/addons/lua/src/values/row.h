/* Rows: a stored value that a script reads and writes in place, as `position.x`.
 *
 * A loop makes one row for each term and moves it along, so nothing is allocated for an entity. A field that
 * is not a single value gives a member, which holds the way from its row and no address, and so is safe
 * however the row's lists change. */
#ifndef KL_ROW_H
#define KL_ROW_H

#include "value.h"

#include <float.h>
#include <math.h>

typedef struct row_field {
    const void *key; /* the address of its name, which Lua has interned */
    unsigned char *first;
    uint32_t stride;
    keel_kind scalar; /* KEEL_KIND_STRUCT unless it is one number */
} row_field;

typedef struct row {
    const object_class *class;
    size_t index;
    /* How many fields the short paths may search: all, or none. */
    uint32_t readable;
    uint32_t writable;
    realm *realm;
    const keel_type *type;
    const keel_heap *heap;
    bool writes;
    row_field fields[];
} row;

static inline void *row_address(const row *row, const row_field *field)
{
    return field->first + row->index * field->stride;
}

/* Stores a number that fits. False, with no error, for anything else. */
static inline bool write_number(lua_State *L, int index, keel_kind kind, void *to)
{
    if (LIKELY(kind == KEEL_KIND_FLOAT || kind == KEEL_KIND_DOUBLE)) {
        if (UNLIKELY(lua_type(L, index) != LUA_TNUMBER))
            return false;
        lua_Number number = lua_tonumber(L, index);
        if (kind == KEEL_KIND_DOUBLE)
            *(double *)to = number;
        else if (LIKELY(fabs(number) <= FLT_MAX))
            *(float *)to = (float)number;
        else
            return false;
        return true;
    }
    if (!is_integer(kind) || !lua_isinteger(L, index))
        return false;
    lua_Integer integer = lua_tointeger(L, index);
    integer_range range = kl_integer_range(kind);
    bool fits = integer >= range.low && integer <= range.high;
    if (fits)
        store_integer(kind, to, integer);
    return fits;
}

/* Pushes one that is closed until it is pointed at something. */
row *kl_new_row(lua_State *L, realm *realm, const keel_type *type, const keel_heap *heap, bool writes);
void kl_point_row_at_structs(row *row, void *first);
void kl_point_row_at_columns(row *row, const keel_batch *batch, size_t first_column);
void kl_close_row(row *row);

/* Pushes a row over one struct, for the scope that is running. */
void kl_lend_row(lua_State *L, realm *realm, const keel_type *type, void *value, bool writes);
/* Closes those that were lent after the first `kept`. It does not raise. */
void kl_recall_rows(lua_State *L, realm *realm, lua_Integer kept);

/* NULL if the value is anything else. */
row *kl_test_row(lua_State *L, int index);
row *kl_check_open_row(lua_State *L, int index);
/* Its fields, side by side in the errand's memory. */
const void *kl_gather_row(errand *errand, const row *row);

/* ---- member.c ---- */

/* __index, __newindex and __pairs, for a row or a member. */
int kl_read_key(lua_State *L);
int kl_write_key(lua_State *L);
int kl_list_keys(lua_State *L);

/* Stores the value at that stack index in a field of an open row. */
void kl_write_row_field(lua_State *L, const row *row, uint32_t field, int index);

/* If the value is a row or a member, pushes a copy of it as tables. */
bool kl_push_row_copy(lua_State *L, int index);

#endif
