/* Finds the enemies near a point, as they stood when the tick began.
 *
 * The grid is rebuilt from the world in every tick, so it is no part of the game's state and needs no store.
 *
 *   GridSearch search = grid_search(grid, position, reach);
 *   for (const GridEntry *enemy; (enemy = grid_next(&search));)
 *       ...
 */
#ifndef SIMULATION_GRID_H
#define SIMULATION_GRID_H

#include <keel/game.h>
#include <keel/game/math.h>

extern const keel_module grid_module;

typedef struct Grid Grid;
KEEL_SERVICE(Grid);

typedef struct GridEntry {
    keel_entity entity;
    vec3s position;
    float radius;
} GridEntry;

typedef struct GridSearch {
    const Grid *grid;
    const GridEntry *next, *end; /* what is left of the present row of cells */
    int32_t first_column, last_column;
    int32_t row, last_row;
} GridSearch;

/* Yields every enemy whose body comes within `reach` of the point, as seen from above, and some that are
 * further off. The order follows from the world alone. */
GridSearch grid_search(const Grid *grid, vec3s point, float reach);

/* For grid_next. */
bool grid_next_row(GridSearch *search);

/* NULL at the end. */
static inline const GridEntry *grid_next(GridSearch *search)
{
    return search->next != search->end || grid_next_row(search) ? search->next++ : NULL;
}

#endif
