/* A square of cells that follows the player; whatever is beyond it counts as in a cell on its edge. A
 * counting sort lays the enemies out cell by cell, so a row of cells is one stretch of memory. */
#include "simulation/grid.h"

#include "simulation/enemies.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 80,
    CELLS = SIDE * SIDE,
};

static const float CELL_SIZE = 1.25f;

struct Grid {
    vec3s centre;
    float largest_radius;
    GridEntry *entries;
    size_t capacity;
    uint32_t starts[CELLS + 1]; /* a cell's entries run up to the start of the next */
};

KEEL_QUERY(Bodies, (read, Position, position), (read, Enemy, enemy));

static int32_t cell_along(float offset)
{
    return (int32_t)keel_clampf(offset / CELL_SIZE + SIDE / 2.0f, 0, SIDE - 1);
}

static int32_t cell_at(const Grid *grid, vec3s point)
{
    return cell_along(point.z - grid->centre.z) * SIDE + cell_along(point.x - grid->centre.x);
}

GridSearch grid_search(const Grid *grid, vec3s point, float reach)
{
    vec3s offset = ground_offset(grid->centre, point);
    float span = reach + grid->largest_radius;
    return (GridSearch){
        .grid = grid,
        .first_column = cell_along(offset.x - span),
        .last_column = cell_along(offset.x + span),
        .row = cell_along(offset.z - span),
        .last_row = cell_along(offset.z + span),
    };
}

bool grid_next_row(GridSearch *search)
{
    const Grid *grid = search->grid;
    while (search->row <= search->last_row) {
        int32_t row_start = search->row++ * SIDE;
        uint32_t first = grid->starts[row_start + search->first_column];
        uint32_t end = grid->starts[row_start + search->last_column + 1];
        if (first < end) {
            search->next = &grid->entries[first];
            search->end = &grid->entries[end];
            return true;
        }
    }
    return false;
}

static bool reserve(Grid *grid, size_t count)
{
    if (count <= grid->capacity)
        return true;
    GridEntry *entries = realloc(grid->entries, 2 * count * sizeof *entries);
    if (!entries)
        return false;
    grid->entries = entries;
    grid->capacity = 2 * count;
    return true;
}

KEEL_SYSTEM(rebuild_grid, (service_write, Grid, grid), (query, Bodies, bodies), (read, Player, player),
            (call, call))
{
    memset(grid->starts, 0, sizeof grid->starts);
    grid->centre = player->position;
    grid->largest_radius = 0;
    if (!reserve(grid, keel_query_count(bodies))) {
        keel_call_fail(call, KEEL_ERROR_MEMORY, "no memory for a grid of %zu enemies",
                       keel_query_count(bodies));
        return;
    }

    KEEL_BATCHES(Bodies, batch, bodies) {
        KEEL_ROWS(i, batch) {
            grid->starts[cell_at(grid, VECTOR_AT(batch.position, i))]++;
            grid->largest_radius = keel_maxf(grid->largest_radius, batch.enemy.radius[i]);
        }
    }

    /* The running total is where each cell ends. Filling it backwards leaves that at its start. */
    uint32_t total = 0;
    for (size_t cell = 0; cell <= CELLS; cell++) {
        total += grid->starts[cell];
        grid->starts[cell] = total;
    }
    KEEL_BATCHES(Bodies, batch, bodies) {
        KEEL_ROWS(i, batch) {
            GridEntry entry = {batch.entities[i], VECTOR_AT(batch.position, i), batch.enemy.radius[i]};
            grid->entries[--grid->starts[cell_at(grid, entry.position)]] = entry;
        }
    }
}

static void dispose_grid(void *grid)
{
    free(((Grid *)grid)->entries);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Grid, .size = sizeof(Grid), .dispose = dispose_grid);
    keel_add_system(builder, STAGE_SENSE, rebuild_grid, .after = "locate_player");
}

const keel_module grid_module = {"grid", install, "player"};
