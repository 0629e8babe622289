/* Overlap queries. Whether a body is hit is too random to predict, so the tests have no branch: they note
 * each body's number, and keep the note if it was hit. Hits are made from those notes afterwards. */
#include "search.h"

#define WHAT "an overlap"

enum {
    LANES = 4,
    NOTES = 128
};

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t numbers __attribute__((vector_size(LANES * sizeof(uint32_t))));

typedef struct overlap {
    search search;
    vec3s centre;
    float radius;
    vec3s half_size;
    bool is_box;
    keel_spatial_visitor *visit; /* instead of `hits` */
    void *context;
    uint32_t noted;
    uint32_t notes[NOTES + GROUP];
} overlap;

static bool is_over(const search *search)
{
    return search->count == search->capacity;
}

static inline void write_hit(keel_spatial_hit *hit, const keel_spatial_body *body)
{
    _Static_assert(offsetof(keel_spatial_hit, distance) == sizeof *body, "a hit begins as a body does");
    memcpy(hit, body, sizeof *body);
    hit->distance = hit->fraction = 0;
}

static void deliver_to_visitor(overlap *query)
{
    search *search = &query->search;
    for (uint32_t note = 0; note < query->noted && !is_over(search); note++) {
        const keel_spatial_body *body = &search->index->sorted.items[query->notes[note]];
        if (!is_wanted(search, body))
            continue;
        const keel_spatial_hit hit = hit_of(body, 0, 0);
        search->count++;
        if (!query->visit(&hit, query->context))
            search->capacity = search->count;
    }
}

static void deliver_to_array(overlap *query)
{
    const search search = query->search;
    const keel_spatial_body *bodies = search.index->sorted.items;
    size_t count = search.count;
    for (uint32_t note = 0, noted = query->noted; note < noted && count < search.capacity; note++) {
        const keel_spatial_body *body = &bodies[query->notes[note]];
        if (is_wanted(&search, body))
            write_hit(&search.hits[count++], body);
    }
    query->search.count = count;
}

static void deliver(overlap *query)
{
    (query->visit ? deliver_to_visitor : deliver_to_array)(query);
    query->noted = 0;
}

static inline floats load(const float *column)
{
    floats values;
    memcpy(&values, column, sizeof values);
    return values;
}

/* A bit for each of LANES spheres that is hit. The arithmetic is gap_squared's, to the bit. */
static inline uint32_t test_spheres(const overlap *query, const float *x, size_t length)
{
    floats dx = load(x) - query->centre.x;
    floats dy = load(x + length) - query->centre.y;
    floats dz = load(x + (2 * length)) - query->centre.z;
    floats touching = load(x + (AXES * length)) + query->radius;
    numbers hit = (numbers)((dx * dx) + (dy * dy) + (dz * dz) <= touching * touching);
#ifdef __SSE__
    return (uint32_t)__builtin_ia32_movmskps((floats)hit);
#else
    return (hit[0] & 1) | (hit[1] & 2) | (hit[2] & 4) | (hit[3] & 8);
#endif
}

/* Notes first + n for each bit n of LANES, and returns how many that is. It writes LANES notes regardless. */
static inline uint32_t note_lanes(uint32_t *notes, uint32_t first, uint32_t bits)
{
    static const numbers lanes[] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                    {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                    {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    numbers noted = lanes[bits] + first;
    memcpy(notes, &noted, sizeof noted);
    return counts[bits];
}

/* These take up to a GROUP of bodies, and return the number of notes that they made. */
static inline uint32_t note_spheres(overlap *query, uint32_t first, uint32_t count)
{
    const keel_spatial_index *index = query->search.index;
    const float *x = index->columns.items + first;
    uint32_t bits = test_spheres(query, x, column_length(index)) |
                    test_spheres(query, x + LANES, column_length(index)) << LANES;
    bits &= (1u << count) - 1;
    uint32_t *notes = query->notes + query->noted;
    uint32_t made = note_lanes(notes, first, bits % (1u << LANES));
    return made + note_lanes(notes + made, first + LANES, bits >> LANES);
}

static uint32_t note_boxes(overlap *query, uint32_t first, uint32_t count)
{
    const keel_spatial_body *bodies = query->search.index->sorted.items;
    uint32_t *notes = query->notes + query->noted;
    uint32_t made = 0;
    for (uint32_t at = first; at < first + count; at++) {
        float touching = bodies[at].radius + query->radius;
        notes[made] = at;
        made += gap_squared(&bodies[at], query->centre, query->half_size, true) <= touching * touching;
    }
    return made;
}

ALWAYS_INLINE void scan_inline(search *search, const spatial_grid *grid, uint32_t first, uint32_t end)
{
    overlap *query = (overlap *)search;
    do {
        uint32_t count = end - first < GROUP ? end - first : GROUP;
        query->noted += grid->has_boxes || query->is_box ? note_boxes(query, first, count)
                                                         : note_spheres(query, first, count);
        first += count;
        if (UNLIKELY(query->noted >= NOTES || query->noted >= search->capacity - search->count)) {
            deliver(query);
            if (is_over(search))
                return;
        }
    } while (first < end);
}

static void scan(search *search, const spatial_grid *grid, uint32_t first, uint32_t end)
{
    scan_inline(search, grid, first, end);
}

static void enter(search *search, const spatial_grid *grid)
{
    const overlap *query = (const overlap *)search;
    cell_box box = {{0}, {0}};
    EACH_AXIS(axis) {
        float reach = ((query->half_size.raw[axis] + query->radius) * SLACK) + grid->reach[axis];
        float low = query->centre.raw[axis] - reach;
        float high = query->centre.raw[axis] + reach;
        if (low > grid->high[axis] || high < grid->low[axis])
            return;
        if (grid->cells[axis] > 1) {
            box.low[axis] = cell_along(grid, axis, low);
            box.high[axis] = cell_along(grid, axis, high);
        }
    }
    for (uint32_t z = box.low[2]; z <= box.high[2]; z++) {
        for (uint32_t y = box.low[1]; y <= box.high[1]; y++) {
            if (is_over(search))
                return;
            const uint32_t *row = row_of(search, grid, y, z);
            const uint32_t *first = row + box.low[0];
            const uint32_t *end = row + box.high[0] + 1;
            if (may_be_crowded(grid, first, end))
                kg_search_crowded(search, grid, first, end, scan, enter);
            else
                scan_inline(search, grid, *first, *end);
        }
    }
}

static size_t run(const keel_spatial *spatial, const keel_overlap_desc *desc, keel_spatial_hit *hits,
                  size_t capacity, keel_spatial_visitor *visit, void *context)
{
    overlap query; /* an initialiser would clear the notes */
    query.search = search_of(spatial, desc->layers, desc->ignore, hits, capacity);
    query.centre = desc->centre;
    query.radius = desc->radius;
    query.half_size = desc->half_size;
    query.visit = visit;
    query.context = context;
    query.noted = 0;
    if (spatial->index->source.dimensions < AXES)
        query.half_size.z = 0;
    if (!check_point(spatial, WHAT, "centre", &query.centre) ||
        !check_size(spatial, WHAT, "radius", &query.radius))
        return 0;
    query.is_box = query.half_size.x != 0 || query.half_size.y != 0 || query.half_size.z != 0;
    for (size_t axis = 0; query.is_box && axis < AXES; axis++)
        if (!check_size(spatial, WHAT, "half_size", &query.half_size.raw[axis]))
            return 0;

    search_all(&query.search, enter);
    deliver(&query);
    return query.search.count;
}

size_t keel_spatial_overlap(const keel_spatial *spatial, const keel_overlap_desc *desc,
                            keel_spatial_hit *hits, size_t capacity)
{
    return check_call(spatial, WHAT, desc, hits, capacity) ? run(spatial, desc, hits, capacity, NULL, NULL)
                                                           : 0;
}

size_t keel_spatial_visit(const keel_spatial *spatial, const keel_overlap_desc *desc,
                          keel_spatial_visitor *visit, void *context)
{
    if (!check_call(spatial, WHAT, desc, NULL, 0))
        return 0;
    if (!visit)
        return kg_search_refuse(spatial, WHAT, "`visit`");
    return run(spatial, desc, NULL, SIZE_MAX, visit, context);
}
