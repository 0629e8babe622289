/* Running a system's functions. */
#include "routine.h"

#include <keel/modules/reaction.h>

const occasion kl_changes[] = {{"gained", KEEL_GAINED}, {"changed", KEEL_CHANGED}, {"lost", KEEL_LOST}, {0}};
const occasion kl_notices[] = {{"added", KEEL_NOTICE_ADDED},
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
    const occasion *known = reactive ? kl_changes : kl_notices;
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
    const routine *routine;
    void *const *arguments;
    bool result;
} invocation;

static int invoke(lua_State *L)
{
    invocation *invocation = lua_touserdata(L, 1);
    const scripted *system = invocation->system;
    const routine *routine = invocation->routine;
    if (!kl_push_function(L, system->realm, system->body.key))
        return 0;

    void *const *arguments = invocation->arguments + routine->first;
    int count = (int)(routine->function.parameter_count - routine->first);
    luaL_checkstack(L, 3 * count + LUA_MINSTACK, NULL);
    int lent = lua_gettop(L) + 1;
    for (int index = 0; index < count; index++)
        kl_push_argument(L, system->realm, &routine->parameters[index], arguments[index]);

    kl_push_function(L, system->realm, routine->key);
    int function = lua_gettop(L);
    if (routine->first > SUBJECT)
        push_subject(L, system->sort, invocation->arguments[SUBJECT]);
    for (int index = 0; index < count; index++)
        lua_pushvalue(L, lent + 2 * index);
    lua_call(L, lua_gettop(L) - function, LUA_MULTRET);
    if (routine == &system->condition && lua_gettop(L) < function)
        kl_fail(L, "its condition returned nothing; it must say whether the system is to run");
    invocation->result = lua_toboolean(L, function);
    lua_settop(L, function - 1);

    while (count-- > 0)
        kl_return_argument(L, &routine->parameters[count], arguments[count]);
    return 0;
}

static bool run(keel_call *call, const scripted *system, const routine *routine, void *const *arguments)
{
    invocation invocation = {system, routine, arguments, false};
    return kl_call_back(system->realm, call, NULL, invoke, &invocation) && invocation.result;
}

bool kl_run_body(keel_call *call, void *const *arguments)
{
    const scripted *system = keel_call_context(call);
    return run(call, system, &system->body, arguments);
}

bool kl_run_cleanup(keel_call *call, void *const *arguments)
{
    const scripted *system = keel_call_context(call);
    return run(call, system, &system->cleanup, arguments);
}

/* It is asked under its system's access, which includes the interpreter. */
bool kl_run_condition(keel_call *call, void *const *arguments)
{
    const scripted *system = keel_call_context(call);
    return run(call, system, &system->condition, arguments);
}
