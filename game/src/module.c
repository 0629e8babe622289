/* Modules: installing them, checking their needs, and the values that they declare. */
#include "game.h"

bool keel_builder_add_module(keel_builder *builder, const keel_module *module)
{
    keel_game *game = kg_building(builder, "add a module");
    if (!game)
        return false;
    if (!module || !module->name || !module->install)
        return FAIL(game, ARGUMENT, "cannot add a module: it needs a name and an installer");
    ARRAY_EACH(known, game->modules)
        if (strcmp(known->name, module->name) == 0)
            return known->install == module->install ||
                   FAIL(game, DUPLICATE, "two different modules are named %s", module->name);

    keel_module kept = *module;
    if (!RESERVE(game, &game->modules) || !kg_keep_text(game, &kept.name) || !kg_keep_text(game, &kept.needs))
        return false;
    array_append(&game->modules, kept);

    bool failed_before = game->failed;
    game->failed = false;
    game->depth++;
    module->install(builder);
    game->depth--;
    bool installed = !game->failed;
    game->failed |= failed_before;
    return installed;
}

static bool has_module(const keel_game *game, const char *name, size_t length)
{
    ARRAY_EACH(module, game->modules)
        if (strlen(module->name) == length && memcmp(module->name, name, length) == 0)
            return true;
    return false;
}

const char *kg_list_next(const char *rest, size_t *length)
{
    static const char separators[] = ", \t\r\n";
    rest = rest ? rest + strspn(rest, separators) : "";
    *length = strcspn(rest, ",");
    while (*length && strchr(separators, rest[*length - 1]))
        --*length;
    return *length ? rest : NULL;
}

static void check_needs(keel_game *game, const keel_module *module)
{
    size_t length = 0;
    for (const char *need = module->needs; (need = kg_list_next(need, &length)); need += length) {
        if (!has_module(game, need, length))
            (void)FAIL(game, NOT_FOUND,
                       "the module %s needs the module %.*s; add the module with that `name`, as "
                       "keel_time_module has \"keel.time\"",
                       module->name, (int)length, need);
    }
}

void kg_modules_check(keel_game *game)
{
    ARRAY_EACH(module, game->modules)
        check_needs(game, module);
}

static declarations *find_declarations(const keel_game *game, const keel_type *type)
{
    ARRAY_EACH(list, game->declarations)
        if (keel_type_key(list->type) == keel_type_key(type))
            return list;
    return NULL;
}

bool keel_builder_declare(keel_builder *builder, keel_value value)
{
    keel_game *game = kg_building(builder, "declare a value");
    const keel_type *type = game ? keel_game_type(game, value.type) : NULL;
    if (!type)
        return false;
    if (type->hooks || keel_type_has_lists(type))
        return FAIL(game, TYPE,
                    "cannot declare a value of %s: declarations cannot have hooks, lists or strings",
                    type->name);

    declarations *list = find_declarations(game, type);
    if (!list) {
        if (!RESERVE(game, &game->declarations))
            return false;
        list = &game->declarations.items[game->declarations.count++];
        *list = (declarations){.type = type};
    }
    if (!buffer_reserve(&game->allocator, &list->values, type->size, type->alignment))
        return kg_out_of_memory(game);
    list->count++;
    return keel_value_copy(type, buffer_append(&list->values, type->size, type->alignment), value.data, NULL);
}

const void *keel_game_declarations(const keel_game *game, const keel_type *type, size_t *count)
{
    const declarations *list = game ? find_declarations(game, type) : NULL;
    if (count)
        *count = list ? list->count : 0;
    return list ? list->values.bytes : NULL;
}
