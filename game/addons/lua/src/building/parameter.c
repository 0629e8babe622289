/* The kinds of parameter that a Lua system can declare, and the argument that each gives. */
#include "classes/classes.h"
#include "queries/query.h"
#include "system.h"
#include "values/held.h"
#include "values/row.h"

#include <keel/modules/core.h>
#include <keel/modules/hierarchy.h>
#include <keel/modules/mode.h>

typedef enum operand {
    TAKES_NOTHING,
    TAKES_TYPE,
    TAKES_NAME,
    TAKES_TERMS,
} operand;

typedef void pusher(lua_State *L, realm *realm, const parameter *parameter, void *argument);

typedef struct parameter_kind {
    const char *word;
    operand operand;
    pusher *push;
    const object_class *class;
    const keel_type *type; /* where the word implies one */
    bool read_only;
    const char *keel_word; /* if it is another */
} parameter_kind;

KEEL_STRUCT(keel_time, (uint64_t, tick), (int64_t, now_ns), (int64_t, step_ns), (float, step_seconds),
            existing, named("time"));
KEEL_STRUCT(keel_frame, (float, fraction), (uint32_t, ticks), (int64_t, elapsed_ns), (int64_t, dropped_ns),
            existing, named("frame"));

static void push_handle(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    handle *fresh = kl_new_handle(L, parameter->kind->class, realm, realm->scope.serial, argument);
    fresh->type = parameter->type;
    fresh->read_only = parameter->kind->read_only;
}

static void push_query(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    parameter->query->query = argument;
    push_handle(L, realm, parameter, parameter->query);
}

static void push_datum(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    const keel_type *type = parameter->type;
    if (!argument)
        lua_pushnil(L);
    else if (type->field_count)
        kl_lend_row(L, realm, type, argument, !parameter->kind->read_only);
    else
        kl_push_value(L, realm, type, argument);
}

static void push_events(lua_State *L, realm *realm, const parameter *parameter, void *reader)
{
    const keel_type *type = parameter->type;
    const unsigned char *first = keel_event_first(reader, type);
    size_t count = keel_event_count(reader);
    lua_createtable(L, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        kl_push_value(L, realm, type, first ? first + index * type->size : NULL);
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
}

static void push_mode(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    kl_push_mode(L, realm, parameter->type, argument);
}

static void push_flag(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    (void)realm;
    (void)parameter;
    lua_pushboolean(L, *(const bool *)argument);
}

static const parameter_kind kinds[] = {
    {"query", TAKES_TERMS, push_query, .class = &kl_query_class},
    {"lookup", TAKES_TYPE, push_handle, .class = &kl_lookup_class},
    {"lookup_write", TAKES_TYPE, push_handle, .class = &kl_lookup_class},
    {"resource", TAKES_TYPE, push_datum, .read_only = true},
    {"optional_resource", TAKES_TYPE, push_datum, .read_only = true},
    {"read", TAKES_TYPE, push_datum, .read_only = true},
    {"write", TAKES_TYPE, .push = push_datum},
    {"local", TAKES_TYPE, .push = push_datum},
    {"commands", TAKES_NOTHING, push_handle, .class = &kl_commands_class},
    {"time", TAKES_NOTHING, push_datum, .type = KEEL_TYPE(keel_time), .read_only = true},
    {"frame", TAKES_NOTHING, push_datum, .type = KEEL_TYPE(keel_frame), .read_only = true},
    {"timers", TAKES_NOTHING, push_handle, .class = &kl_timers_class},
    {"timers_read", TAKES_NOTHING, push_handle, .class = &kl_timers_class, .read_only = true},
    {"event_writer", TAKES_TYPE, push_handle, .class = &kl_event_writer_class},
    {"event_reader", TAKES_TYPE, .push = push_events},
    {"confirmed_reader", TAKES_TYPE, .push = push_events},
    {"random", TAKES_NAME, push_handle, .class = &kl_random_class},
    {"entity_random", TAKES_NAME, push_handle, .class = &kl_entity_random_class},
    {"hierarchy", TAKES_NOTHING, push_handle, &kl_hierarchy_class, KEEL_TYPE(keel_parent),
     .keel_word = "links"},
    {"mode", TAKES_TYPE, .push = push_mode},
    {"modes", TAKES_NOTHING, push_handle, .class = &kl_modes_class},
    {"resimulating", TAKES_NOTHING, .push = push_flag},
    {"world_read", TAKES_NOTHING, push_handle, .class = &kl_world_class, .read_only = true},
    {"world", TAKES_NOTHING, push_handle, .class = &kl_world_class},
    {"game", TAKES_NOTHING, push_handle, .class = &kl_game_class},
};

static const parameter_kind *find_kind(lua_State *L, const char *word)
{
    for (size_t index = 0; word && index < LENGTH(kinds); index++)
        if (same_text(kinds[index].word, word))
            return &kinds[index];
    luaL_Buffer words;
    luaL_buffinit(L, &words);
    for (size_t index = 0; index < LENGTH(kinds); index++) {
        luaL_addstring(&words, index ? ", " : "");
        luaL_addstring(&words, kinds[index].word);
    }
    luaL_pushresult(&words);
    kl_fail(L, "there is no kind of parameter \"%s\"; the kinds are %s", word ? word : "",
            lua_tostring(L, -1));
}

static query *read_query(errand *errand, const char *text, keel_parameter *declared)
{
    keel_term terms[KEEL_MAX_TERMS];
    uint32_t count = kl_read_terms(errand->L, errand->realm, text, terms);
    query *kept = kl_keep_memory(errand, query_size(count));
    kept->term_count = count;
    memcpy(kept->terms, terms, count * sizeof terms[0]);
    keel_query_type *type = kl_keep_memory(errand, sizeof *type);
    *type = (keel_query_type){kl_keep_text(errand, lua_pushfstring(errand->L, "\"%s\"", text)), kept->terms,
                              count, NULL};
    declared->query = type;
    return kept;
}

parameter kl_read_parameter(errand *errand, const char *text, keel_parameter *declared)
{
    lua_State *L = errand->L;
    const char *rest = text;
    const parameter_kind *kind = find_kind(L, kl_push_word(L, &rest));
    parameter result = {.kind = kind, .type = kind->type};
    *declared = (keel_parameter){.kind = kind->keel_word ? kind->keel_word : kind->word, .name = kind->word};
    if (kind->operand == TAKES_TERMS) {
        result.query = read_query(errand, rest + strspn(rest, " "), declared);
        return result;
    }

    const char *word = kl_push_word(L, &rest);
    if (!word != (kind->operand == TAKES_NOTHING) || kl_push_word(L, &rest) || *rest)
        kl_fail(L, "the parameter \"%s\" must be \"%s%s\"", text, kind->word,
                kind->operand == TAKES_TYPE   ? " TYPE"
                : kind->operand == TAKES_NAME ? " NAME"
                                              : "");
    if (word)
        declared->name = declared->text = kl_keep_text(errand, word);
    if (word && kind->operand == TAKES_TYPE)
        result.type = kl_require_type(L, errand->realm, word);
    if (kind->push == push_datum && !kind->read_only && result.type->hooks && !kl_is_held(result.type))
        kl_fail(L, "%s owns memory through hooks, so only C can write it", result.type->name);
    declared->type = result.type;
    return result;
}

/* Nothing else could give a local its object. */
static void construct_local(lua_State *L, realm *realm, const keel_type *type, cell *local)
{
    int top = lua_gettop(L);
    lua_pushnil(L);
    errand errand;
    kl_open_errand(&errand, L, realm);
    const cell *made = kl_read_held(&errand, top + 1, type, true);
    if (made)
        kl_overwrite(&errand, shape_of_type(type), local, made, keel_game_heap(realm->game));
    lua_settop(L, top);
}

void kl_push_argument(lua_State *L, realm *realm, const parameter *parameter, void *argument)
{
    if (parameter->kind->push == push_datum && argument && kl_is_held(parameter->type)) {
        if (same_text(parameter->kind->word, "local") && kl_keeper_of(parameter->type)->holds_objects &&
            !((const cell *)argument)->life)
            construct_local(L, realm, parameter->type, argument);
        kl_lend_held(L, realm, parameter->type, argument);
        return;
    }
    parameter->kind->push(L, realm, parameter, argument);
    lua_pushboolean(L, false);
}

void kl_return_argument(lua_State *L, const parameter *parameter, void *argument)
{
    kl_return_held(L, parameter->type, argument, !parameter->kind->read_only);
}
