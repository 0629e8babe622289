/* What the three queries share: checking arguments, walking cells and ranking hits. */
#ifndef KEEL_SPATIAL_SEARCH_H
#define KEEL_SPATIAL_SEARCH_H

#include "spatial.h"

/* Further than any two points are apart, and its square is still finite when doubled. */
#define EVERYWHERE (4 * KEEL_MAX_COORDINATE)

/* The first member of each query's own struct. */
typedef struct search {
    const keel_spatial_index *index;
    uint32_t layers;
    keel_entity ignore;
    keel_spatial_hit *hits;
    size_t capacity;
    size_t count;
} search;

/* A query's two halves. One tests a stretch of a grid's bodies, and one searches a whole grid. */
typedef void body_scan(search *search, const spatial_grid *grid, uint32_t first, uint32_t end);
typedef void grid_search(search *search, const spatial_grid *grid);

/* Both ends count. */
typedef struct cell_box {
    uint32_t low[AXES];
    uint32_t high[AXES];
} cell_box;

#define NO_CELLS ((cell_box){.low = {1, 1, 1}})

/* These report, and return false. `what` is the query: "an overlap". */
bool kg_search_refuse(const keel_spatial *spatial, const char *what, const char *missing);
bool kg_search_refuse_point(const keel_spatial *spatial, const char *what, const char *name, vec3s point);
bool kg_search_refuse_size(const keel_spatial *spatial, const char *what, const char *name, float size);

static inline bool check_call(const keel_spatial *spatial, const char *what, const void *desc,
                              const keel_spatial_hit *hits, size_t capacity)
{
    if (LIKELY(spatial && desc && (hits || !capacity)))
        return true;
    kg_search_refuse(spatial, what, !spatial ? "the index" : !desc ? "the desc" : "`hits`");
    return false;
}

/* Flattens it, in two dimensions. */
static inline bool check_point(const keel_spatial *spatial, const char *what, const char *name, vec3s *point)
{
    if (spatial->index->source.dimensions < AXES)
        point->z = 0;
    return LIKELY(is_point(*point)) || kg_search_refuse_point(spatial, what, name, *point);
}

/* Makes it finite. */
static inline bool check_size(const keel_spatial *spatial, const char *what, const char *name, float *size)
{
    *size = smaller(EVERYWHERE, *size);
    return LIKELY(*size >= 0) || kg_search_refuse_size(spatial, what, name, *size);
}

static inline search search_of(const keel_spatial *spatial, uint32_t layers, keel_entity ignore,
                               keel_spatial_hit *hits, size_t capacity)
{
    return (search){spatial->index, layers ? layers : UINT32_MAX, ignore, hits, capacity, 0};
}

static inline bool is_wanted(const search *search, const keel_spatial_body *body)
{
    return ((body->layers & search->layers) != 0) & (body->entity != search->ignore);
}

static inline keel_spatial_hit hit_of(const keel_spatial_body *body, float distance, float fraction)
{
    return (keel_spatial_hit){body->entity, body->centre, body->radius, body->half_size,
                              body->layers, distance,     fraction};
}

/* The square of the distance between the body's box and another, both without their radii. */
ALWAYS_INLINE float gap_squared(const keel_spatial_body *body, vec3s centre, vec3s half_size, bool boxes)
{
    float squares[AXES];
    EACH_AXIS(axis) {
        float gap = body->centre.raw[axis] - centre.raw[axis];
        if (boxes) {
            gap = fabsf(gap) - (body->half_size.raw[axis] + half_size.raw[axis]);
            gap = (gap + fabsf(gap)) * 0.5f; /* the greater of it and 0, in a form that gets no branch */
        }
        squares[axis] = gap * gap;
    }
    return squares[0] + squares[1] + squares[2];
}

/* Searches a grid, and then those of its large bodies. */
void kg_search_grid(search *search, uint32_t number, grid_search *enter);

ALWAYS_INLINE void search_all(search *search, grid_search *enter)
{
    for (uint32_t root = 0; search->capacity && root < search->index->root_count; root++)
        kg_search_grid(search, root, enter);
}

/* Cells from `first` up to `end`, in one row, of which some may be crowded. */
void kg_search_crowded(search *search, const spatial_grid *grid, const uint32_t *first, const uint32_t *end,
                       body_scan *scan, grid_search *enter);

static inline bool may_be_crowded(const spatial_grid *grid, const uint32_t *first, const uint32_t *end)
{
    return UNLIKELY(grid->links && *end - *first > CROWD);
}

static inline const uint32_t *row_of(const search *search, const spatial_grid *grid, size_t y, size_t z)
{
    return search->index->words.items + grid->starts + (((z * grid->cells[1]) + y) * grid->cells[0]);
}

/* The cells of `box` that are not in `done`. */
void kg_search_fresh(search *search, const spatial_grid *grid, const cell_box *box, const cell_box *done,
                     body_scan *scan, grid_search *enter);

/* Keeps the best hits in a heap, whose top is the worst of them. The second puts them in order. */
void kg_search_offer(search *search, keel_spatial_hit hit);
size_t kg_search_rank(search *search);

/* The distance beyond which no hit would be kept. */
static inline float horizon_of(const search *search, float range)
{
    return search->count == search->capacity ? search->hits[0].distance : range;
}

#endif
