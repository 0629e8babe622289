/* What to tell a user who has left a module out. One that was never added cannot speak for itself, so this is
 * the one place where the core knows of the modules. */
#include "game.h"

/* KEEL_IN_MODE spells a list of sets that begins with this one. */
#define MODE_SET "keel.mode"

const char *kg_advice_for_kind(const char *kind)
{
    static const struct {
        const char *kinds[3];
        const char *advice;
    } known[] = {
        {{"commands"}, "add keel_commands_module, or keel_core_module"},
        {{"time", "frame"}, "add keel_time_module, or keel_core_module"},
        {{"timers", "timers_read"}, "add keel_timer_module, or keel_core_module"},
        {{"event_writer", "event_reader", "confirmed_reader"}, "add keel_event_module, or keel_core_module"},
        {{"random", "entity_random"}, "add keel_random_module, or keel_core_module"},
        {{"assets", "assets_read"}, "add keel_asset_module"},
        {{"view_assets"}, "call keel_add_loader, or add keel_view_asset_module"},
        {{"links"}, "call keel_add_relation or, for parents, add keel_hierarchy_module"},
        {{"mode", "modes"}, "call keel_add_mode"},
        {{"object_pool"}, "call keel_add_object_pool"},
        {{"spatial", "keel_spatial_index"}, "call keel_add_spatial"},
        {{"notice"}, "only a function added with keel_add_observer can have one"},
        {{"change"}, "only a function added with keel_add_reactive can have one"},
    };
    for (size_t row = 0; row < sizeof known / sizeof known[0]; row++)
        for (size_t at = 0; at < sizeof known->kinds / sizeof known->kinds[0]; at++)
            if (known[row].kinds[at] && strcmp(known[row].kinds[at], kind) == 0)
                return known[row].advice;
    return "add the one that does";
}

static bool begins_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* KEEL_ON_ENTER and KEEL_ON_EXIT spell stages such as "enter Screen.TITLE". */
static bool is_mode_stage(const char *name, size_t length)
{
    return (begins_with(name, "enter ") || begins_with(name, "exit ")) && memchr(name, '.', length);
}

const char *kg_advice_for_stage(const char *name)
{
    if (begins_with(name, MODE_SET ","))
        return "KEEL_IN_MODE goes in `.sets`, and a mode's stages are KEEL_ON_ENTER and KEEL_ON_EXIT";
    return is_mode_stage(name, strlen(name)) ? "add its enum with keel_add_mode"
                                             : "add it with keel_add_stage";
}

static bool has_modes(const keel_game *game)
{
    ARRAY_EACH(set, game->gated_sets)
        if (strcmp(set->name, MODE_SET) == 0)
            return true;
    return false;
}

const char *kg_advice_for_sets(const keel_game *game, const char *sets)
{
    size_t length = 0;
    for (const char *name = sets; (name = kg_list_next(name, &length)); name += length) {
        if (is_mode_stage(name, length))
            return "KEEL_ON_ENTER and KEEL_ON_EXIT are stages, not sets; pass that as the stage, or use "
                   "KEEL_IN_MODE";
        if (length == strlen(MODE_SET) && begins_with(name, MODE_SET) && !has_modes(game))
            return "its `sets` name modes, but the game has none; add them with keel_add_mode";
    }
    return NULL;
}
