/* keel.Game: running it, and what its host, a listener or an exclusive system may do. */
#include "classes.h"

#include <keel/modules/core.h>
#include <keel/modules/hierarchy.h>
#include <keel/modules/mode.h>

static int run(lua_State *L, bool (*action)(keel_game *game))
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 1)->target;
    kl_unlock(L, errand.realm);
    RUN(&errand, action(game));
    return 0;
}

static int start(lua_State *L)
{
    return run(L, keel_game_start);
}

static int update(lua_State *L)
{
    return run(L, keel_game_update);
}

static int render(lua_State *L)
{
    return run(L, keel_game_render);
}

static int flush(lua_State *L)
{
    return run(L, keel_game_flush);
}

static int stop(lua_State *L)
{
    return run(L, keel_game_stop);
}

static int advance(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 2)->target;
    int64_t elapsed = kl_check_duration(L, 2, "the time", true);
    kl_unlock(L, errand.realm);
    RUN(&errand, keel_game_advance(game, elapsed, NULL));
    return 0;
}

static int run_stage(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 2)->target;
    const char *stage = kl_check_text(L, 2);
    kl_unlock(L, errand.realm);
    RUN(&errand, keel_game_run_stage(game, stage));
    return 0;
}

static int enable(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    const char *name = kl_check_text(L, 2);
    bool on = kl_check_boolean(L, 3);
    ATTEMPT(&errand, keel_game_enable(game, name, on));
    return 0;
}

static int tick(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)keel_game_tick(kl_check_handle(L, &kl_game_class)->target));
    return 1;
}

/* ---- Resources, states, inputs and modes ---- */

static keel_data_info check_datum(lua_State *L, const keel_game *game)
{
    const char *name = kl_check_text(L, 2);
    keel_data_info datum;
    for (size_t index = 0; keel_game_data_at(game, index, &datum); index++)
        if (same_text(datum.type->name, name))
            return datum;
    kl_fail(L, "the game has no resource, state or input named \"%s\"", name);
}

static int get(lua_State *L)
{
    const handle *self = kl_check_handle(L, &kl_game_class);
    keel_data_info datum = check_datum(L, self->target);
    kl_push_value(L, self->realm, datum.type, datum.value);
    return 1;
}

static int set(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    keel_data_info datum = check_datum(L, game);
    bool input = datum.role == KEEL_DATA_INPUT;
    void *state = NULL;
    if (!input)
        ATTEMPT(&errand, (state = keel_game_edit_state(game, datum.type)));
    const void *value = kl_read_value(&errand, 3, datum.type, READ_AS_GIVEN);
    if (input)
        ATTEMPT(&errand, keel_game_set_input(game, datum.type, value));
    else
        kl_overwrite(&errand, shape_of_type(datum.type), state, value, keel_game_heap(game));
    kl_tidy(L, errand.realm);
    return 0;
}

static int mode(lua_State *L)
{
    errand errand;
    const keel_game *game = kl_enter(&errand, L, &kl_game_class, 2)->target;
    const keel_type *type = kl_check_type(L, errand.realm, 2);
    const keel_mode *found = NULL;
    ATTEMPT(&errand, (found = keel_game_mode(game, type)));
    kl_push_mode(L, errand.realm, type, found);
    return 1;
}

/* ---- Events ---- */

static int post(lua_State *L, bool (*deliver)(keel_game *, const keel_type *, const void *))
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    const keel_type *type = kl_check_type(L, errand.realm, 2);
    const void *event = kl_read_value(&errand, 3, type, READ_AS_GIVEN);
    ATTEMPT(&errand, deliver(game, type, event));
    return 0;
}

static int emit(lua_State *L)
{
    return post(L, keel_game_emit);
}

static int send(lua_State *L)
{
    return post(L, keel_game_send);
}

/* ---- Its parts, which last as long as the handle that they came from ---- */

#define DEFINE_PART(name, class, expression)                               \
    static int name(lua_State *L)                                          \
    {                                                                      \
        errand errand;                                                     \
        const handle *self = kl_enter(&errand, L, &kl_game_class, 1);      \
        keel_game *game = self->target;                                    \
        const void *part = NULL;                                           \
        ATTEMPT(&errand, (part = (expression)));                           \
        kl_new_handle(L, &class, self->realm, self->serial, (void *)part); \
        return 1;                                                          \
    }

DEFINE_PART(world, kl_world_class, keel_game_world(game))
DEFINE_PART(commands, kl_commands_class, keel_game_commands(game))
DEFINE_PART(timers, kl_timers_class, keel_game_timers(game))
DEFINE_PART(modes, kl_modes_class, keel_game_modes(game))
DEFINE_PART(hierarchy, kl_hierarchy_class, keel_game_links(game, KEEL_TYPE(keel_parent)))

static int stream(lua_State *L)
{
    errand errand;
    const handle *self = kl_enter(&errand, L, &kl_game_class, 2);
    const char *name = kl_check_text(L, 2);
    keel_random *found = NULL;
    ATTEMPT(&errand, (found = keel_game_random(self->target, name)));
    kl_new_handle(L, &kl_random_class, self->realm, self->serial, found);
    return 1;
}

static const luaL_Reg game_methods[] = {
    {"start", start},
    {"update", update},
    {"advance", advance},
    {"render", render},
    {"stop", stop},
    {"flush", flush},
    {"run_stage", run_stage},
    {"enable", enable},
    {"tick", tick},
    {"reload", kl_game_reload},
    {"get", get},
    {"set", set},
    {"mode", mode},
    {"emit", emit},
    {"send", send},
    {"world", world},
    {"commands", commands},
    {"timers", timers},
    {"modes", modes},
    {"hierarchy", hierarchy},
    {"random", stream},
    {"set_parent", kl_game_set_parent},
    {"define_prefab", kl_game_define_prefab},
    {"define_child", kl_game_define_child},
    {"define_variant", kl_game_define_variant},
    {"instantiate", kl_game_instantiate},
    {"capture", kl_capture},
    {"restore", kl_restore},
    {"hash", kl_hash},
    {"save", kl_save},
    {"load", kl_load},
    {"close", kl_close},
    {"__close", kl_close},
    {0},
};

const object_class kl_game_class = {"keel.Game", game_methods};
