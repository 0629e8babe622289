/* The peers that this build has, and what flecs's rigs share. */
#ifndef BENCH_RIGS_PEERS_HPP
#define BENCH_RIGS_PEERS_HPP

#include <memory>

#ifdef BENCH_WITH_ENTT
#include <entt/entity/registry.hpp>

constexpr size_t most_entt_entities = entt::entt_traits<entt::entity>::entity_mask;
#endif

#ifdef BENCH_WITH_FLECS
#define FLECS_NO_CPP
#include <flecs.h>

struct FlecsFinish {
    void operator()(ecs_world_t *world) const
    {
        ecs_fini(world);
    }
};

using FlecsWorld = std::unique_ptr<ecs_world_t, FlecsFinish>;

/* Low ids are the faster ones, while they last. */
template <class T> ecs_entity_t flecs_component(ecs_world_t *world)
{
    const ecs_component_desc_t desc{.entity = ecs_new_low_id(world), .type = {sizeof(T), alignof(T)}};
    return ecs_component_init(world, &desc);
}

/* For digests: calls `visit` with each entity that has the component switched on, and its value. */
template <class T> void flecs_each(ecs_world_t *world, ecs_entity_t component, auto visit)
{
    const ecs_query_desc_t desc{.terms = {{.id = component}}};
    ecs_query_t *query = ecs_query_init(world, &desc);
    for (ecs_iter_t rows = ecs_query_iter(world, query); ecs_query_next(&rows);)
        for (int i = 0; i < rows.count; i++)
            visit(rows.entities[i], *static_cast<const T *>(ecs_get_id(world, rows.entities[i], component)));
    ecs_query_fini(query);
}

/* Adds a system that may use every thread to the pipeline. */
inline void flecs_add_system(ecs_world_t *world, ecs_entity_t written, ecs_iter_action_t run, int threads)
{
    const ecs_system_desc_t desc{
        .entity = ecs_new_w_id(world, ecs_make_pair(EcsDependsOn, EcsOnUpdate)),
        .query = {.terms = {{.id = written, .src = {.id = EcsSelf}, .inout = EcsInOut}},
                  .cache_kind = EcsQueryCacheAll},
        .callback = run,
        .multi_threaded = threads > 1,
    };
    ecs_system_init(world, &desc);
}

inline FlecsWorld flecs_world_with_pipeline(int threads)
{
    FlecsWorld world(ecs_init());
    if (threads > 1)
        ecs_set_threads(world.get(), threads);
    return world;
}
#endif

#endif
