/* `run` switches a mover's Shield off, for each in shuffled order; `undo` switches them on again. The digests
 * are of the shields that a query finds. */
#include "keel.hpp"
#include "peers.hpp"

namespace
{

KEEL_COMPONENT(Shield, (int32_t, hp), (int32_t, max), toggleable);
KEEL_QUERY(Shielded, (read, Shield, shield));

constexpr Shield full_shield = {100, 100};

template <class Handle> std::vector<Handle> in_order(const std::vector<Handle> &handles, const Scene &scene)
{
    std::vector<Handle> shuffled;
    shuffled.reserve(handles.size());
    for (uint32_t index : scene.order)
        shuffled.push_back(handles[index]);
    return shuffled;
}

class KeelToggles : public Rig
{
    World world = new_world();
    std::vector<keel_entity> handles;

  public:
    explicit KeelToggles(const Scene &scene) : handles(scene.entities.size())
    {
        keel_spawn_many(world.get(), handles.data(), handles.size(), KEEL_ARRAY(Pos, scene.positions.data()),
                        KEEL_ARRAY(Vel, scene.velocities.data()), KEEL_VALUE_FROM(Shield, &full_shield));
        handles = in_order(handles, scene);
    }

    void run() override
    {
        for (keel_entity handle : handles)
            keel_enable(world.get(), handle, Shield, false);
    }

    void undo() override
    {
        for (keel_entity handle : handles)
            keel_enable(world.get(), handle, Shield, true);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        keel_query *shielded = keel_query_create(world.get(), KEEL_TYPE(Shielded));
        KEEL_BATCHES(Shielded, batch, shielded)
            KEEL_ROWS(i, batch)
                sum += fingerprint(batch.shield.hp[i], batch.shield.max[i]);
        return sum;
    }
};

class FlatToggles : public Rig
{
    std::vector<uint32_t> order;
    std::vector<uint8_t> enabled;

    void switch_each(uint8_t state)
    {
        uint8_t *states = enabled.data();
        for (uint32_t index : order)
            states[index] = state;
    }

  public:
    explicit FlatToggles(const Scene &scene) : order(scene.order), enabled(order.size(), 1)
    {
    }

    void run() override
    {
        switch_each(0);
    }

    void undo() override
    {
        switch_each(1);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (uint8_t state : enabled)
            sum += state * fingerprint(full_shield);
        return sum;
    }
};

#ifdef BENCH_WITH_ENTT
/* EnTT has no switch, so it removes and adds. */
class EnttToggles : public Rig
{
    entt::registry registry;
    entt::registry::storage_for_type<Shield> &shields = registry.storage<Shield>();
    std::vector<entt::entity> handles;

  public:
    explicit EnttToggles(const Scene &scene) : handles(scene.entities.size())
    {
        registry.create(handles.begin(), handles.end());
        registry.insert<Pos>(handles.begin(), handles.end(), scene.positions.begin());
        registry.insert<Vel>(handles.begin(), handles.end(), scene.velocities.begin());
        shields.insert(handles.begin(), handles.end(), full_shield);
        handles = in_order(handles, scene);
    }

    void run() override
    {
        for (entt::entity handle : handles)
            shields.erase(handle);
    }

    void undo() override
    {
        for (entt::entity handle : handles)
            shields.emplace(handle, full_shield);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (const Shield &shield : shields)
            sum += fingerprint(shield);
        return sum;
    }
};
#endif

#ifdef BENCH_WITH_FLECS
class FlecsToggles : public Rig
{
    FlecsWorld owner{ecs_mini()};
    ecs_world_t *world = owner.get();
    ecs_entity_t shield = flecs_component<Shield>(world);
    std::vector<ecs_entity_t> handles;

  public:
    explicit FlecsToggles(const Scene &scene)
    {
        ecs_add_id(world, shield, EcsCanToggle);
        const ecs_entity_t pos = flecs_component<Pos>(world);
        const ecs_entity_t vel = flecs_component<Vel>(world);
        for (const bench_entity &entity : scene.entities) {
            handles.push_back(ecs_new(world));
            ecs_set_id(world, handles.back(), pos, sizeof(Pos), &entity.pos);
            ecs_set_id(world, handles.back(), vel, sizeof(Vel), &entity.vel);
            ecs_set_id(world, handles.back(), shield, sizeof(Shield), &full_shield);
        }
        handles = in_order(handles, scene);
    }

    void run() override
    {
        for (ecs_entity_t handle : handles)
            ecs_enable_id(world, handle, shield, false);
    }

    void undo() override
    {
        for (ecs_entity_t handle : handles)
            ecs_enable_id(world, handle, shield, true);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        flecs_each<Shield>(world, shield,
                           [&](ecs_entity_t, const Shield &value) { sum += fingerprint(value); });
        return sum;
    }
};
#endif

} // namespace

Lineup toggles(size_t count)
{
    const Scene scene(mover, count);
    Lineup lineup;
    lineup.enter<KeelToggles>({keel_name}, scene);
    lineup.enter<FlatToggles>({flat_name}, scene);
#ifdef BENCH_WITH_ENTT
    lineup.enter<EnttToggles>({entt_name}, scene);
#endif
#ifdef BENCH_WITH_FLECS
    lineup.enter<FlecsToggles>({flecs_name}, scene);
#endif
    return lineup;
}
