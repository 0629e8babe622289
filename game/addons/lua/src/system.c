#include "system.h"

#include "classes.h"

#include <keel/modules/event.h>
#include <keel/modules/reaction.h>

enum {
    /* Keel's parameters begin with the realm's service, and then the change or notice, if there is one. */
    SUBJECT = 1,
    /* The reaction module takes two for itself. */
    MAX_PARAMETERS = KEEL_MAX_PARAMETERS - 4,
};

typedef struct scripted {
    realm *realm;
    system_sort sort;
    const char *key;
    const char *cleanup_key;
    keel_function body;
    keel_function cleanup;
    size_t first; /* of Keel's parameters, the first that the script declared */
    size_t count;
    parameter parameters[];
} scripted;

void *kl_keep_memory(errand *errand, size_t size)
{
    void *memory = NULL;
    ATTEMPT(errand, (memory = keel_builder_allocate(errand->realm->builder, size)));
    return memory;
}

const char *kl_keep_text(errand *errand, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(kl_keep_memory(errand, size), text, size);
}

static void push_function(lua_State *L, const realm *realm, const char *key)
{
    kl_push_table(L, realm, TABLE_FUNCTIONS);
    lua_getfield(L, -1, key);
    lua_remove(L, -2);
}

/* ---- Running ---- */

typedef struct occasion {
    const char *word;
    uint32_t bit;
} occasion;

static const occasion changes[] = {
    {"gained", KEEL_GAINED}, {"changed", KEEL_CHANGED}, {"lost", KEEL_LOST}, {0}};
static const occasion notices[] = {{"added", KEEL_NOTICE_ADDED},
                                   {"set", KEEL_NOTICE_SET},
                                   {"removing", KEEL_NOTICE_REMOVING},
                                   {"despawning", KEEL_NOTICE_DESPAWNING},
                                   {0}};

/* { entity = ..., kind = "gained" }, and for a notice its component too. */
static void push_subject(lua_State *L, system_sort sort, const void *subject)
{
    const keel_change *change = subject;
    const keel_notice *notice = subject;
    bool reactive = sort == SYSTEM_REACTIVE;
    const occasion *known = reactive ? changes : notices;
    while (known->word && known->bit != (reactive ? (uint32_t)change->kind : (uint32_t)notice->kind))
        known++;
    lua_createtable(L, 0, 3);
    kl_push_entity(L, reactive ? change->entity : notice->entity);
    lua_setfield(L, -2, "entity");
    lua_pushstring(L, known->word);
    lua_setfield(L, -2, "kind");
    lua_pushstring(L, !reactive && notice->component ? notice->component->name : NULL);
    lua_setfield(L, -2, "component");
}

typedef struct invocation {
    const scripted *system;
    const char *key;
    void *const *arguments;
} invocation;

static int invoke(lua_State *L)
{
    const invocation *invocation = lua_touserdata(L, 1);
    const scripted *system = invocation->system;
    void *const *arguments = invocation->arguments + system->first;
    int count = (int)system->count;
    luaL_checkstack(L, 3 * count + LUA_MINSTACK, NULL);
    for (int index = 0; index < count; index++)
        kl_push_argument(L, system->realm, &system->parameters[index], arguments[index]);

    push_function(L, system->realm, invocation->key);
    int function = lua_gettop(L);
    if (system->sort != SYSTEM_PLAIN)
        push_subject(L, system->sort, invocation->arguments[SUBJECT]);
    for (int index = 0; index < count; index++)
        lua_pushvalue(L, 2 + 2 * index);
    lua_call(L, lua_gettop(L) - function, 0);

    while (count-- > 0)
        kl_return_argument(L, &system->parameters[count], arguments[count]);
    return 0;
}

static bool run_body(keel_call *call, void *const *arguments)
{
    const scripted *system = keel_call_context(call);
    return kl_call_back(system->realm, call, NULL, invoke, &(invocation){system, system->key, arguments});
}

static bool run_cleanup(keel_call *call, void *const *arguments)
{
    const scripted *system = keel_call_context(call);
    return kl_call_back(system->realm, call, NULL, invoke,
                        &(invocation){system, system->cleanup_key, arguments});
}

/* ---- Adding ---- */

static scripted *read_system(errand *errand, system_sort sort, const char *key)
{
    lua_State *L = errand->L;
    size_t count = lua_rawlen(L, 3);
    if (count > MAX_PARAMETERS)
        kl_fail(L, "%s has %zu parameters, and the limit is %d", key, count, MAX_PARAMETERS);
    scripted *system = kl_keep_memory(errand, sizeof *system + count * sizeof(parameter));
    system->realm = errand->realm;
    system->sort = sort;
    system->key = kl_keep_text(errand, key);
    system->count = count;

    keel_parameter *declared = kl_keep_memory(errand, (count + 2) * sizeof *declared);
    declared[system->first++] =
        (keel_parameter){.kind = "service_write", .name = "interpreter", .type = &errand->realm->service};
    if (sort != SYSTEM_PLAIN)
        declared[system->first++] =
            (keel_parameter){.kind = sort == SYSTEM_REACTIVE ? "change" : "notice", .name = "subject"};
    for (int index = 0, top = lua_gettop(L); index < (int)count; index++, lua_settop(L, top)) {
        if (lua_rawgeti(L, 3, index + 1) != LUA_TSTRING)
            kl_fail(L, "parameter %d of %s must be a string, such as \"commands\"", index + 1, key);
        system->parameters[index] =
            kl_read_parameter(errand, kl_check_text(L, -1), &declared[system->first + index]);
    }
    system->body = (keel_function){kl_keep_text(errand, lua_tostring(L, 2)), KEEL_FUNCTION_SYSTEM, run_body,
                                   declared, system->first + count};
    return system;
}

/* `on`, as in "gained, changed". */
static uint32_t read_occasions(lua_State *L, const occasion *all, const char *choices)
{
    uint32_t bits = 0;
    for (const char *text = kl_text_option(L, 3, "on"); text && *text; text += *text == ',') {
        const char *word = kl_push_word(L, &text);
        if (!word)
            continue;
        const occasion *known = all;
        while (known->word && !same_text(known->word, word))
            known++;
        if (!known->word)
            kl_fail(L, "the option on lists some of %s, not \"%s\"", choices, word);
        bits |= known->bit;
        lua_pop(L, 1);
    }
    return bits;
}

static keel_system_desc read_desc(lua_State *L, scripted *system)
{
    keel_system_desc desc = {.context = system};
    desc.after = kl_text_option(L, 3, "after");
    desc.before = kl_text_option(L, 3, "before");
    desc.sets = kl_text_option(L, 3, "sets");
    desc.disabled = kl_flag_option(L, 3, "disabled");
    desc.calling_thread = kl_flag_option(L, 3, "calling_thread");
    const char *during = kl_text_option(L, 3, "during");
    if (during)
        desc.sets = lua_pushfstring(L, "%s%skeel.mode, %s, keel.mode", desc.sets ? desc.sets : "",
                                    desc.sets ? ", " : "", during);
    return desc;
}

void kl_add_system(errand *errand, system_sort sort, const char *key, const char *cleanup_key)
{
#define SCHEDULING "stage, after, before, sets, during, disabled, calling_thread"
    static const char *const options[] = {
        [SYSTEM_PLAIN] = SCHEDULING,
        [SYSTEM_REACTIVE] = ("component, on, cleanup, " SCHEDULING),
        [SYSTEM_OBSERVER] = "component, on, sets, during, disabled",
    };
#undef SCHEDULING
    lua_State *L = errand->L;
    keel_builder *builder = errand->realm->builder;
    kl_check_options(L, 3, options[sort], true);
    scripted *system = read_system(errand, sort, key);
    const keel_system_desc desc = read_desc(L, system);
    const char *stage = kl_text_option(L, 3, "stage");
    stage = stage ? stage : KEEL_UPDATE;
    const char *name = kl_text_option(L, 3, "component");
    const keel_type *component = name ? kl_require_type(L, errand->realm, name) : NULL;

    if (sort == SYSTEM_PLAIN) {
        ATTEMPT(errand, keel_builder_add_system(builder, stage, &system->body, &desc));
    } else if (sort == SYSTEM_OBSERVER) {
        uint32_t on = read_occasions(L, notices, "added, set, removing and despawning");
        if (!on)
            kl_fail(L, "%s needs the option on: added, set, removing or despawning", key);
        ATTEMPT(errand, keel_builder_add_observer(builder, &system->body,
                                                  &(keel_observer_desc){component, on, desc}));
    } else {
        if (!component)
            kl_fail(L, "%s needs the option component", key);
        keel_reactive_desc reactive = {component, read_occasions(L, changes, "gained, changed and lost"),
                                       NULL, desc};
        if (cleanup_key) {
            system->cleanup_key = kl_keep_text(errand, cleanup_key);
            system->cleanup = system->body;
            system->cleanup.run = run_cleanup;
            reactive.cleanup = &system->cleanup;
        }
        ATTEMPT(errand, keel_builder_add_reactive(builder, stage, &system->body, &reactive));
    }
}

/* ---- Listeners ---- */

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
    push_function(L, realm, hearing->listener->key);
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
