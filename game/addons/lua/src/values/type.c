/* Finding types by name, and declaring them from tables such as { "float x", "text[16] label" }. */
#include "held.h"
#include "support/words.h"
#include "value.h"

#include <stdlib.h>

enum {
    MAX_ENUMERATORS = 4096
};

static const keel_type *find_type(const realm *realm, const char *name)
{
    if (realm->builder)
        return keel_builder_find_type(realm->builder, name);
    if (realm->game)
        return keel_game_find_type(realm->game, name);
    ARRAY_EACH(type, realm->types)
        if (same_text((*type)->name, name))
            return *type;
    return keel_world_find_component(realm->world, name);
}

const keel_type *kl_require_type(lua_State *L, const realm *realm, const char *name)
{
    const keel_type *type = find_type(realm, name);
    if (!type)
        kl_fail(L, "there is no type named \"%s\"%s", name,
                realm->builder ? "; declare it, or add it in C, before this" : "");
    return type;
}

const keel_type *kl_check_type(lua_State *L, const realm *realm, int index)
{
    return kl_require_type(L, realm, kl_check_text(L, index));
}

const keel_type *kl_check_component(lua_State *L, const realm *realm, int index)
{
    const char *name = kl_check_text(L, index);
    const keel_type *type =
        realm->builder ? find_type(realm, name) : keel_world_find_component(realm->world, name);
    if (!type)
        kl_fail(L, "there is no component named \"%s\"", name);
    return type;
}

static const keel_type *find_builtin(const char *name)
{
    const keel_type *type = keel_type_builtin(name);
    return type ? type : word_type(name);
}

static const keel_type *find_kind(lua_State *L, const realm *realm, const char *name)
{
    const keel_type *type = find_builtin(name);
    type = type ? type : find_type(realm, name);
    if (!type)
        kl_fail(L, "there is no kind of field \"%s\"; use one such as int32, float or string, or declare it",
                name);
    return type;
}

/* "float", "float[3]" or "float[]" */
static void read_kind(errand *errand, const char *word, keel_field *field)
{
    lua_State *L = errand->L;
    const char *suffix = word + strcspn(word, "[");
    field->type = find_kind(L, errand->realm, lua_pushlstring(L, word, (size_t)(suffix - word)));
    if (!field->type->size)
        kl_fail(L, "%s is a tag, which has no value to put in a field", field->type->name);
    if (same_text(suffix, "[]")) {
        keel_type *list = TAKE(errand, 1, keel_type);
        *list = (keel_type){.name = word,
                            .kind = KEEL_KIND_LIST,
                            .size = sizeof(keel_list),
                            .alignment = _Alignof(keel_list),
                            .element = field->type};
        field->type = list;
    } else if (*suffix) {
        char *end = NULL;
        unsigned long count = strtoul(suffix + 1, &end, 10);
        if (!same_text(end, "]") || !count || count > KEEL_MAX_TYPE_SIZE)
            kl_fail(L, "\"%s\" must end in [] for a list, or in a length from [1] to [%u]", word,
                    KEEL_MAX_TYPE_SIZE);
        field->count = (uint32_t)count;
    }
}

static const char *anchor_word(errand *errand, const char **text)
{
    const char *word = kl_push_word(errand->L, text);
    if (word)
        kl_anchor(errand);
    return word;
}

static void read_field(errand *errand, const char *text, keel_field *field)
{
    const char *rest = text;
    const char *kind = anchor_word(errand, &rest);
    for (; kind && (same_text(kind, "transient") || same_text(kind, "hidden"));
         kind = anchor_word(errand, &rest))
        field->flags |= same_text(kind, "hidden") ? KEEL_FIELD_HIDDEN : KEEL_FIELD_TRANSIENT;
    field->name = anchor_word(errand, &rest);
    if (!kind || !field->name || anchor_word(errand, &rest) || *rest || strpbrk(field->name, "[."))
        kl_fail(errand->L,
                "the field \"%s\" must be a kind and a name, such as \"float x\" or \"int32[4] slots\"",
                text);
    read_kind(errand, kind, field);
}

static const char *push_listed_text(lua_State *L, const keel_type *type, uint32_t index)
{
    if (lua_rawgeti(L, 3, (lua_Integer)index + 1) != LUA_TSTRING)
        kl_fail(L, "item %u of the declaration of %s must be a string", index + 1, type->name);
    return kl_check_text(L, -1);
}

static void read_fields(errand *errand, keel_type *type)
{
    lua_State *L = errand->L;
    if (lua_rawlen(L, 3) > KEEL_MAX_FIELDS)
        kl_fail(L, "%s has more than %d fields", type->name, KEEL_MAX_FIELDS);
    uint32_t count = (uint32_t)lua_rawlen(L, 3);
    keel_field *fields = TAKE(errand, count, keel_field);
    for (uint32_t index = 0; index < count; index++) {
        int top = lua_gettop(L);
        read_field(errand, push_listed_text(L, type, index), &fields[index]);
        lua_settop(L, top);
    }
    keel_type_lay_out(type, count ? fields : NULL, count);
}

static void keep_message(const keel_error *error, void *message)
{
    snprintf(message, ERRAND_MESSAGES, "%s", error->message);
}

static void read_struct(errand *errand, keel_type *type)
{
    lua_State *L = errand->L;
    kl_check_options(L, 3, "default, toggleable, struct_layout, holds, construct, destroy", true);
    type->flags |= kl_flag_option(L, 3, "toggleable") ? KEEL_TYPE_TOGGLEABLE : 0;
    type->flags |= kl_flag_option(L, 3, "struct_layout") ? KEEL_TYPE_STRUCT_LAYOUT : 0;
    bool has_functions = kl_push_option(L, 3, "construct", LUA_TFUNCTION);
    has_functions |= kl_push_option(L, 3, "destroy", LUA_TFUNCTION);
    const char *holds = kl_text_option(L, 3, "holds");
    bool has_default = kl_push_option(L, 3, "default", LUA_TTABLE);
    if (holds) {
        if (lua_rawlen(L, 3) || has_default || (!same_text(holds, "data") && !same_text(holds, "object")))
            kl_fail(L, "%s can hold \"data\" or an \"object\", and then has no fields and no default",
                    type->name);
        kl_describe_held(errand, type, same_text(holds, "object"));
        return;
    }
    if (has_functions)
        kl_fail(L, "%s needs holds = \"data\" or \"object\" to have a constructor or a destructor",
                type->name);

    read_fields(errand, type);
    if (!keel_type_check(type, &(keel_error_handler){keep_message, errand->messages}))
        kl_fail(L, "%s", errand->messages);
    if (has_default)
        type->default_value = kl_read_value(errand, lua_gettop(L), type, READ_AS_GIVEN);
}

static void read_enum(errand *errand, keel_type *type, const char *options)
{
    lua_State *L = errand->L;
    kl_check_options(L, 3, options, true);
    if (lua_rawlen(L, 3) - 1 >= MAX_ENUMERATORS)
        kl_fail(L, "the enum %s must have 1 to %d names", type->name, MAX_ENUMERATORS);
    uint32_t count = (uint32_t)lua_rawlen(L, 3);
    keel_enumerator *names = TAKE(errand, count, keel_enumerator);
    for (uint32_t index = 0; index < count; index++) {
        names[index] = (keel_enumerator){push_listed_text(L, type, index), (int32_t)index};
        kl_anchor(errand);
        for (uint32_t earlier = 0; earlier < index; earlier++)
            if (same_text(names[earlier].name, names[index].name))
                kl_fail(L, "the enum %s has %s twice", type->name, names[index].name);
    }
    type->kind = KEEL_KIND_ENUM;
    type->size = type->alignment = sizeof(int32_t);
    type->enumerators = names;
    type->enumerator_count = count;
}

static const keel_type *keep_in_bare_world(realm *realm, const keel_type *type)
{
    const keel_error_handler *on_error = keel_world_error_handler(realm->world);
    if (!array_reserve(&realm->allocator, &realm->types, 1)) {
        keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory keeping the type %s", type->name);
        return NULL;
    }
    keel_type *copy = keel_type_copy(type, &realm->allocator, on_error);
    if (copy)
        array_append(&realm->types, copy);
    return copy;
}

static const keel_type *keep(realm *realm, const keel_type *type, type_role role, const keel_type *known)
{
    if (realm->builder)
        return role != TYPE_COMPONENT || keel_builder_register(realm->builder, type)
                   ? keel_builder_type(realm->builder, type)
                   : NULL;
    if (role == TYPE_COMPONENT)
        return keel_world_register(realm->world, type);
    return known ? known : realm->game ? keel_game_type(realm->game, type) : keep_in_bare_world(realm, type);
}

const keel_type *kl_declare_type(errand *errand, type_role role)
{
    lua_State *L = errand->L;
    keel_type type = {.name = kl_check_text(L, 2)};
    if (!type.name[0] || strpbrk(type.name, " \t\r\n,[") || find_builtin(type.name))
        kl_fail(L, "a type cannot be named \"%s\": it needs one word that is no kind of field", type.name);
    if (role == TYPE_ENUM || role == TYPE_MODES)
        read_enum(errand, &type, role == TYPE_MODES ? "within" : "none: list the names");
    else
        read_struct(errand, &type);

    const keel_type *known = find_type(errand->realm, type.name);
    if (known && keel_type_key(known) != keel_type_key(&type))
        kl_fail(L, "%s is already declared, with other fields or options", type.name);
    const keel_type *kept = NULL;
    ATTEMPT(errand, (kept = keep(errand->realm, known ? known : &type, role, known)));
    return kept;
}

void kl_note_type_functions(lua_State *L)
{
    static const char *const options[] = {"construct", "destroy"};
    for (size_t index = 0; lua_istable(L, 3) && index < LENGTH(options); index++) {
        lua_pushfstring(L, "%s %s", options[index], lua_tostring(L, 2));
        if (kl_push_option(L, 3, options[index], LUA_TFUNCTION))
            lua_rawset(L, -3);
        else
            lua_pop(L, 2);
    }
}
