/* Nearest queries. A box of cells grows around the point until it holds every cell that could better the hits
 * so far. */
#include "search.h"

#define WHAT "a nearest"

typedef struct nearest {
    search search;
    vec3s point;
    float range;
} nearest;

static void scan(search *search, const spatial_grid *grid, uint32_t first, uint32_t end)
{
    const nearest *query = (const nearest *)search;
    const keel_spatial_body *bodies = search->index->sorted.items;
    float horizon = horizon_of(search, query->range);
    for (uint32_t at = first; at < end; at++) {
        const keel_spatial_body *body = &bodies[at];
        float gap = sqrtf(gap_squared(body, query->point, (vec3s){{0}}, grid->has_boxes)) - body->radius;
        if (gap <= horizon && is_wanted(search, body)) {
            kg_search_offer(search, hit_of(body, larger(gap, 0), 0));
            horizon = horizon_of(search, query->range);
        }
    }
}

/* The cells within the horizon; false if there are none. What the point spends on reaching the grid along two
 * axes narrows the third, so a point far outside looks only at the near side. */
static bool find_cells(const nearest *query, const spatial_grid *grid, cell_box *box)
{
    double horizon = (double)horizon_of(&query->search, query->range) * SLACK;
    double outside[AXES];
    double spare = horizon * horizon;
    EACH_AXIS(axis) {
        double point = query->point.raw[axis];
        double beyond = point < grid->low[axis] ? grid->low[axis] - point : point - grid->high[axis];
        outside[axis] = beyond > grid->reach[axis] ? beyond - grid->reach[axis] : 0;
        spare -= outside[axis] * outside[axis];
    }
    if (spare < 0)
        return false;
    EACH_AXIS(axis) {
        double reach = sqrt(spare + (outside[axis] * outside[axis])) + grid->reach[axis];
        box->low[axis] = cell_along(grid, axis, (float)(query->point.raw[axis] - reach));
        box->high[axis] = cell_along(grid, axis, (float)(query->point.raw[axis] + reach));
    }
    return true;
}

static void enter(search *search, const spatial_grid *grid)
{
    const nearest *query = (const nearest *)search;
    cell_box done = NO_CELLS;
    cell_box box;
    bool cut = true;
    for (uint32_t rings = 0; cut && find_cells(query, grid, &box); rings += 1 + (rings / 2)) {
        cut = false;
        EACH_AXIS(axis) {
            uint32_t home = cell_along(grid, axis, query->point.raw[axis]);
            if (box.low[axis] + rings < home) {
                box.low[axis] = home - rings;
                cut = true;
            }
            if (box.high[axis] > home + rings) {
                box.high[axis] = home + rings;
                cut = true;
            }
        }
        kg_search_fresh(search, grid, &box, &done, scan, enter);
        done = box;
    }
}

size_t keel_spatial_nearest(const keel_spatial *spatial, const keel_nearest_desc *desc,
                            keel_spatial_hit *hits, size_t capacity)
{
    if (!check_call(spatial, WHAT, desc, hits, capacity))
        return 0;
    nearest query = {search_of(spatial, desc->layers, desc->ignore, hits, capacity), desc->point,
                     desc->range == 0 ? EVERYWHERE : desc->range};
    if (!check_point(spatial, WHAT, "point", &query.point) ||
        !check_size(spatial, WHAT, "range", &query.range))
        return 0;
    search_all(&query.search, enter);
    return kg_search_rank(&query.search);
}
