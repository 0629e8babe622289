/* Assets that hold others. They form no cycle, and no walk over them recurses, so chains may be of any
 * length. */
#include "asset.h"

#include <inttypes.h>

static void step_reach(keel_asset_table *table, asset_entry *entry, bool rises)
{
    if (rises ? entry->reach++ == 0 : --entry->reach == 0)
        kg_asset_enqueue(table, VISITING, entry);
}

void kg_asset_change_reach(keel_asset_table *table, asset_entry *entry, bool rises)
{
    step_reach(table, entry, rises);
    for (const asset_entry *owner; (owner = kg_asset_dequeue(table, VISITING));)
        ARRAY_EACH(required, owner->requirements)
            step_reach(table, *required, rises);
}

void kg_asset_drop_requirements(keel_asset_table *table, asset_entry *owner)
{
    ARRAY_EACH(required, owner->requirements) {
        if (owner->reach)
            kg_asset_change_reach(table, *required, false);
        (*required)->owners--;
        kg_asset_enqueue(table, RELEASED, *required);
    }
    owner->requirements.count = 0;
}

static bool leads_to(keel_asset_table *table, asset_entry *start, const asset_entry *goal)
{
    bool found = false;
    table->walks++;
    kg_asset_enqueue(table, VISITING, start);
    for (const asset_entry *entry; (entry = kg_asset_dequeue(table, VISITING));) {
        found |= entry == goal;
        ARRAY_EACH(required, entry->requirements) {
            if ((*required)->last_walk != table->walks)
                kg_asset_enqueue(table, VISITING, *required);
            (*required)->last_walk = table->walks;
        }
    }
    return found;
}

static bool add_requirement(const keel_assets *assets, asset_entry *owner, asset_entry *entry)
{
    keel_asset_table *table = assets->table;
    ARRAY_EACH(required, owner->requirements)
        if (*required == entry)
            return true;
    if (leads_to(table, entry, owner))
        return kg_assets_fail(assets, KEEL_ERROR_CYCLE,
                              ENTRY_FORMAT " cannot require " ENTRY_FORMAT
                                           ", which would then require itself",
                              ENTRY_PARTS(owner), ENTRY_PARTS(entry));
    if (!array_reserve(table->allocator, &owner->requirements, 1)) {
        table->starved = true;
        return kg_assets_fail(assets, KEEL_ERROR_MEMORY, "out of memory acquiring " ENTRY_FORMAT,
                              ENTRY_PARTS(entry));
    }

    array_append(&owner->requirements, entry);
    entry->owners++;
    if (owner->reach)
        kg_asset_change_reach(table, entry, true);
    return true;
}

keel_asset keel_asset_require(keel_assets *assets, keel_asset owner, const keel_type *type, const char *key)
{
    if (!kg_assets_is_view(assets, "require an asset") || !kg_assets_may_add(assets, "require an asset"))
        return 0;
    asset_entry *holder = kg_asset_find(assets->table, owner);
    if (!holder)
        return kg_assets_fail(assets, KEEL_ERROR_NOT_FOUND,
                              "cannot require an asset for %016" PRIx64 ", which nothing holds", owner);
    asset_entry *entry = kg_asset_obtain(assets, type, key);
    if (!entry || !add_requirement(assets, holder, entry))
        return 0;
    kg_asset_load(assets->table, entry);
    return entry->handle;
}
