/* A realm as a service of its game: how it learns of the game's start, ticks and end. */
#include "building/builder.h"
#include "building/system.h"
#include "queries/query.h"
#include "values/held.h"

#include <keel/modules/core.h>
#include <keel/modules/prefab.h>

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_prefab_module);
}

static const keel_module module = {.name = "keel.lua", .install = install};

static void *meet_game(keel_game *game, void *context)
{
    realm *realm = context;
    realm->builder = NULL;
    realm->game = game;
    realm->world = keel_game_world(game);
    realm->last_words = *keel_game_error_handler(game);
    return realm;
}

static bool start(void *realm)
{
    return kl_subscribe_listeners(realm);
}

static int reap(lua_State *L)
{
    kl_reap(L, lua_touserdata(L, 1));
    return 0;
}

/* A script that is the host does this itself, after the call that ran the tick. */
static void after_tick(void *service)
{
    realm *realm = service;
    if (!realm->embedded)
        return;
    kl_sweep_queries(realm);
    if (realm->keepers)
        kl_call_back(realm, NULL, realm->service.name, reap, realm);
}

static void part_from_game(void *service)
{
    realm *realm = service;
    kl_close_loops(realm, 0);
    kl_forget_queries(realm);
    realm->game = NULL;
    realm->world = NULL;
}

bool kl_attach_realm(realm *realm, keel_builder *builder, const char *name)
{
    realm->builder = builder;
    realm->service = (keel_type){.name = name, .alignment = 1};
    return keel_add_module(builder, module) &&
           keel_builder_add_service(builder, &realm->service,
                                    &(keel_service_desc){.create = meet_game,
                                                         .context = realm,
                                                         .start = start,
                                                         .after_tick = after_tick,
                                                         .dispose = part_from_game});
}
