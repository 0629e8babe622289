/* Opening a builder, and abandoning or failing one. */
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

bool keel_builder_destroy(keel_builder *builder)
{
    if (!builder)
        return true;
    keel_game *game = kg_building(builder, "destroy the builder");
    if (!game)
        return false;
    if (game->depth)
        return FAIL(game, LIFECYCLE, "cannot destroy the builder from inside an installer");
    kg_game_release(game);
    return true;
}

bool keel_builder_fail(keel_builder *builder, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kg_report_list(builder ? &builder->game.router : NULL, code, "", format, arguments);
    va_end(arguments);
    return false;
}

bool keel_builder_register(keel_builder *builder, const keel_type *component)
{
    keel_game *game = kg_building(builder, "add a component");
    return game && keel_world_register(game->world, component);
}
