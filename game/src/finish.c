/* From builder to game, and from game to nothing. */
#include "service.h"
#include "system.h"

keel_game *keel_builder_finish(keel_builder *builder)
{
    keel_game *game = kg_building(builder, "finish");
    if (!game ||
        (game->depth && !FAIL(game, LIFECYCLE, "cannot finish the builder from inside an installer")))
        return NULL;

    /* Each step goes on after a problem, so that one run reports them all. */
    game->turn = KEEL_TURN_EXCLUSIVE;
    kg_modules_check(game);
    kg_services_create(game);
    kg_systems_prepare(game);
    kg_sections_create(game);
    if (!game->failed)
        kg_initial_state_capture(game);
    if (game->failed) {
        kg_game_release(game);
        return NULL;
    }
    game->phase = PHASE_BUILT;
    game->turn = KEEL_TURN_HOST;
    return game;
}

/* Entities go while everything that their listeners and hooks might use is still there, and services go while
 * the world and the states that they were injected with still are. */
void kg_game_release(keel_game *game)
{
    const keel_allocator allocator = game->allocator;
    game->turn = KEEL_TURN_EXCLUSIVE;
    if (game->world)
        keel_world_clear(game->world);
    keel_snapshot_destroy(game->initial);
    array_release(&allocator, &game->sections);
    kg_systems_release(game);
    kg_services_release(game);
    keel_world_set_owner(game->world, NULL);
    keel_world_destroy(game->world);
    kg_data_release(game);

    keel_scheduler_destroy(game->scheduler);
    if (game->owns_executor)
        keel_executor_destroy(game->executor);
    ARRAY_EACH(list, game->declarations)
        buffer_release(&allocator, &list->values);
    array_release(&allocator, &game->declarations);
    array_release(&allocator, &game->modules);
    array_release(&allocator, &game->stages);
    array_release(&allocator, &game->gated_sets);
    array_release(&allocator, &game->kinds);
    buffer_release(&allocator, &game->strays.entries);
    kg_types_release(game);
    kg_kept_release(game);
    keel_allocator_release(&allocator, game, sizeof(keel_builder), WORD_ALIGNMENT);
}
