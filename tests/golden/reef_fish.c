/* The reef's fish: exact maths in vectorised loops, random draws, spatial queries, and commands and events
 * from parallel batches. */
#include "reef.h"

#include <keel/modules/object_pool.h>
#include <keel/modules/spatial.h>

#include <cglm/struct.h>
#include <float.h>

enum {
    FISH = 3000,
    MOST_SEEN = 4,
};

KEEL_COMPONENT(Swim, (float, heading), (float, speed), (double, distance), (int32_t, bearing));
KEEL_TAG(Wary, toggleable);
KEEL_EVENT(Sighting, (keel_entity, crab), (float, distance));

/* Where processors and C libraries part ways. x86 and ARM give a new NaN opposite signs. */
KEEL_COMPONENT(Corners, (float, subnormal), (float, zero), (float, invalid), (float, remainder),
               (int32_t, saturated));

typedef struct Sight {
    keel_spatial_hit hits[MOST_SEEN];
} Sight;
KEEL_OPAQUE(Sight);

KEEL_QUERY(Swimmers, (write, Place, place), (write, Swim, swim));
KEEL_QUERY(Lookouts, (read, Place, place), (write, Swim, swim), (with, Wary));
KEEL_QUERY(Cornered, (read, Swim, swim), (write, Corners, corners));
KEEL_QUERY(Shoal, (read, Place, place), (with, Swim));

/* Each draw is a statement, since C leaves the order of arguments and initialisers to the compiler. */
vec3s draw_point(keel_random *random, float reach)
{
    vec3s point;
    for (int axis = 0; axis < 3; axis++)
        point.raw[axis] = keel_random_range(random, -reach, reach);
    return point;
}

static void hatch(keel_commands *commands, keel_random *random, vec3s at)
{
    static const float size_weights[] = {5, 0, 2.5f, 1};
    const float heading = (float)(keel_random_double(random) * 2 * GLM_PI);
    const float speed = keel_random_normal(random, 30, 8);
    const float radius = 0.2f * (float)(1 + keel_random_weighted(random, size_weights, 4));
    keel_entity fish = keel_cmd_spawn(commands, KEEL_VALUE(Place, at.x, at.y, at.z),
                                      KEEL_VALUE(Swim, .heading = heading, .speed = speed),
                                      KEEL_VALUE(keel_collider, .radius = radius, .layers = FISH_LAYER));
    if (keel_random_below(random, 8) == 0)
        keel_cmd_add(commands, fish, Wary);
    if (keel_random_between(random, -3, 3) == 0)
        keel_cmd_set(commands, fish, Corners, .subnormal = FLT_MIN);
}

KEEL_SYSTEM(stock, (commands, commands), (random, "stock", random))
{
    for (int fish = 0; fish < FISH; fish++)
        hatch(commands, random, draw_point(random, REEF_RADIUS / 2));
}

/* Every line has a multiply and an add that a compiler would like to fuse. */
KEEL_SYSTEM(swim, (batch, Swimmers, batch), (read, Current, current), (time, time))
{
    const vec3s flow = current->flow;
    const float step = time->step_seconds;
    KEEL_SIMD_ROWS(i, batch) {
        const float x = batch.place.x[i], z = batch.place.z[i];
        const float homeward = keel_atan2f(-z, -x);
        const float pull = keel_clampf(sqrtf(x * x + z * z) / REEF_RADIUS, 0.1f, 0.9f);
        const float heading =
            batch.swim.heading[i] + 0.2f * pull * keel_sinf(homeward - batch.swim.heading[i]);
        batch.place.x[i] += (keel_cosf(heading) * batch.swim.speed[i] + flow.x) * step;
        batch.place.y[i] += (keel_atanf(-batch.place.y[i]) * 9 + flow.y) * step;
        batch.place.z[i] += (keel_sinf(heading) * batch.swim.speed[i] + flow.z) * step;
        batch.swim.heading[i] = heading;
        batch.swim.distance[i] += (double)batch.swim.speed[i] * 0.1 * step;
        batch.swim.bearing[i] = keel_float_to_int32(heading * 1000 + 0.5f);
    }
}

KEEL_SYSTEM(probe_corners, (batch, Cornered, batch))
{
    KEEL_ROWS(i, batch) {
        const float heading = batch.swim.heading[i];
        batch.corners.subnormal[i] *= 0.9f;
        batch.corners.zero[i] = keel_minf(heading * 0, keel_maxf(-heading * 0, 0));
        batch.corners.invalid[i] = sqrtf(heading - GLM_PIf);
        batch.corners.remainder[i] = fmodf(heading * 1e6f, 0.7f) + roundf(heading) - floorf(heading);
        batch.corners.saturated[i] = keel_float_to_int32(batch.corners.invalid[i] * 2e9f);
    }
}

KEEL_SYSTEM(look_out, (batch, Lookouts, batch), (spatial, spatial), (object_pool, Sight, sights),
            (event_writer, Sighting, sightings), (commands, commands))
{
    Sight *sight = keel_take_object(sights, Sight);
    if (!sight)
        return;
    KEEL_ROWS(i, batch) {
        const vec3s here = {{batch.place.x[i], batch.place.y[i], batch.place.z[i]}};
        const vec3s ahead = glms_vec3_add(here, (vec3s){{4 * keel_cosf(batch.swim.heading[i]), 0, 1}});
        keel_spatial_hit *hits = sight->hits;
        if (keel_nearest(spatial, hits, MOST_SEEN, .point = here, .range = 2, .ignore = batch.entities[i]))
            batch.swim.heading[i] += hits[0].distance * 0.01f;
        if (keel_overlap(spatial, hits, MOST_SEEN, .centre = ahead, .radius = 1, .half_size = {{1, 0, 0}}))
            batch.swim.speed[i] += hits[0].radius * 0.1f;
        if (keel_sweep(spatial, hits, 1, .from = here, .to = ahead, .radius = 0.5f, .layers = CRAB_LAYER)) {
            keel_send(sightings, Sighting, hits[0].entity, hits[0].distance);
            keel_cmd_enable(commands, batch.entities[i], Wary, false);
            batch.swim.heading[i] += 1 + hits[0].fraction;
        }
    }
    keel_object_pool_put(sights, sight);
}

KEEL_SYSTEM(breed, (batch, Shoal, batch), (entity_random, "breed", source), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_random random = keel_random_for(source, batch.entities[i]);
        if (keel_random_chance(&random, 0.002f))
            hatch(commands, &random, (vec3s){{batch.place.x[i], batch.place.y[i], batch.place.z[i]}});
    }
}

/* A sum of floats, which shows the order of the events. */
KEEL_SYSTEM(count, (event_reader, Sighting, sightings), (watch, Swim, swimmers), (write, Tally, tally),
            (local, float, total))
{
    KEEL_EVENTS(Sighting, sighting, sightings) {
        *total = *total * 0.99f + sighting->distance;
        tally->sightings++;
    }
    keel_changes changes;
    if (keel_watch_poll(swimmers, &changes) && changes.gained_count < FISH)
        tally->hatchings += (uint32_t)changes.gained_count;
}

static void install(keel_builder *builder)
{
    keel_add_object_pool(builder, Sight);
    keel_register_component(builder, Corners);
    keel_add_system(builder, KEEL_STARTUP, stock);
    keel_add_system(builder, KEEL_UPDATE, swim);
    keel_add_system(builder, KEEL_UPDATE, probe_corners);
    keel_add_system(builder, KEEL_UPDATE, look_out);
    keel_add_system(builder, KEEL_UPDATE, breed, .sets = KEEL_IN_MODE(Tide, FLOOD));
    keel_add_system(builder, KEEL_UPDATE, count);
}

const keel_module fish_module = {"fish", install, NULL};
