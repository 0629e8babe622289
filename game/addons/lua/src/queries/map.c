/* query:map, which hands a function each row's fields, and stores what it returns. */
#include "loop.h"
#include "values/held.h"

/* One argument of the function. */
typedef struct mapped {
    const view *view;
    const row *row;
    const row_field *field;
    uint32_t index;
} mapped;

static void push_mapped(lua_State *L, const loop *loop, const mapped *mapped)
{
    const row *row = mapped->row;
    if (UNLIKELY(!mapped->view->first))
        lua_pushnil(L);
    else if (LIKELY(mapped->field->scalar == KEEL_KIND_FLOAT))
        lua_pushnumber(L, *(const float *)row_address(row, mapped->field));
    else
        kl_push_shape(L, loop->realm, shape_of_field(&row->type->fields[mapped->index]),
                      row_address(row, mapped->field));
}

static void store_mapped(lua_State *L, const mapped *mapped, int result)
{
    const row *row = mapped->row;
    if (LIKELY(mapped->view->first) &&
        UNLIKELY(!write_number(L, result, mapped->field->scalar, row_address(row, mapped->field))) &&
        !lua_isnil(L, result))
        kl_write_row_field(L, row, mapped->index, result);
}

/* Pushes the fields of all views, or of those that write. */
static const mapped *push_fields(lua_State *L, const loop *loop, bool written, int *count)
{
    size_t most = 0;
    for (uint32_t at = 0; at < loop->view_count; at++)
        most += loop->views[at].type->field_count;
    mapped *fields = lua_newuserdatauv(L, most * sizeof *fields, 0);
    *count = 0;
    for (const view *view = loop->views; view < loop->views + loop->view_count; view++) {
        if (kl_is_held(view->type))
            kl_fail(L, "%s holds a Lua value, and has no fields to map; use each", view->type->name);
        for (uint32_t index = 0; index < view->type->field_count && (view->writes || !written); index++)
            fields[(*count)++] = (mapped){view, view->row, &view->row->fields[index], index};
    }
    return fields;
}

int kl_query_map(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_settop(L, 2);
    loop *loop = kl_open_loop(L);
    lua_toclose(L, 3);
    int input_count = 0;
    int output_count = 0;
    const mapped *inputs = push_fields(L, loop, false, &input_count);
    const mapped *outputs = push_fields(L, loop, true, &output_count);
    luaL_checkstack(L, input_count + LUA_MINSTACK, NULL);

    const int top = lua_gettop(L);
    while (kl_next_batch(loop)) {
        for (uint32_t index = 0; index < loop->batch->count; index++) {
            for (const view *view = loop->views; view < loop->views + loop->view_count; view++)
                if (view->row)
                    view->row->index = index;
            lua_pushvalue(L, 2);
            for (int at = 0; at < input_count; at++)
                push_mapped(L, loop, &inputs[at]);
            lua_pushinteger(L, (lua_Integer)loop->batch->entities[index]);
            lua_call(L, input_count + 1, output_count);
            for (int at = 0; at < output_count; at++)
                store_mapped(L, &outputs[at], top + 1 + at);
            lua_settop(L, top);
        }
    }
    return 0;
}
