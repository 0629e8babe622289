/* What the spatial module's files share.
 *
 * Its state is `bodies` and `contacts`. The grids are a function of `bodies` alone, so a restore makes them
 * again. */
#ifndef KEEL_SPATIAL_PRIVATE_H
#define KEEL_SPATIAL_PRIVATE_H

#include "support/array.h"

#include <keel/game.h>
#include <keel/modules/spatial.h>

enum {
    AXES = 3,
    GROUP = 8, /* spheres are tested this many at a time */
    CROWD = 64 /* a cell with more bodies than this has a grid of its own */
};

#define EACH_AXIS(axis) _Pragma("GCC unroll 3") for (size_t axis = 0; axis < AXES; axis++)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Room for `count` items in an empty array. array_reserve would give exactly that, and so allocate in every
 * tick of a growing crowd. */
#define make_room(index, array, count)     \
    ((count) <= (index)->array.capacity || \
     array_reserve((index)->allocator, &(index)->array, (count) + ((count) / 2)))

/* Grids must offer every body that an exact test might accept after rounding, so whatever they compare is
 * widened: by a factor, and by a length whose square is about to underflow. */
#define SLACK 1.00001f
#define TINY 1e-18f

/* Every shape is a box grown by a radius, so one test serves every pair of shapes. */
KEEL_STRUCT(keel_spatial_body, (keel_entity, entity), (vec3s, centre), (float, radius), (vec3s, half_size),
            (uint32_t, layers), named("keel.spatial_body"));

/* Cells that are fitted to some bodies, each of which is in the cell that holds its centre. */
typedef struct spatial_grid {
    float low[AXES]; /* the bounds of the centres */
    float high[AXES];
    float reach[AXES]; /* how far the bodies in its cells stick out from their centres, widened */
    float scale[AXES]; /* cells to a unit of length */
    uint32_t cells[AXES];
    uint32_t layers; /* of all its bodies */
    bool has_boxes;
    uint32_t first;       /* in `sorted` */
    uint32_t large[AXES]; /* the grids of the bodies that are too long for it on each axis. 0: none */
    size_t starts;        /* in `words`: where each cell begins in `sorted`, x fastest, and the last ends */
    size_t links;         /* in `words`: the grids of its crowded cells, at link_of. 0: it has none */
} spatial_grid;

/* Crowded cells begin more than CROWD bodies apart, so no two share a link. */
static inline size_t link_of(const spatial_grid *grid, uint32_t start)
{
    return grid->links + ((start - grid->first) / CROWD);
}

/* Where one field or coordinate is in the views of the position component. */
typedef struct spatial_column {
    uint32_t view;
    uint32_t offset;
    uint32_t stride;
} spatial_column;

typedef struct keel_spatial_source {
    const keel_type *component;
    uint32_t dimensions;
    spatial_column columns[AXES];
    spatial_column placed; /* no stride: it has no such field */
} keel_spatial_source;
KEEL_OPAQUE(keel_spatial_source);

/* A body that wants contacts. */
typedef struct spatial_seeker {
    uint32_t body;
    uint32_t layers;
} spatial_seeker;

typedef ARRAY(keel_contact) contact_list;
typedef struct keel_spatial_index keel_spatial_index;
KEEL_SERVICE(keel_spatial_index);

struct keel_spatial {
    keel_spatial_index *index;
    keel_call *call; /* NULL for the host */
};

struct keel_spatial_index {
    const keel_game *game;
    const keel_allocator *allocator;
    keel_spatial_source source;
    keel_query *query;
    keel_spatial host;

    ARRAY(keel_spatial_body) bodies; /* in the world's order */
    contact_list contacts;           /* by entity, then other */

    ARRAY(keel_spatial_body) sorted; /* in the grids' order */
    ARRAY(float) columns;      /* its x, y, z and radii, each padded so that a GROUP can start at any body */
    ARRAY(spatial_grid) grids; /* the first `root_count` share out the bodies by their layers */
    size_t root_count;
    ARRAY(uint32_t) words;

    /* Room for a rebuild to work in. */
    ARRAY(uint32_t) sorting;
    ARRAY(spatial_seeker) seekers;
    contact_list found;
    contact_list merging;
};

static inline size_t column_length(const keel_spatial_index *index)
{
    return index->bodies.count + GROUP;
}

static inline float smaller(float a, float b)
{
    return a < b ? a : b;
}

static inline float larger(float a, float b)
{
    return a > b ? a : b;
}

/* It never falls as the coordinate rises, and that is all that searches rely on. */
static inline uint32_t cell_along(const spatial_grid *grid, size_t axis, float coordinate)
{
    float cell = (coordinate - grid->low[axis]) * grid->scale[axis];
    return (uint32_t)(int32_t)smaller(larger(cell, 0), (float)(int32_t)(grid->cells[axis] - 1));
}

/* Both are false for NaN. */
static inline bool is_coordinate(float value)
{
    return fabsf(value) <= KEEL_MAX_COORDINATE;
}

static inline bool is_size(float value)
{
    return value >= 0 && value <= KEEL_MAX_COORDINATE;
}

static inline bool is_point(vec3s point)
{
    return is_coordinate(point.x) && is_coordinate(point.y) && is_coordinate(point.z);
}

static inline bool is_sound(const keel_spatial_body *body)
{
    return is_point(body->centre) && is_size(body->radius) && is_size(body->half_size.x) &&
           is_size(body->half_size.y) && is_size(body->half_size.z);
}

static inline bool contact_precedes(keel_contact a, keel_contact b)
{
    return a.entity != b.entity ? a.entity < b.entity : a.other < b.other;
}

/* source.c. The first reports its failures; the second fails only for lack of memory. */
bool kg_spatial_resolve(keel_builder *builder, const keel_spatial_desc *desc, keel_spatial_source *source);
bool kg_spatial_gather(keel_spatial_index *index, keel_call *call);

/* grid.c. Makes the grids from `bodies`; without the memory for that, it clears the index. */
bool kg_spatial_sort(keel_spatial_index *index);
void kg_spatial_clear(keel_spatial_index *index);

/* contact.c. False for lack of memory. */
bool kg_contacts_update(keel_spatial_index *index, keel_event_writer *endings, keel_event_writer *beginnings);

/* store.c */
void kg_spatial_write(const void *service, keel_section *section);
bool kg_spatial_read(void *service, keel_section *section);

#endif
