/* Adding a system, as a script declares it. */
#include "routine.h"

#include "values/value.h"

#include <keel/modules/mode.h>
#include <keel/modules/reaction.h>

enum {
    /* The reaction module takes two for itself. */
    MAX_PARAMETERS = KEEL_MAX_PARAMETERS - 4
};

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

static const char *push_part_key(lua_State *L, const char *part, const char *key)
{
    return lua_pushfstring(L, "%s of %s", part, key);
}

/* Locals are saved by name, and two may be of one type. */
static void number_local(errand *errand, keel_parameter *declared, size_t index)
{
    int ordinal = 1;
    for (size_t earlier = 0; earlier < index; earlier++)
        ordinal +=
            same_text(declared[earlier].kind, "local") && declared[earlier].type == declared[index].type;
    if (ordinal > 1 && same_text(declared[index].kind, "local"))
        declared[index].name =
            kl_keep_text(errand, lua_pushfstring(errand->L, "%s (%d)", declared[index].name, ordinal));
}

/* Reads `count` parameters from the list at that stack index. The caller fills in the `first` before them. */
static keel_parameter *read_parameters(errand *errand, routine *routine, int list, size_t count)
{
    lua_State *L = errand->L;
    if (count > MAX_PARAMETERS)
        kl_fail(L, "%s has %zu parameters, and the limit is %d", routine->key, count, MAX_PARAMETERS);
    size_t total = routine->first + count;
    parameter *parameters = kl_keep_memory(errand, (count + 1) * sizeof *parameters);
    keel_parameter *declared = kl_keep_memory(errand, (total + 1) * sizeof *declared);
    keel_parameter *listed = declared + routine->first;
    for (int index = 0, top = lua_gettop(L); index < (int)count; index++, lua_settop(L, top)) {
        if (lua_rawgeti(L, list, index + 1) != LUA_TSTRING)
            kl_fail(L, "parameter %d of %s must be a string, such as \"commands\"", index + 1, routine->key);
        parameters[index] = kl_read_parameter(errand, kl_check_text(L, -1), &listed[index]);
        number_local(errand, listed, (size_t)index);
    }
    routine->parameters = parameters;
    routine->function.parameters = declared;
    routine->function.parameter_count = total;
    return declared;
}

static scripted *read_system(errand *errand, system_sort sort, const char *key)
{
    lua_State *L = errand->L;
    scripted *system = kl_keep_memory(errand, sizeof *system);
    *system = (scripted){.realm = errand->realm, .sort = sort};
    system->body.key = kl_keep_text(errand, key);
    system->body.function =
        (keel_function){.name = kl_keep_text(errand, lua_tostring(L, 2)), .run = kl_run_body};
    system->body.first = sort == SYSTEM_PLAIN ? SUBJECT : SUBJECT + 1;

    keel_parameter *declared = read_parameters(errand, &system->body, 3, lua_rawlen(L, 3));
    declared[0] =
        (keel_parameter){.kind = "service_write", .name = "interpreter", .type = &errand->realm->service};
    if (sort != SYSTEM_PLAIN)
        declared[SUBJECT] =
            (keel_parameter){.kind = sort == SYSTEM_REACTIVE ? "change" : "notice", .name = "subject"};
    return system;
}

/* Pushes the option `when` and then, if it is there, the function that it ends in. */
static bool push_condition(lua_State *L)
{
    lua_pushliteral(L, "when");
    int type = lua_rawget(L, 3);
    if (type == LUA_TNIL)
        return false;
    if (type != LUA_TTABLE || lua_rawgeti(L, -1, (lua_Integer)lua_rawlen(L, -1)) != LUA_TFUNCTION)
        kl_fail(L, "the option when lists parameters and then a function, as in "
                   "{ \"read Score\", function(score) return score.points > 0 end }");
    return true;
}

static const keel_function *read_condition(errand *errand, scripted *system)
{
    lua_State *L = errand->L;
    if (!push_condition(L))
        return NULL;
    int list = lua_gettop(L) - 1;
    routine *condition = &system->condition;
    condition->key = kl_keep_text(errand, push_part_key(L, "condition", system->body.key));
    condition->function =
        (keel_function){.name = "when", .role = KEEL_FUNCTION_CONDITION, .run = kl_run_condition};
    read_parameters(errand, condition, list, lua_rawlen(L, list) - 1);
    return &condition->function;
}

static const keel_function *read_cleanup(errand *errand, scripted *system)
{
    if (!kl_push_option(errand->L, 3, "cleanup", LUA_TFUNCTION))
        return NULL;
    system->cleanup = system->body;
    system->cleanup.key = kl_keep_text(errand, push_part_key(errand->L, "cleanup", system->body.key));
    system->cleanup.function.run = kl_run_cleanup;
    return &system->cleanup.function;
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

const char *kl_mode_option(lua_State *L, const char *name)
{
    const char *modes = kl_text_option(L, 3, name);
    return modes ? lua_pushfstring(L, "keel.mode, %s, keel.mode", modes) : NULL;
}

static keel_system_desc read_desc(errand *errand, scripted *system)
{
    lua_State *L = errand->L;
    keel_system_desc desc = {.context = system, .when = read_condition(errand, system)};
    desc.after = kl_text_option(L, 3, "after");
    desc.before = kl_text_option(L, 3, "before");
    desc.sets = kl_text_option(L, 3, "sets");
    desc.disabled = kl_flag_option(L, 3, "disabled");
    desc.calling_thread = kl_flag_option(L, 3, "calling_thread");
    const char *during = kl_mode_option(L, "during");
    if (during) {
        /* Without the module, these would be sets like any others, and the system would always run. */
        ATTEMPT(errand, keel_add_module(errand->realm->builder, keel_mode_module));
        desc.sets = desc.sets ? lua_pushfstring(L, "%s, %s", desc.sets, during) : during;
    }
    return desc;
}

void kl_add_system(errand *errand, system_sort sort, const char *key)
{
#define SCHEDULING "stage, after, before, sets, when, during, disabled, calling_thread"
    static const char *const options[] = {
        [SYSTEM_PLAIN] = SCHEDULING,
        [SYSTEM_REACTIVE] = ("component, on, cleanup, " SCHEDULING),
        [SYSTEM_OBSERVER] = "component, on, sets, when, during, disabled",
    };
#undef SCHEDULING
    lua_State *L = errand->L;
    keel_builder *builder = errand->realm->builder;
    kl_check_options(L, 3, options[sort], true);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    scripted *system = read_system(errand, sort, key);
    const keel_system_desc desc = read_desc(errand, system);
    const char *stage = kl_text_option(L, 3, "stage");
    stage = stage ? stage : KEEL_UPDATE;
    const char *name = kl_text_option(L, 3, "component");
    const keel_type *component = name ? kl_require_type(L, errand->realm, name) : NULL;

    if (sort == SYSTEM_PLAIN) {
        ATTEMPT(errand, keel_builder_add_system(builder, stage, &system->body.function, &desc));
    } else if (sort == SYSTEM_OBSERVER) {
        uint32_t on = read_occasions(L, kl_notices, "added, set, removing and despawning");
        if (!on)
            kl_fail(L, "%s needs the option on: added, set, removing or despawning", key);
        ATTEMPT(errand, keel_builder_add_observer(builder, &system->body.function,
                                                  &(keel_observer_desc){component, on, desc}));
    } else {
        if (!component)
            kl_fail(L, "%s needs the option component", key);
        uint32_t on = read_occasions(L, kl_changes, "gained, changed and lost");
        const keel_reactive_desc reactive = {component, on, read_cleanup(errand, system), desc};
        ATTEMPT(errand, keel_builder_add_reactive(builder, stage, &system->body.function, &reactive));
    }
}

void kl_note_system_functions(lua_State *L, const char *key)
{
    int functions = lua_gettop(L);
    const char *cleanup_key = push_part_key(L, "cleanup", key);
    if (kl_push_option(L, 3, "cleanup", LUA_TFUNCTION))
        lua_setfield(L, functions, cleanup_key);
    const char *condition_key = push_part_key(L, "condition", key);
    if (push_condition(L))
        lua_setfield(L, functions, condition_key);
    lua_settop(L, functions);
}
