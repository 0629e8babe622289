/* The parts of search.h that need not be inline. */
#include "search.h"

#include "support/module.h"

enum {
    CAUSE_CAPACITY = 256
};

__attribute__((format(KEEL_M_PRINTF, 3, 4))) static bool refuse(const keel_spatial *spatial, const char *what,
                                                                const char *format, ...)
{
    char cause[CAUSE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return keel_error_report(spatial ? HANDLER_OF(spatial->index->game, spatial->call) : NULL,
                             KEEL_ERROR_ARGUMENT, "cannot make %s query: %s", what, cause);
}

bool kg_search_refuse(const keel_spatial *spatial, const char *what, const char *missing)
{
    return refuse(spatial, what, "%s is NULL", missing);
}

bool kg_search_refuse_point(const keel_spatial *spatial, const char *what, const char *name, vec3s point)
{
    return refuse(spatial, what, "`%s` is (%g, %g, %g); keep it within %g", name, point.x, point.y, point.z,
                  KEEL_MAX_COORDINATE);
}

bool kg_search_refuse_size(const keel_spatial *spatial, const char *what, const char *name, float size)
{
    return refuse(spatial, what, "`%s` has %g; give 0 or more", name, size);
}

void kg_search_grid(search *search, uint32_t number, grid_search *enter)
{
    const spatial_grid *grid = &search->index->grids.items[number];
    if (!(grid->layers & search->layers))
        return;
    enter(search, grid);
    EACH_AXIS(axis)
        if (grid->large[axis])
            kg_search_grid(search, grid->large[axis], enter);
}

void kg_search_crowded(search *search, const spatial_grid *grid, const uint32_t *first, const uint32_t *end,
                       body_scan *scan, grid_search *enter)
{
    uint32_t untested = *first;
    for (const uint32_t *cell = first; cell < end; cell++) {
        if (cell[1] - cell[0] <= CROWD)
            continue;
        scan(search, grid, untested, cell[0]);
        kg_search_grid(search, search->index->words.items[link_of(grid, cell[0])], enter);
        untested = cell[1];
    }
    scan(search, grid, untested, *end);
}

static inline void search_row(search *search, const spatial_grid *grid, const uint32_t *first,
                              const uint32_t *end, body_scan *scan, grid_search *enter)
{
    if (may_be_crowded(grid, first, end))
        kg_search_crowded(search, grid, first, end, scan, enter);
    else
        scan(search, grid, *first, *end);
}

static bool covers(const cell_box *box, size_t axis, uint32_t cell)
{
    return cell >= box->low[axis] && cell <= box->high[axis];
}

void kg_search_fresh(search *search, const spatial_grid *grid, const cell_box *box, const cell_box *done,
                     body_scan *scan, grid_search *enter)
{
    const uint32_t first = box->low[0];
    const uint32_t end = box->high[0] + 1;
    const uint32_t left_end = done->low[0] < end ? done->low[0] : end;
    const uint32_t right_first = done->high[0] >= first ? done->high[0] + 1 : first;
    for (uint32_t z = box->low[2]; z <= box->high[2]; z++) {
        for (uint32_t y = box->low[1]; y <= box->high[1]; y++) {
            const uint32_t *row = row_of(search, grid, y, z);
            if (!covers(done, 1, y) || !covers(done, 2, z)) {
                search_row(search, grid, row + first, row + end, scan, enter);
                continue;
            }
            if (first < left_end)
                search_row(search, grid, row + first, row + left_end, scan, enter);
            if (right_first < end)
                search_row(search, grid, row + right_first, row + end, scan, enter);
        }
    }
}

static bool is_worse(const keel_spatial_hit *a, const keel_spatial_hit *b)
{
    return a->distance != b->distance ? a->distance > b->distance : a->entity > b->entity;
}

/* Puts `hit` in the place of the heap's top. */
static void replace_worst(keel_spatial_hit *heap, size_t count, keel_spatial_hit hit)
{
    size_t at = 0;
    for (size_t child = 1; child < count; child = (2 * at) + 1) {
        child += child + 1 < count && is_worse(&heap[child + 1], &heap[child]);
        if (!is_worse(&heap[child], &hit))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = hit;
}

void kg_search_offer(search *search, keel_spatial_hit hit)
{
    keel_spatial_hit *heap = search->hits;
    if (search->count == search->capacity) {
        if (is_worse(&heap[0], &hit))
            replace_worst(heap, search->count, hit);
        return;
    }
    size_t at = search->count++;
    for (; at && is_worse(&hit, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = hit;
}

size_t kg_search_rank(search *search)
{
    keel_spatial_hit *heap = search->hits;
    for (size_t left = search->count; left-- > 1;) {
        keel_spatial_hit last = heap[left];
        heap[left] = heap[0];
        replace_worst(heap, left, last);
    }
    return search->count;
}
