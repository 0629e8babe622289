/* A world's whole life. `run` creates it and spawns movers, one by one or in bulk; `undo` destroys it. */
#include "keel.hpp"
#include "peers.hpp"

namespace
{

/* The values to spawn, which are made beforehand and so are neither timed nor counted. */
class WorldRig : public Rig
{
  protected:
    std::vector<Pos> positions;
    std::vector<Vel> velocities;
    bool bulk;

  public:
    WorldRig(const Scene &scene, bool bulk)
        : positions(scene.positions), velocities(scene.velocities), bulk(bulk)
    {
    }
};

class KeelWorld : public WorldRig
{
    World world;

  public:
    using WorldRig::WorldRig;

    void run() override
    {
        world = new_world();
        if (bulk) {
            keel_spawn_many(world.get(), nullptr, positions.size(), KEEL_ARRAY(Pos, positions.data()),
                            KEEL_ARRAY(Vel, velocities.data()));
            return;
        }
        for (size_t i = 0; i < positions.size(); i++)
            keel_spawn(world.get(), KEEL_VALUE_FROM(Pos, &positions[i]),
                       KEEL_VALUE_FROM(Vel, &velocities[i]));
    }

    void undo() override
    {
        world.reset();
    }

    uint64_t digest() override
    {
        return world ? digest_of_movers(world.get()) : 0;
    }
};

class FlatWorld : public WorldRig
{
    struct Arrays {
        std::vector<Pos> positions;
        std::vector<Vel> velocities;
    } arrays;

  public:
    using WorldRig::WorldRig;

    void run() override
    {
        arrays = {positions, velocities};
    }

    void undo() override
    {
        arrays = {};
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (size_t i = 0; i < arrays.positions.size(); i++)
            sum += fingerprint(arrays.positions[i], arrays.velocities[i]);
        return sum;
    }
};

#ifdef BENCH_WITH_ENTT
class EnttWorld : public WorldRig
{
    std::unique_ptr<entt::registry> registry;
    std::vector<entt::entity> handles = std::vector<entt::entity>(positions.size());

  public:
    using WorldRig::WorldRig;

    void run() override
    {
        registry = std::make_unique<entt::registry>();
        auto &stored_positions = registry->storage<Pos>();
        auto &stored_velocities = registry->storage<Vel>();
        if (bulk) {
            registry->create(handles.begin(), handles.end());
            stored_positions.insert(handles.begin(), handles.end(), positions.begin());
            stored_velocities.insert(handles.begin(), handles.end(), velocities.begin());
            return;
        }
        for (size_t i = 0; i < positions.size(); i++) {
            const entt::entity handle = registry->create();
            stored_positions.emplace(handle, positions[i]);
            stored_velocities.emplace(handle, velocities[i]);
        }
    }

    void undo() override
    {
        registry.reset();
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        if (registry)
            registry->view<Pos, Vel>().each(
                [&](const Pos &pos, const Vel &vel) { sum += fingerprint(pos, vel); });
        return sum;
    }
};
#endif

#ifdef BENCH_WITH_FLECS
/* ecs_mini is its smallest world, with no add-ons. */
class FlecsMiniWorld : public WorldRig
{
    FlecsWorld owner;
    ecs_entity_t pos = 0, vel = 0;

  public:
    using WorldRig::WorldRig;

    void run() override
    {
        owner.reset(ecs_mini());
        ecs_world_t *world = owner.get();
        pos = flecs_component<Pos>(world);
        vel = flecs_component<Vel>(world);
        if (bulk) {
            void *data[] = {positions.data(), velocities.data()};
            const ecs_bulk_desc_t desc{
                .count = static_cast<int32_t>(positions.size()), .ids = {pos, vel}, .data = data};
            ecs_bulk_init(world, &desc);
            return;
        }
        ecs_table_t *table = ecs_table_add_id(world, ecs_table_add_id(world, nullptr, pos), vel);
        for (size_t i = 0; i < positions.size(); i++) {
            const ecs_entity_t handle = ecs_new_w_table(world, table);
            *static_cast<Pos *>(ecs_get_mut_id(world, handle, pos)) = positions[i];
            *static_cast<Vel *>(ecs_get_mut_id(world, handle, vel)) = velocities[i];
        }
    }

    void undo() override
    {
        owner.reset();
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        if (owner)
            flecs_each<Pos>(owner.get(), pos, [&](ecs_entity_t handle, const Pos &value) {
                sum += fingerprint(value, *static_cast<const Vel *>(ecs_get_id(owner.get(), handle, vel)));
            });
        return sum;
    }
};
#endif

} // namespace

Lineup world_of_movers(size_t count)
{
    const Scene scene(mover, count);
    Lineup lineup;
    lineup.enter<FlatWorld>({flat_name}, scene, true);
    for (bool bulk : {false, true}) {
        const std::string_view form = bulk ? "bulk" : "one by one";
        lineup.enter<KeelWorld>({keel_name, form}, scene, bulk);
#ifdef BENCH_WITH_ENTT
        if (count <= most_entt_entities)
            lineup.enter<EnttWorld>({entt_name, form}, scene, bulk);
#endif
#ifdef BENCH_WITH_FLECS
        lineup.enter<FlecsMiniWorld>({flecs_name, form}, scene, bulk);
#endif
    }
    return lineup;
}
