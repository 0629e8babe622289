/* The spatial index: which bodies are at, near or on the way to a place, and which have begun to touch.
 *
 *   keel_add_spatial(builder, .position = KEEL_TYPE(Position));
 *   keel_spawn(world, KEEL_VALUE(Position, 3, 4), KEEL_VALUE(keel_collider, .radius = 1));
 *
 *   keel_spatial_hit hits[8];
 *   size_t count = keel_nearest(spatial, hits, 8, .point = {{0, 0}}, .range = 10);
 *
 * Queries see the bodies as they were at the latest rebuild, even those that have moved or died since. That
 * picture is part of the game's state, so a restore or a load brings back the same answers in the same order.
 * Shapes that only touch count as overlapping. In two dimensions every z is ignored, and is 0 in hits. */
#ifndef KEEL_MODULES_SPATIAL_H
#define KEEL_MODULES_SPATIAL_H

#include <keel/game.h>

/* The largest coordinate or size. A body beyond it, with a NaN or with a negative size is reported by each
 * rebuild, and left out. */
#define KEEL_MAX_COORDINATE 1e18f

/* An entity with this and a position, both switched on, is a body: a sphere if it has a radius, an
 * axis-aligned box if it has a half size, a rounded box with both, and a point with neither.
 *
 *   offset     from the position to the body's centre
 *   layers     a bit for each layer that it is on. 0: 1
 *   contacts   the layers that it wants contacts with. 0: none, which costs nothing */
KEEL_COMPONENT(keel_collider, (float, radius), (vec3s, half_size), (vec3s, offset), (uint32_t, layers),
               (uint32_t, contacts), toggleable, named("keel.collider"));

/* The name of the module, and of the system that rebuilds the index and updates the contacts. */
#define KEEL_SPATIAL "keel.spatial"

typedef struct keel_spatial_desc {
    /* The component that says where a body is. If it has a bool field named `placed`, as poses do, it makes a
     * body only while that is true. `finish` refuses a pose in a game without keel_transform_module. */
    const keel_type *position;
    /* Its fields, which must come to two floats or three: "x, y", "current.position" or "at[0], at[2]".
     * NULL: all of it. */
    const char *fields;
    const char *stage; /* of the system KEEL_SPATIAL. NULL: KEEL_UPDATE_FIRST */
    const char *after; /* these three as in keel_system_desc */
    const char *before;
    const keel_function *when;
} keel_spatial_desc;

/* Adds the module and the event module. A game has one index, so `finish` refuses a second. */
#define keel_add_spatial(builder, ...)                                          \
    KEEL_M_QUIET(keel_builder_add_spatial(KEEL_M_HANDLE(keel_builder, builder), \
                                          KEEL_M_LITERAL(keel_spatial_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_spatial(keel_builder *builder, const keel_spatial_desc *desc);

/* Systems for keel_add_system. keel_spatial_rebuild is KEEL_SPATIAL again. keel_spatial_clear empties the
 * index and keeps the contacts: after a tick's last query, it spares snapshots their 40 bytes a body. */
KEEL_API const keel_function keel_function_of_keel_spatial_rebuild;
KEEL_API const keel_function keel_function_of_keel_spatial_clear;

/* The index, to query. Each query writes up to `capacity` hits, returns how many it wrote, and allocates
 * nothing. It finds only bodies on one of `layers` (0: any), and never `ignore`. A NaN, a negative size or a
 * point beyond KEEL_MAX_COORDINATE is reported, and finds nothing. Sizes may be infinite. */
typedef struct keel_spatial keel_spatial;

/* (spatial, name). It only reads, so it suits parallel batches, conditions and RENDER. */
#define KEEL_PARAMETER_spatial(name) KEEL_PARAMETER(const keel_spatial *, name, "spatial", NULL, NULL, NULL)

/* For the host between ticks, and for code that has the game to itself. NULL, with a report, anywhere
 * else. It lasts as long as the game. */
KEEL_API const keel_spatial *keel_game_spatial(const keel_game *game);

/* A body, as it was at the latest rebuild. */
typedef struct keel_spatial_hit {
    keel_entity entity;
    vec3s centre; /* its position plus its offset */
    float radius;
    vec3s half_size;
    uint32_t layers;
    float distance; /* nearest: from the point to its surface, 0 inside. Sweep: how far the sphere had gone */
    float fraction; /* sweep: the same, from 0 at `from` to 1 at `to` */
} keel_spatial_hit;

/* A shape, as in keel_collider. */
typedef struct keel_overlap_desc {
    vec3s centre;
    float radius;
    vec3s half_size;
    uint32_t layers;
    keel_entity ignore;
} keel_overlap_desc;

/* The bodies that overlap the shape; it stops when `hits` is full. Their order follows from the game's state
 * alone, but says nothing about distance. */
#define keel_overlap(spatial, hits, capacity, ...)                                \
    KEEL_M_QUIET(keel_spatial_overlap(KEEL_M_CONST_HANDLE(keel_spatial, spatial), \
                                      KEEL_M_LITERAL(keel_overlap_desc, __VA_ARGS__), hits, capacity))
KEEL_API size_t keel_spatial_overlap(const keel_spatial *spatial, const keel_overlap_desc *desc,
                                     keel_spatial_hit *hits, size_t capacity);

/* Is lent a hit, and returns whether it wants more. It may make queries of its own, but must not tick or
 * restore the game. */
typedef bool keel_spatial_visitor(const keel_spatial_hit *hit, void *context);
/* keel_overlap's hits, however many, one at a time. Returns how often `visit` was called. */
KEEL_API size_t keel_spatial_visit(const keel_spatial *spatial, const keel_overlap_desc *desc,
                                   keel_spatial_visitor *visit, void *context);

typedef struct keel_nearest_desc {
    vec3s point;
    float range; /* the greatest distance. 0: any */
    uint32_t layers;
    keel_entity ignore;
} keel_nearest_desc;

/* The `capacity` nearest bodies, by rising distance and then by rising handle. */
#define keel_nearest(spatial, hits, capacity, ...)                                \
    KEEL_M_QUIET(keel_spatial_nearest(KEEL_M_CONST_HANDLE(keel_spatial, spatial), \
                                      KEEL_M_LITERAL(keel_nearest_desc, __VA_ARGS__), hits, capacity))
KEEL_API size_t keel_spatial_nearest(const keel_spatial *spatial, const keel_nearest_desc *desc,
                                     keel_spatial_hit *hits, size_t capacity);

typedef struct keel_sweep_desc {
    vec3s from;
    vec3s to;
    float radius; /* 0: a ray */
    uint32_t layers;
    keel_entity ignore;
} keel_sweep_desc;

/* The first `capacity` bodies that a moving sphere touches, by rising distance and then by rising handle.
 * Those that it starts in are at 0. */
#define keel_sweep(spatial, hits, capacity, ...)                                \
    KEEL_M_QUIET(keel_spatial_sweep(KEEL_M_CONST_HANDLE(keel_spatial, spatial), \
                                    KEEL_M_LITERAL(keel_sweep_desc, __VA_ARGS__), hits, capacity))
KEEL_API size_t keel_spatial_sweep(const keel_spatial *spatial, const keel_sweep_desc *desc,
                                   keel_spatial_hit *hits, size_t capacity);

/* `entity` overlaps `other`, which is on a layer that it wants contacts with. If `other` wants them too, that
 * is a second contact. */
KEEL_STRUCT(keel_contact, (keel_entity, entity), (keel_entity, other), named("keel.contact"));

/* A rebuild sends all its endings and then all its beginnings, each by rising `entity` and then `other`. A
 * contact also ends once either is no longer a body, so by then they may be dead. */
KEEL_EVENT(keel_contact_began, (keel_entity, entity), (keel_entity, other), named("keel.contact_began"));
KEEL_EVENT(keel_contact_ended, (keel_entity, entity), (keel_entity, other), named("keel.contact_ended"));

/* An entity's contacts or, for the null entity, all of them, in that order. NULL if there are none. Valid
 * until the next rebuild or restore. */
KEEL_API const keel_contact *keel_spatial_contacts(const keel_spatial *spatial, keel_entity entity,
                                                   size_t *count);

#endif
