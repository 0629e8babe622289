/* One system that is all arithmetic, on one thread and on two. */
#include "keel.hpp"
#include "peers.hpp"

namespace
{

KEEL_COMPONENT(Root, (float, of), (float, total));
KEEL_QUERY(Rooting, (write, Root, root));

Root first_value(size_t index)
{
    return {static_cast<float>(index + 1), 0};
}

/* Each root waits for the one before. This is no loop, so that the loop around it can vectorise. */
template <int depth = 64> __attribute__((always_inline)) inline float nested_root(float of)
{
    if constexpr (depth == 0)
        return 0;
    else
        return sqrtf(of + nested_root<depth - 1>(of));
}

/* For the subjects that keep whole structs. */
void take_roots(Root *roots, size_t count)
{
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < count; i++)
        roots[i].total += nested_root(roots[i].of);
}

KEEL_SYSTEM(take_roots_of_batch, (batch, Rooting, batch))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.root.total[i] += nested_root(batch.root.of[i]);
}

class KeelRoots : public Rig
{
    Game game;

  public:
    KeelRoots(const std::vector<Root> &roots, uint32_t threads)
    {
        keel_builder *builder = new_builder(threads);
        keel_add_system(builder, KEEL_UPDATE, take_roots_of_batch);
        game = start_game(builder);
        keel_spawn_many(keel_game_world(game.get()), nullptr, roots.size(), KEEL_ARRAY(Root, roots.data()));
    }

    void run() override
    {
        keel_game_update(game.get());
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        keel_query *rooting = keel_query_create(keel_game_world(game.get()), KEEL_TYPE(Rooting));
        KEEL_BATCHES(Rooting, batch, rooting)
            KEEL_ROWS(i, batch)
                sum += fingerprint(batch.root.of[i], batch.root.total[i]);
        return sum;
    }
};

class FlatRoots : public Rig
{
    std::vector<Root> roots;

  public:
    explicit FlatRoots(std::vector<Root> roots) : roots(std::move(roots))
    {
    }

    void run() override
    {
        take_roots(roots.data(), roots.size());
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (Root root : roots)
            sum += fingerprint(root);
        return sum;
    }
};

#ifdef BENCH_WITH_FLECS
class FlecsRoots : public Rig
{
    FlecsWorld world;
    ecs_entity_t component = flecs_component<Root>(world.get());

    static void system(ecs_iter_t *rows)
    {
        take_roots(static_cast<Root *>(ecs_field_w_size(rows, sizeof(Root), 0)), rows->count);
    }

  public:
    FlecsRoots(const std::vector<Root> &roots, int threads) : world(flecs_world_with_pipeline(threads))
    {
        for (const Root &root : roots)
            ecs_set_id(world.get(), ecs_new(world.get()), component, sizeof root, &root);
        flecs_add_system(world.get(), component, system, threads);
    }

    void run() override
    {
        ecs_progress(world.get(), TIME_STEP);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        flecs_each<Root>(world.get(), component, [&](ecs_entity_t, Root root) { sum += fingerprint(root); });
        return sum;
    }
};
#endif

} // namespace

Lineup square_roots(size_t count)
{
    std::vector<Root> roots(count);
    for (size_t index = 0; index < count; index++)
        roots[index] = first_value(index);

    Lineup lineup;
    lineup.enter<FlatRoots>({flat_name}, roots);
    for (int threads : {1, 2}) {
        const std::string_view part = threads == 2 ? "two" : "";
        lineup.enter<KeelRoots>({keel_name, {}, part}, roots, threads);
#ifdef BENCH_WITH_FLECS
        lineup.enter<FlecsRoots>({flecs_name, {}, part}, roots, threads);
#endif
    }
    return lineup;
}
