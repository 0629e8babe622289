/* The entities that workloads start from, which are the same in every run. */
#ifndef BENCH_SCENES_HPP
#define BENCH_SCENES_HPP

#include "scene.h"

#include <vector>

/* A number below `limit` that varies from one index and field to the next. */
int32_t scatter(size_t index, const char *field, size_t limit);

std::vector<uint32_t> shuffled_indices(size_t count);

using MakeEntity = bench_entity(size_t index, size_t count);

MakeEntity mover;      /* Pos and Vel */
MakeEntity fragmented; /* a mover with any of the tags */
MakeEntity few_tagged; /* a mover, of which one in a hundred has the first tag */
MakeEntity actor;      /* an entity of the frame */

struct Scene {
    std::vector<bench_entity> entities;
    std::vector<Pos> positions;
    std::vector<Vel> velocities;
    std::vector<uint32_t> order;

    Scene(MakeEntity *entity, size_t count);

    bench_scene view(Pos *fetched) const
    {
        return {entities.size(), entities.data(), positions.data(), velocities.data(), order.data(), fetched};
    }
};

#endif
