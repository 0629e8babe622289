/* Opening a builder, and adding modules and their declarations to it. */
#include "game.h"

static bool create_parts(keel_game *game, const keel_game_desc *desc)
{
    if (desc->executor && desc->threads)
        return FAIL(game, ARGUMENT, "cannot create a builder: give `threads` or `executor`, not both");

    const keel_scheduler_allocator allocator = {desc->allocator.allocate, desc->allocator.release,
                                                desc->allocator.context};
    const keel_scheduler_error_handler on_error = {kg_report_for_scheduler, game};
    game->executor = desc->executor;
    if (desc->threads > 1) {
        game->executor = keel_executor_create(
            &(keel_executor_desc){.threads = desc->threads, .allocator = allocator, .on_error = on_error});
        game->owns_executor = true;
        if (!game->executor)
            return false;
    }
    game->threaded = keel_executor_threads(game->executor) > 1;

    game->scheduler = keel_scheduler_create(
        &(keel_scheduler_desc){.executor = game->executor, .allocator = allocator, .on_error = on_error});
    if (game->scheduler)
        game->world = keel_world_create(&(keel_world_desc){
            .allocator = desc->allocator, .on_error = game->router, .chunk_pool = desc->chunk_pool});
    keel_world_set_owner(game->world, OWNER);
    return game->world && kg_stages_create(game);
}

keel_builder *keel_builder_create(const keel_game_desc *desc)
{
    desc = desc ? desc : &(const keel_game_desc){0};
    keel_builder *builder = allocate(&desc->allocator, sizeof *builder, WORD_ALIGNMENT);
    if (!builder) {
        keel_error_report(&desc->on_error, KEEL_ERROR_MEMORY, "out of memory creating a builder");
        return NULL;
    }
    keel_game *game = &builder->game;
    game->allocator = desc->allocator;
    game->on_error = desc->on_error;
    game->router = (keel_error_handler){kg_report_for_game, game};
    if (create_parts(game, desc))
        return builder;
    kg_game_release(game);
    return NULL;
}

keel_game *kg_building(keel_builder *builder, const char *doing)
{
    if (!builder) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the builder is NULL", doing);
        return NULL;
    }
    keel_game *game = &builder->game;
    if (game->phase == PHASE_BUILDING && game->turn == KEEL_TURN_HOST)
        return game;
    (void)FAIL(game, LIFECYCLE, "cannot %s: keel_builder_finish has consumed the builder", doing);
    return NULL;
}

void keel_builder_destroy(keel_builder *builder)
{
    keel_game *game = builder ? kg_building(builder, "destroy the builder") : NULL;
    if (game &&
        (!game->depth || FAIL(game, LIFECYCLE, "cannot destroy the builder from inside an installer")))
        kg_game_release(game);
}

bool keel_builder_fail(keel_builder *builder, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kg_report_list(builder ? &builder->game.router : NULL, code, "", format, arguments);
    va_end(arguments);
    return false;
}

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

bool keel_builder_add_component(keel_builder *builder, const keel_type *component)
{
    keel_game *game = kg_building(builder, "add a component");
    return game && keel_world_register(game->world, component);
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
