/* Swept queries. A box of cells steps along the path, until it has passed the worst hit that would be kept.
 * Time runs from 0 to 1, and the arithmetic is in doubles, so that a long path still finds a small body. */
#include "search.h"

#define WHAT "a swept"

static const double ROUNDING = 1e-14; /* of a point on the path, relative to its ends */

typedef struct sweep {
    search search;
    double from[AXES];
    double travel[AXES];
    double margin[AXES]; /* the radius, widened */
    double radius;
    double length;
    vec3s middle; /* a box that holds the path, widened */
    vec3s half_size;
} sweep;

typedef struct interval {
    double begin;
    double end;
} interval;

/* Narrows `time` to when start + t * travel is within [low, high]. False if it never is. */
static inline bool clip(interval *time, double start, double travel, double low, double high)
{
    if (travel == 0)
        return start >= low && start <= high;
    double enters = ((travel > 0 ? low : high) - start) / travel;
    double leaves = ((travel > 0 ? high : low) - start) / travel;
    time->begin = enters > time->begin ? enters : time->begin;
    time->end = leaves < time->end ? leaves : time->end;
    return time->begin <= time->end;
}

/* The next time after `time.begin` that the path crosses the plane of one of the box's faces, if it is before
 * `time.end`. */
static double next_crossing(const sweep *query, const double *start, const float *half_size, interval time)
{
    EACH_AXIS(axis) {
        for (int side = -1; side <= 1 && half_size[axis] > 0 && query->travel[axis] != 0; side += 2) {
            double crossing = ((side * (double)half_size[axis]) - start[axis]) / query->travel[axis];
            if (crossing > time.begin && crossing < time.end)
                time.end = crossing;
        }
    }
    return time.end;
}

/* Between crossings, one face, edge or corner is nearest, so the square of the distance to the box is a
 * quadratic in time. Finds when it first comes down to the square of `touching`. */
static bool solve_piece(const sweep *query, const double *start, const float *half_size, double touching,
                        interval piece, double *when)
{
    double a = 0;
    double half_b = 0;
    double c = -touching * touching;
    EACH_AXIS(axis) {
        double travel = query->travel[axis];
        double midway = start[axis] + (travel * (piece.begin + piece.end) / 2);
        if (fabs(midway) < half_size[axis])
            continue;
        double gap = start[axis] + (travel * piece.begin) - copysign(half_size[axis], midway);
        a += travel * travel;
        half_b += gap * travel;
        c += gap * gap;
    }
    *when = piece.begin;
    if (c <= 0)
        return true;
    double discriminant = (half_b * half_b) - (a * c);
    if (half_b >= 0 || discriminant < 0)
        return false;
    *when += c / (sqrt(discriminant) - half_b);
    return *when <= piece.end;
}

/* The sphere touches the body when its centre enters the body's box, rounded by both radii. */
static bool first_touch(const sweep *query, const keel_spatial_body *body, double *when)
{
    const float *half_size = body->half_size.raw;
    const double touching = query->radius + body->radius;
    double start[AXES];
    interval time = {0, 1};
    EACH_AXIS(axis) {
        double reach = half_size[axis] + touching;
        start[axis] = query->from[axis] - body->centre.raw[axis];
        if (!clip(&time, start[axis], query->travel[axis], -reach, reach))
            return false;
    }
    *when = time.begin;
    if (touching == 0)
        return true;
    do {
        interval piece = {time.begin, next_crossing(query, start, half_size, time)};
        if (solve_piece(query, start, half_size, touching, piece, when))
            return true;
        time.begin = piece.end;
    } while (time.begin < time.end);
    return false;
}

/* A quick test that spares most bodies the exact one. */
static bool is_near_path(const sweep *query, const keel_spatial_body *body)
{
    keel_spatial_body widened = *body;
    EACH_AXIS(axis)
        widened.half_size.raw[axis] *= SLACK;
    float touching = (((float)query->radius + body->radius) * SLACK) + TINY;
    return gap_squared(&widened, query->middle, query->half_size, true) <= touching * touching;
}

static void scan(search *search, const spatial_grid *grid, uint32_t first, uint32_t end)
{
    (void)grid;
    const sweep *query = (const sweep *)search;
    const keel_spatial_body *bodies = search->index->sorted.items;
    for (uint32_t at = first; at < end; at++) {
        const keel_spatial_body *body = &bodies[at];
        double when = 0;
        if (is_near_path(query, body) && is_wanted(search, body) && first_touch(query, body, &when))
            kg_search_offer(search, hit_of(body, (float)(when * query->length), (float)when));
    }
}

/* A step is at least a cell and the sphere's reach long, so there are never more steps than cells. */
static uint32_t count_steps(const sweep *query, const spatial_grid *grid, double duration)
{
    double most = 0;
    EACH_AXIS(axis) {
        double reach = (query->margin[axis] + grid->reach[axis]) * grid->scale[axis];
        double steps = fabs(query->travel[axis]) * duration * grid->scale[axis] / (1 + reach);
        most = steps > most ? steps : most;
    }
    return (uint32_t)most + 1;
}

static cell_box cells_during(const sweep *query, const spatial_grid *grid, interval time)
{
    cell_box box;
    EACH_AXIS(axis) {
        double travel = query->travel[axis];
        double reach = query->margin[axis] + grid->reach[axis];
        double low = query->from[axis] + (travel * (travel > 0 ? time.begin : time.end));
        double high = query->from[axis] + (travel * (travel > 0 ? time.end : time.begin));
        box.low[axis] = cell_along(grid, axis, (float)(low - reach));
        box.high[axis] = cell_along(grid, axis, (float)(high + reach));
    }
    return box;
}

/* The box moves one way on each axis, so a cell that it has left never comes back. */
static void enter(search *search, const spatial_grid *grid)
{
    const sweep *query = (const sweep *)search;
    interval within = {0, 1};
    EACH_AXIS(axis) {
        double reach = query->margin[axis] + grid->reach[axis];
        if (!clip(&within, query->from[axis], query->travel[axis], grid->low[axis] - reach,
                  grid->high[axis] + reach))
            return;
    }

    const double duration = within.end - within.begin;
    const uint32_t steps = count_steps(query, grid, duration);
    cell_box done = NO_CELLS;
    interval time = {within.begin, within.begin};
    for (uint32_t step = 1; step <= steps; step++) {
        time = (interval){time.end, within.begin + (duration * step / steps)};
        if (time.begin * query->length > (horizon_of(search, EVERYWHERE) * SLACK) + TINY)
            return;
        cell_box box = cells_during(query, grid, time);
        kg_search_fresh(search, grid, &box, &done, scan, enter);
        done = box;
    }
}

size_t keel_spatial_sweep(const keel_spatial *spatial, const keel_sweep_desc *desc, keel_spatial_hit *hits,
                          size_t capacity)
{
    if (!check_call(spatial, WHAT, desc, hits, capacity))
        return 0;
    keel_sweep_desc path = *desc;
    if (!check_point(spatial, WHAT, "from", &path.from) || !check_point(spatial, WHAT, "to", &path.to) ||
        !check_size(spatial, WHAT, "radius", &path.radius))
        return 0;

    sweep query = {.search = search_of(spatial, path.layers, path.ignore, hits, capacity),
                   .radius = path.radius};
    double length_squared = 0;
    EACH_AXIS(axis) {
        double from = path.from.raw[axis];
        double to = path.to.raw[axis];
        query.from[axis] = from;
        query.travel[axis] = to - from;
        query.margin[axis] = (query.radius * SLACK) + ((fabs(from) + fabs(to)) * ROUNDING);
        query.middle.raw[axis] = (float)((from + to) / 2);
        query.half_size.raw[axis] = (float)((fabs(to - from) / 2) + ((fabs(from) + fabs(to)) * (SLACK - 1)));
        length_squared += (to - from) * (to - from);
    }
    query.length = sqrt(length_squared);
    search_all(&query.search, enter);
    return kg_search_rank(&query.search);
}
