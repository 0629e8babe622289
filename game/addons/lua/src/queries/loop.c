/* Opening and closing loops, and query:each. */
#include "loop.h"

#include "values/held.h"

/* User values. Each view then has two: its row, or the value that it has lent and that value's bytes. */
enum {
    LOOP_QUERY = 1,
    LOOP_THREAD,
    LOOP_VIEWS
};

static int slot_of(uint32_t view)
{
    return LOOP_VIEWS + 2 * (int)view;
}

static void close_loop(loop *loop)
{
    if (!loop->link)
        return;
    *loop->link = loop->next;
    if (loop->next)
        loop->next->link = loop->link;
    loop->link = NULL;
    loop->quick_rows = 0;
    for (view *view = loop->views; view < loop->views + loop->view_count; view++) {
        view->lent = false;
        if (view->row)
            kl_close_row(view->row);
    }
    keel_iterator_close(&loop->iterator);
}

void kl_close_loops(realm *realm, uint64_t serial)
{
    for (loop *open = realm->loops, *next = NULL; open; open = next) {
        next = open->next;
        if (open->serial >= serial)
            close_loop(open);
    }
}

void kl_close_failed_loops(realm *realm)
{
    for (loop *open = realm->loops, *next = NULL; open; open = next) {
        next = open->next;
        if (lua_status(open->thread) > LUA_YIELD)
            close_loop(open);
    }
}

/* Stores the data that the script has changed in the latest row. The loop is at that stack index. */
static void take_back(lua_State *L, loop *loop, int index)
{
    for (uint32_t at = 0; at < loop->view_count; at++) {
        view *view = &loop->views[at];
        if (!view->lent)
            continue;
        kl_check_realm(L, loop->realm);
        view->lent = false;
        lua_getiuservalue(L, index, slot_of(at));
        lua_getiuservalue(L, index, slot_of(at) + 1);
        kl_return_held(L, view->type, (cell *)view->first + loop->next_row - 1, view->writes);
    }
}

static int take_back_argument(lua_State *L)
{
    take_back(L, lua_touserdata(L, 1), 1);
    return 0;
}

static int leave(lua_State *L);
static int collect(lua_State *L);

static const luaL_Reg loop_methods[] = {
    {"__close", leave},
    {"__gc", collect},
    {0},
};

static const object_class loop_class = {"keel.Loop", loop_methods};

static int leave(lua_State *L)
{
    loop *loop = kl_check_object(L, 1, &loop_class);
    bool failing = !lua_isnoneornil(L, 2);
    if (!loop->link)
        return 0;
    lua_pushcfunction(L, take_back_argument);
    lua_pushvalue(L, 1);
    int status = lua_pcall(L, 1, 0, 0);
    close_loop(loop);
    return status == LUA_OK || failing ? 0 : lua_error(L);
}

static int collect(lua_State *L)
{
    close_loop(kl_check_object(L, 1, &loop_class));
    return 0;
}

static void add_view(lua_State *L, loop *loop, const keel_term *term, uint32_t column)
{
    const keel_type *type = term->component;
    view *fresh = &loop->views[loop->view_count];
    *fresh = (view){.type = type, .column = column, .writes = is_written(term)};
    if (type->size && !kl_is_held(type)) {
        fresh->row = kl_new_row(L, loop->realm, type, keel_world_heap(loop->realm->world), fresh->writes);
        lua_setiuservalue(L, -2, slot_of(loop->view_count));
    }
    loop->view_count++;
}

loop *kl_open_loop(lua_State *L)
{
    realm *realm = NULL;
    const query *query = kl_check_query(L, &realm);
    size_t size = sizeof(loop) + query->term_count * sizeof(view);
    loop *fresh =
        kl_new_object(L, &loop_class, size + keel_query_batch_size(query->query), slot_of(query->term_count));
    fresh->batch = (keel_batch *)((char *)fresh + size);
    fresh->realm = realm;
    fresh->thread = L;
    fresh->serial = realm->scope.serial;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, LOOP_QUERY);
    lua_pushthread(L);
    lua_setiuservalue(L, -2, LOOP_THREAD);
    for (uint32_t index = 0, column = 0; index < query->term_count;
         column += columns_of(&query->terms[index++]))
        if (has_view(&query->terms[index]))
            add_view(L, fresh, &query->terms[index], column);

    errand errand;
    kl_open_errand(&errand, L, realm);
    ATTEMPT(&errand, keel_iterator_open(&fresh->iterator, query->query, NULL));
    fresh->next = realm->loops;
    fresh->link = &realm->loops;
    if (fresh->next)
        fresh->next->link = &fresh->next;
    realm->loops = fresh;
    lua_pop(L, 1);
    return fresh;
}

bool kl_next_batch(loop *loop)
{
    if (!keel_iterator_next(&loop->iterator, loop->batch)) {
        loop->finished = true;
        close_loop(loop);
        return false;
    }
    bool quick = loop->view_count < LUA_MINSTACK;
    for (view *view = loop->views; view < loop->views + loop->view_count; view++) {
        view->first = keel_batch_column(loop->batch, view->column);
        quick &= view->row && view->first;
        if (!view->row)
            continue;
        view->row->index = 0;
        if (!view->first)
            kl_close_row(view->row);
        else if (is_whole(view->type))
            kl_point_row_at_structs(view->row, view->first);
        else
            kl_point_row_at_columns(view->row, loop->batch, view->column);
    }
    loop->next_row = 0;
    loop->quick_rows = quick ? loop->batch->count : 0;
    return true;
}

/* ---- each ---- */

#define LOOP_UPVALUE lua_upvalueindex(1)
#define ROW_UPVALUE(view) lua_upvalueindex(2 + (int)(view))

static void push_view(lua_State *L, loop *loop, uint32_t at, uint32_t index)
{
    view *view = &loop->views[at];
    if (!view->first) {
        lua_pushnil(L);
    } else if (view->row) {
        view->row->index = index;
        lua_pushvalue(L, ROW_UPVALUE(at));
    } else if (!view->type->size) {
        lua_pushboolean(L, true);
    } else {
        kl_lend_held(L, loop->realm, view->type, (const cell *)view->first + index);
        lua_setiuservalue(L, LOOP_UPVALUE, slot_of(at) + 1);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, LOOP_UPVALUE, slot_of(at));
        view->lent = loop->link;
    }
}

__attribute__((noinline)) static int step_slowly(lua_State *L, loop *loop)
{
    if (loop->finished)
        return 0;
    kl_check_realm(L, loop->realm);
    take_back(L, loop, LOOP_UPVALUE);
    if (!loop->link)
        kl_fail(L, "this loop has been closed; one that a system opens ends when that system returns");
    if (loop->next_row == loop->batch->count && !kl_next_batch(loop))
        return 0;

    luaL_checkstack(L, (int)loop->view_count + LUA_MINSTACK, NULL);
    uint32_t index = loop->next_row++;
    kl_push_entity(L, loop->batch->entities[index]);
    for (uint32_t at = 0; at < loop->view_count; at++)
        push_view(L, loop, at, index);
    return 1 + (int)loop->view_count;
}

static int step(lua_State *L)
{
    loop *loop = lua_touserdata(L, LOOP_UPVALUE);
    uint32_t index = loop->next_row;
    if (UNLIKELY(index >= loop->quick_rows))
        return step_slowly(L, loop);
    loop->next_row++;
    lua_pushinteger(L, (lua_Integer)loop->batch->entities[index]);
    uint32_t count = loop->view_count;
    for (uint32_t at = 0; at < count; at++) {
        loop->views[at].row->index = index;
        lua_pushvalue(L, ROW_UPVALUE(at));
    }
    return 1 + (int)count;
}

int kl_query_each(lua_State *L)
{
    lua_settop(L, 1);
    const loop *loop = kl_open_loop(L);
    luaL_checkstack(L, (int)loop->view_count + LUA_MINSTACK, NULL);
    lua_pushvalue(L, 2);
    for (uint32_t at = 0; at < loop->view_count; at++)
        lua_getiuservalue(L, 2, slot_of(at));
    lua_pushcclosure(L, step, 1 + (int)loop->view_count);
    lua_pushnil(L);
    lua_pushnil(L);
    lua_pushvalue(L, 2);
    return 4;
}
