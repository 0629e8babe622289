/* Putting the linked entities in an order that has parents first, and strays as little as it can from their
 * order in memory. */
#include "transform.h"

static const spot nowhere = {NO_VIEW, 0};

static bool note_spots(keel_pose_keeper *keeper, const family *family)
{
    for (uint32_t index = 0; index < family->views.count; index++) {
        const keel_batch *batch = &family->views.items[index].rows.head;
        KEEL_ROWS(row, *batch) {
            size_t slot = keel_index(batch->entities[row]);
            if (slot >= keeper->spots.count &&
                !array_reserve(keeper->allocator, &keeper->spots, slot + 1 - keeper->spots.count))
                return false;
            while (keeper->spots.count <= slot)
                array_append(&keeper->spots, nowhere);
            keeper->spots.items[slot] = (spot){index, (uint32_t)row};
        }
    }
    return true;
}

/* `spots` is never cleared, so what it says is checked. */
static spot parent_of(const keel_pose_keeper *keeper, const family *family, spot child)
{
    const keel_entity *parents = family->views.items[child.view].rows.parents;
    if (!parents || keel_index(parents[child.row]) >= keeper->spots.count)
        return nowhere;
    spot found = keeper->spots.items[keel_index(parents[child.row])];
    const keel_batch *batch =
        found.view < family->views.count ? &family->views.items[found.view].rows.head : NULL;
    return batch && found.row < batch->count && batch->entities[found.row] == parents[child.row] ? found
                                                                                                 : nowhere;
}

/* Appends an entity after those of its ancestors that are not in the plan yet. */
static void append_with_ancestors(keel_pose_keeper *keeper, space *space, spot at)
{
    size_t low = space->plan.count;
    while (at.view != NO_VIEW) {
        uint8_t *planned = &keeper->marks.items[space->linked.views.items[at.view].first + at.row];
        if (*planned)
            break;
        *planned = true;
        const step next = {at, parent_of(keeper, &space->linked, at)};
        array_append(&space->plan, next);
        at = next.parent;
    }
    for (size_t high = space->plan.count; low + 1 < high; low++, high--) {
        step swapped = space->plan.items[low];
        space->plan.items[low] = space->plan.items[high - 1];
        space->plan.items[high - 1] = swapped;
    }
}

bool kg_poses_plan(keel_pose_keeper *keeper, space *space, size_t row_count)
{
    space->plan.count = 0;
    if (!array_reserve(keeper->allocator, &space->plan, row_count) || !note_spots(keeper, &space->linked))
        return false;
    memset(keeper->marks.items, 0, row_count);
    for (uint32_t index = 0; index < space->linked.views.count; index++)
        for (uint32_t row = 0; row < space->linked.views.items[index].rows.head.count; row++)
            append_with_ancestors(keeper, space, (spot){index, row});
    return true;
}
