/* The game's own copies of types, and finding a type by name. */
#include "system.h"

static void ignore_error(const keel_error *error, void *context)
{
    (void)error;
    (void)context;
}

static const keel_type *intern(keel_game *game, const keel_type *type, uint64_t key, bool *clash)
{
    ARRAY_EACH(known, game->types) {
        uint64_t known_key = keel_type_key(*known);
        if (known_key == key)
            return *known;
        *clash |= strcmp((*known)->name, type->name) == 0;
    }
    if (*clash || !array_reserve(&game->allocator, &game->types, 1))
        return NULL;

    keel_type *copy = keel_type_copy(type, &game->allocator, &(keel_error_handler){ignore_error, NULL});
    if (copy)
        array_append(&game->types, copy);
    return copy;
}

const keel_type *keel_game_type(keel_game *game, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    if (!game || !key) {
        (void)(game ? keel_type_check(type, &game->router) : FAIL(game, ARGUMENT, "the game is NULL"));
        return NULL;
    }

    /* Nothing is reported under the lock, since a handler might come back here. */
    bool clash = false;
    spin_lock(&game->types_lock);
    const keel_type *kept = intern(game, type, key, &clash);
    spin_unlock(&game->types_lock);

    if (!kept && clash)
        (void)FAIL(game, TYPE,
                   "the type %s is declared in two ways; share one declaration, or give one another name",
                   type->name);
    else if (!kept)
        (void)FAIL(game, MEMORY, "out of memory keeping the type %s", type->name);
    return kept;
}

const keel_type *keel_builder_type(keel_builder *builder, const keel_type *type)
{
    keel_game *game = kg_building(builder, "keep a type");
    return game ? keel_game_type(game, type) : NULL;
}

const keel_type *keel_game_find_type(keel_game *game, const char *name)
{
    if (!game || !name)
        return NULL;
    const keel_type *found = keel_world_find_component(game->world, name);
    spin_lock(&game->types_lock);
    ARRAY_EACH(known, game->types)
        if (!found && strcmp((*known)->name, name) == 0)
            found = *known;
    spin_unlock(&game->types_lock);
    return found;
}

static bool is_named(const keel_type *type, const char *name)
{
    return type && type->name && strcmp(type->name, name) == 0;
}

static const keel_type *find_in_parameter(const keel_parameter *parameter, const char *name)
{
    const keel_query_type *query = parameter->query;
    for (uint32_t index = 0; query && query->terms && index < query->term_count; index++)
        if (is_named(query->terms[index].component, name))
            return query->terms[index].component;
    return is_named(parameter->type, name) ? parameter->type : NULL;
}

const keel_type *keel_builder_find_type(keel_builder *builder, const char *name)
{
    keel_game *game = kg_building(builder, "find a type");
    const keel_type *found = keel_game_find_type(game, name);
    if (found || !game || !name)
        return found;
    ARRAY_EACH(system, game->systems) {
        const keel_function *function = (*system)->body.function;
        for (size_t index = 0; !found && index < function->parameter_count; index++)
            found = find_in_parameter(&function->parameters[index], name);
    }
    return found ? keel_game_type(game, found) : NULL;
}

void kg_types_release(keel_game *game)
{
    ARRAY_EACH(type, game->types)
        keel_type_destroy(*type);
    array_release(&game->allocator, &game->types);
}
