/* Lua functions that hear events. */
#include "classes/classes.h"
#include "system.h"

#include <keel/modules/event.h>

typedef struct listener {
    struct listener *next;
    realm *realm;
    const keel_type *type;
    const char *key;
    keel_subscription subscription;
} listener;

typedef struct hearing {
    const listener *listener;
    const void *event;
} hearing;

static int invoke_listener(lua_State *L)
{
    const hearing *hearing = lua_touserdata(L, 1);
    realm *realm = hearing->listener->realm;
    if (!kl_push_function(L, realm, hearing->listener->key))
        return 0;
    kl_push_value(L, realm, hearing->listener->type, hearing->event);
    kl_new_handle(L, &kl_game_class, realm, realm->scope.serial, realm->game);
    lua_call(L, 2, 0);
    return 0;
}

static void hear(keel_game *game, const void *event, void *context)
{
    (void)game;
    const listener *self = context;
    kl_call_back(self->realm, NULL, self->key, invoke_listener, &(hearing){self, event});
}

void kl_add_listener(errand *errand, const keel_type *event, const char *key)
{
    listener *fresh = kl_keep_memory(errand, sizeof *fresh);
    *fresh = (listener){.realm = errand->realm, .type = event, .key = kl_keep_text(errand, key)};
    listener **end = &errand->realm->listeners;
    while (*end)
        end = &(*end)->next;
    *end = fresh;
}

bool kl_subscribe_listeners(realm *realm)
{
    /* A start that fails can be tried again. */
    for (listener *next = realm->listeners; next; next = next->next) {
        if (!next->subscription)
            next->subscription = keel_game_subscribe(realm->game, next->type, hear, next);
        if (!next->subscription)
            return false;
    }
    return true;
}
