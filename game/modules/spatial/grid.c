/* Sorting bodies into grids.
 *
 * A grid is fitted to its bodies: it covers their centres with about as many cells as there are bodies, none
 * much smaller than a typical body. So the world needs no bounds and no cell size, and a row of cells is one
 * stretch of memory. Whatever spoils the fit gets a grid of its own, made in the same way: each set of
 * layers, the bodies that are much longer than the rest, and each crowded cell. An even scene takes one
 * counting sort. Only the bodies' numbers move until the end. */
#include "spatial.h"

enum {
    MAX_ROOTS = 8, /* the last takes every further set of layers */
    MAX_DEPTH = 32,
    FEW_BODIES = 8, /* are quicker to test than to look up */
    CELLS_PER_BODY = 2,
    MAX_CELLS = 1 << 24, /* a float counts this far */
    THIN = 3,            /* so few cells across a wide grid cost more in rows than they save in tests */
    WIDE = 12,
};

static const float REFINEMENT = 0.8f;
static const float LARGE = 1.5f; /* times the typical reach */

typedef struct sorter {
    keel_spatial_index *index;
    const keel_spatial_body *bodies;
    uint32_t *order; /* the numbers of the bodies, in the order so far */
    uint32_t *bins;  /* where each of those is to go next */
    uint32_t *spare;
} sorter;

/* A stretch of `order`. */
typedef struct span {
    uint32_t first;
    uint32_t end;
} span;

static uint32_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float reach_of(const keel_spatial_body *body, size_t axis)
{
    return fabsf(body->half_size.raw[axis] + body->radius); /* -0 has the bits of a large number */
}

/* The typical reach is the mean of the reaches' bits: nearly a geometric mean, which a few giants hardly
 * move. */
static spatial_grid measure(const sorter *sorter, span span, float *typical)
{
    spatial_grid grid = {.low = {INFINITY, INFINITY, INFINITY},
                         .high = {-INFINITY, -INFINITY, -INFINITY},
                         .cells = {1, 1, 1},
                         .first = span.first};
    uint64_t sums[AXES] = {0};
    uint32_t half_size_bits = 0;
    for (uint32_t at = span.first; at < span.end; at++) {
        const keel_spatial_body *body = &sorter->bodies[sorter->order[at]];
        grid.layers |= body->layers;
        EACH_AXIS(axis) {
            grid.low[axis] = smaller(grid.low[axis], body->centre.raw[axis]);
            grid.high[axis] = larger(grid.high[axis], body->centre.raw[axis]);
            sums[axis] += bits_of(reach_of(body, axis));
            half_size_bits |= bits_of(body->half_size.raw[axis]);
        }
    }
    grid.has_boxes = half_size_bits != 0;
    EACH_AXIS(axis) {
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no grid is made for an empty span */
        uint32_t mean = (uint32_t)(sums[axis] / (span.end - span.first));
        memcpy(&typical[axis], &mean, sizeof mean);
    }
    return grid;
}

/* Gives each axis its cells for that size of cell, and returns their product. */
static double divide(spatial_grid *grid, const float *typical, float size)
{
    double total = 1;
    EACH_AXIS(axis) {
        float least = axis ? 2 * typical[axis] : typical[axis]; /* finer cells along a row add no rows */
        float cells = (grid->high[axis] - grid->low[axis]) / larger(size, least);
        grid->cells[axis] = (uint32_t)smaller(larger(cells, 1), MAX_CELLS);
        total *= grid->cells[axis];
    }
    return total;
}

/* Chooses the cells, and the greatest reach that a body in them may have. */
static void fit(spatial_grid *grid, const float *typical, uint32_t count, float *limits)
{
    const float budget = smaller((float)count * CELLS_PER_BODY, MAX_CELLS);
    float size = TINY;
    EACH_AXIS(axis)
        size = larger(size, grid->high[axis] - grid->low[axis]);
    const float finest = larger(size / budget, TINY);
    while (size > finest && divide(grid, typical, size * REFINEMENT) <= budget)
        size *= REFINEMENT;
    divide(grid, typical, size);

    bool wide = grid->cells[0] >= WIDE || grid->cells[1] >= WIDE || grid->cells[2] >= WIDE;
    EACH_AXIS(axis) {
        if (wide && grid->cells[axis] <= THIN)
            grid->cells[axis] = 1;
        if (grid->cells[axis] > 1) {
            grid->scale[axis] = (float)grid->cells[axis] / (grid->high[axis] - grid->low[axis]);
            limits[axis] = larger(size, LARGE * typical[axis]);
        }
    }
}

static uint32_t cell_count(const spatial_grid *grid)
{
    return grid->cells[0] * grid->cells[1] * grid->cells[2];
}

/* A body's bin is its cell or, past those, the first axis on which it is too long. Finds the grid's reach. */
static void assign(const sorter *sorter, span span, spatial_grid *fitted, const float *limits,
                   uint32_t *counts)
{
    const spatial_grid grid = *fitted;
    float reach[AXES] = {0};
    for (uint32_t at = span.first; at < span.end; at++) {
        const keel_spatial_body *body = &sorter->bodies[sorter->order[at]];
        uint32_t bin = 0;
        if (reach_of(body, 0) > limits[0]) {
            bin = cell_count(&grid);
        } else if (reach_of(body, 1) > limits[1]) {
            bin = cell_count(&grid) + 1;
        } else if (reach_of(body, 2) > limits[2]) {
            bin = cell_count(&grid) + 2;
        } else {
            EACH_AXIS(turn) {
                size_t axis = AXES - 1 - turn;
                if (grid.cells[axis] > 1)
                    bin = (bin * grid.cells[axis]) + cell_along(&grid, axis, body->centre.raw[axis]);
                reach[axis] = larger(reach[axis], reach_of(body, axis));
            }
        }
        sorter->bins[at] = bin;
        counts[bin]++;
    }
    EACH_AXIS(axis)
        fitted->reach[axis] = (reach[axis] * SLACK) + TINY;
}

/* A stable counting sort by bin. `starts` comes with the bins' counts, and leaves with where each begins and,
 * one further, where the last ends. Returns the greatest count. */
static uint32_t distribute(const sorter *sorter, span span, uint32_t *starts, uint32_t bin_count)
{
    uint32_t total = span.first;
    uint32_t fullest = 0;
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        fullest = starts[bin] > fullest ? starts[bin] : fullest;
        starts[bin] = total += starts[bin];
    }
    starts[bin_count] = total;
    for (uint32_t at = span.end; at-- > span.first;)
        sorter->spare[--starts[sorter->bins[at]]] = sorter->order[at];
    memcpy(sorter->order + span.first, sorter->spare + span.first,
           (span.end - span.first) * sizeof(uint32_t));
    return fullest;
}

static bool take_words(keel_spatial_index *index, size_t count, size_t *first)
{
    if (!array_reserve(index->allocator, &index->words, count))
        return false;
    *first = index->words.count;
    memset(index->words.items + *first, 0, count * sizeof(uint32_t));
    index->words.count += count;
    return true;
}

static span span_of(const keel_spatial_index *index, const spatial_grid *grid, uint32_t bin)
{
    const uint32_t *start = index->words.items + grid->starts + bin;
    return (span){start[0], start[1]};
}

static bool build(const sorter *sorter, span span, size_t number, uint32_t depth);

/* Returns the new grid's number, or 0 for lack of memory. `grids` and `words` may move. */
static uint32_t build_inner(const sorter *sorter, span span, uint32_t depth)
{
    keel_spatial_index *index = sorter->index;
    if (!array_reserve(index->allocator, &index->grids, 1))
        return 0;
    size_t number = index->grids.count++;
    return build(sorter, span, number, depth + 1) ? (uint32_t)number : 0;
}

static bool divide_crowds(const sorter *sorter, spatial_grid *grid, uint32_t count, uint32_t depth)
{
    keel_spatial_index *index = sorter->index;
    for (uint32_t cell = 0, cells = cell_count(grid); cell < cells; cell++) {
        span crowd = span_of(index, grid, cell);
        if (crowd.end - crowd.first <= CROWD)
            continue;
        if (!grid->links && !take_words(index, count / CROWD, &grid->links))
            return false;
        uint32_t inner = build_inner(sorter, crowd, depth);
        if (!inner)
            return false;
        index->words.items[link_of(grid, crowd.first)] = inner;
    }
    return true;
}

static bool build(const sorter *sorter, span span, size_t number, uint32_t depth)
{
    keel_spatial_index *index = sorter->index;
    const uint32_t count = span.end - span.first;
    float typical[AXES];
    float limits[AXES] = {INFINITY, INFINITY, INFINITY};
    spatial_grid grid = measure(sorter, span, typical);
    if (count > FEW_BODIES && depth < MAX_DEPTH)
        fit(&grid, typical, count, limits);

    const uint32_t cells = cell_count(&grid);
    if (!take_words(index, cells + AXES + 1, &grid.starts))
        return false;
    assign(sorter, span, &grid, limits, index->words.items + grid.starts);
    uint32_t fullest = distribute(sorter, span, index->words.items + grid.starts, cells + AXES);
    if (cells > 1 && fullest > CROWD && !divide_crowds(sorter, &grid, count, depth))
        return false;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        struct span large = span_of(index, &grid, cells + axis);
        if (large.first == large.end)
            continue;
        grid.large[axis] = build_inner(sorter, large, depth);
        if (!grid.large[axis])
            return false;
    }
    index->grids.items[number] = grid;
    return true;
}

/* So that a search for a rare layer does not wade through the common ones. Returns the number of groups. */
static uint32_t group_by_layers(const sorter *sorter, uint32_t count, uint32_t *starts)
{
    uint32_t layers[MAX_ROOTS] = {sorter->bodies[0].layers};
    uint32_t groups = 1;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t group = 0;
        while (group < groups && layers[group] != sorter->bodies[at].layers)
            group++;
        if (group == MAX_ROOTS)
            group--;
        else if (group == groups)
            layers[groups++] = sorter->bodies[at].layers;
        sorter->order[at] = at;
        sorter->bins[at] = group;
    }
    starts[1] = count;
    if (groups > 1) {
        starts[1] = 0;
        for (uint32_t at = 0; at < count; at++)
            starts[sorter->bins[at]]++;
        distribute(sorter, (span){0, count}, starts, groups);
    }
    return groups;
}

static void lay_out(keel_spatial_index *index, const uint32_t *order)
{
    const size_t count = index->bodies.count;
    const size_t length = column_length(index);
    const keel_spatial_body *bodies = index->bodies.items;
    keel_spatial_body *sorted = index->sorted.items;
    float *columns = index->columns.items;
    for (size_t at = 0; at < count; at++) {
        const keel_spatial_body *body = &bodies[order[at]];
        sorted[at] = *body;
        EACH_AXIS(axis)
            columns[(axis * length) + at] = body->centre.raw[axis];
        columns[(AXES * length) + at] = body->radius;
    }
    for (size_t column = 0; column <= AXES; column++)
        memset(columns + (column * length) + count, 0, GROUP * sizeof(float));
}

static bool sort(keel_spatial_index *index)
{
    const size_t count = index->bodies.count;
    /* With room for a second round of cells, bodies that drift together seldom need more. */
    if (!make_room(index, sorted, count) || !make_room(index, columns, (AXES + 1) * column_length(index)) ||
        !make_room(index, sorting, 3 * count) || !make_room(index, grids, MAX_ROOTS + (count / FEW_BODIES)) ||
        !make_room(index, words, 2 * count * CELLS_PER_BODY))
        return false;

    uint32_t *room = index->sorting.items;
    const sorter sorter = {index, index->bodies.items, room, room + count, room + (2 * count)};
    uint32_t starts[MAX_ROOTS + 1] = {0};
    index->root_count = index->grids.count = group_by_layers(&sorter, (uint32_t)count, starts);
    for (size_t root = 0; root < index->root_count; root++)
        if (!build(&sorter, (span){starts[root], starts[root + 1]}, root, 0))
            return false;
    lay_out(index, sorter.order);
    return true;
}

/* `sorted`, `columns` and `sorting` keep a count of 0, so that growing copies nothing. */
bool kg_spatial_sort(keel_spatial_index *index)
{
    index->root_count = index->grids.count = index->words.count = 0;
    if (!index->bodies.count || sort(index))
        return true;
    kg_spatial_clear(index);
    return false;
}

void kg_spatial_clear(keel_spatial_index *index)
{
    index->bodies.count = index->seekers.count = index->root_count = 0;
}
