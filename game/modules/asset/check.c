/* Which side may do what, and when. */
#include "asset.h"

#include "support/module.h"

bool kg_assets_fail(const keel_assets *assets, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_through(assets->table->game, assets->call, code, format, arguments);
    va_end(arguments);
    return false;
}

bool kg_assets_may_read(const keel_assets *assets, const char *doing)
{
    if (!assets) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the keel_assets is NULL", doing);
        return false;
    }
    return true;
}

bool kg_assets_is_view(const keel_assets *assets, const char *doing)
{
    return kg_assets_may_read(assets, doing) &&
           (assets->view || kg_assets_fail(assets, KEEL_ERROR_ACCESS,
                                           "cannot %s for the simulation, which must not depend on loading; "
                                           "use `view_assets` or keel_game_view_assets",
                                           doing));
}

bool kg_assets_may_change(const keel_assets *assets, const char *doing)
{
    if (!kg_assets_may_read(assets, doing))
        return false;
    const keel_asset_table *table = assets->table;
    keel_turn turn = keel_game_turn(table->game);
    if (assets->view)
        return turn != KEEL_TURN_SYSTEMS ||
               kg_assets_fail(assets, KEEL_ERROR_LOCKED,
                              "cannot %s for the view while the simulation's systems are running; do it in "
                              "RENDER, or between ticks",
                              doing);
    if (table->depth)
        return kg_assets_fail(assets, KEEL_ERROR_LOCKED,
                              "cannot %s for the simulation from inside a loader; use keel_require", doing);
    return (assets->call && turn == KEEL_TURN_SYSTEMS) || keel_game_check_exclusive(table->game, doing);
}

bool kg_assets_may_add(const keel_assets *assets, const char *doing)
{
    if (!kg_assets_may_change(assets, doing))
        return false;
    const keel_asset_table *table = assets->table;
    if (table->unloading)
        return kg_assets_fail(assets, KEEL_ERROR_LOCKED, "cannot %s from inside a loader's `unload`", doing);
    if (table->phase == ASSETS_CLOSED)
        return kg_assets_fail(assets, KEEL_ERROR_LIFECYCLE, "cannot %s: the game has shut down", doing);
    return true;
}

bool kg_asset_has_type(const keel_assets *assets, const asset_entry *entry, const keel_type *type,
                       const char *doing)
{
    uint64_t key = keel_type_key(type);
    if (LIKELY(entry->loader && key == keel_type_key(entry->loader->type)))
        return true;
    if (!key || strcmp(type->name, entry->type_name) != 0)
        return kg_assets_fail(assets, KEEL_ERROR_TYPE, "cannot %s " ENTRY_FORMAT " as %s", doing,
                              ENTRY_PARTS(entry), key ? type->name : "a type that is NULL or malformed");
    if (entry->loader)
        return kg_assets_fail(assets, KEEL_ERROR_TYPE,
                              "cannot %s " ENTRY_FORMAT ": its type is declared in two ways; share one",
                              doing, ENTRY_PARTS(entry));
    return kg_assets_fail(assets, KEEL_ERROR_NOT_FOUND,
                          "cannot %s " ENTRY_FORMAT ": its type has no loader; add one with keel_add_loader",
                          doing, ENTRY_PARTS(entry));
}
