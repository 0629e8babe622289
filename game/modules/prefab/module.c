/* The prefab module: its service, and who may use it. */
#include "prefab.h"

keel_prefab_shelf *kg_prefab_open(keel_game *game, const char *doing)
{
    if (!keel_game_check_exclusive(game, doing))
        return NULL;
    keel_prefab_shelf *shelf = keel_service(game, keel_prefab_shelf);
    if (!shelf || !shelf->game)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND, "cannot %s: " NO_MODULE,
                          doing);
    else if (keel_world_locked(shelf->world))
        (void)FAIL(shelf, LOCKED,
                   "cannot %s inside a loop or a notice; do it afterwards, or record a command", doing);
    else
        return shelf;
    return NULL;
}

KEEL_SERVICE_INIT(shelf_init, keel_prefab_shelf, shelf, (game, game), (links, keel_parent, hierarchy),
                  (query, Templates, templates))
{
    shelf->game = game;
    shelf->world = keel_game_world(game);
    shelf->allocator = keel_game_allocator(game);
    shelf->on_error = keel_game_error_handler(game);
    shelf->hierarchy = hierarchy;
    shelf->templates = templates;
    return kg_prefab_follow_restores(shelf);
}

static void dispose(void *service)
{
    keel_prefab_shelf *shelf = service;
    array_release(shelf->allocator, &shelf->index);
    array_release(shelf->allocator, &shelf->tree);
    array_release(shelf->allocator, &shelf->twins);
    array_release(shelf->allocator, &shelf->roots);
    array_release(shelf->allocator, &shelf->edits);
    array_release(shelf->allocator, &shelf->overrides);
    array_release(shelf->allocator, &shelf->values);
    buffer_release(shelf->allocator, &shelf->bytes);
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_hierarchy_module);
    keel_builder_add_link_rule(builder, KEEL_TYPE(keel_parent), kg_prefab_parent_rule, NULL);
    keel_add_service(builder, keel_prefab_shelf, .size = sizeof(keel_prefab_shelf),
                     .init = KEEL_FUNCTION(shelf_init), .dispose = dispose);
    kg_prefab_commands_install(builder);
}

const keel_module keel_prefab_module = {.name = "keel.prefab", .install = install};
