/* A workload that is unkind to tables of columns: wide entities that keep changing table.
 *
 * An entity has 20 components of four fields. In each run every entity, in shuffled order, loses or regains
 * one of the first eight at random, so the entities wander among 256 tables. */
#include "keel.hpp"
#include "peers.hpp"

namespace
{

constexpr uint32_t kinds = 20;
constexpr uint32_t changing_kinds = 8;

KEEL_COMPONENT(Part, (float, a), (float, b), (float, c), (float, d));

/* Regaining a component gives it this value again, which is also what switching it back on does. */
Part value_of(size_t index, uint32_t kind)
{
    return {static_cast<float>(index), static_cast<float>(kind), static_cast<float>(index + kind), 1};
}

enum class Way {
    columns,
    structs,
    sparse,
    toggles,
};

/* Each of these stores makes `count` entities that have nothing yet. `set` adds a component for the first
 * time. */
template <Way way> class KeelStore
{
    static constexpr uint32_t flags = way == Way::structs   ? KEEL_TYPE_STRUCT_LAYOUT
                                      : way == Way::toggles ? KEEL_TYPE_TOGGLEABLE
                                                            : 0;
    NumberedTypes types{KEEL_TYPE(Part), kinds, flags};
    World world = new_world();
    std::vector<keel_entity> handles;

  public:
    explicit KeelStore(size_t count) : handles(count)
    {
        keel_entities_spawn(world.get(), handles.data(), count, nullptr, 0);
    }

    void set(size_t index, uint32_t kind, const Part &value)
    {
        keel_entity_set(world.get(), handles[index], types[kind], &value);
    }

    void regain(size_t index, uint32_t kind, const Part &value)
    {
        if (way == Way::toggles)
            keel_entity_enable(world.get(), handles[index], types[kind], true);
        else
            set(index, kind, value);
    }

    void lose(size_t index, uint32_t kind)
    {
        if (way == Way::toggles)
            keel_entity_enable(world.get(), handles[index], types[kind], false);
        else
            keel_entity_remove(world.get(), handles[index], types[kind]);
    }

    bool get(size_t index, uint32_t kind, Part &value) const
    {
        return keel_entity_enabled(world.get(), handles[index], types[kind]) &&
               keel_entity_get(world.get(), handles[index], types[kind], &value);
    }
};

class FlatStore
{
    std::vector<std::array<Part, kinds>> values;
    std::vector<uint32_t> has;

  public:
    explicit FlatStore(size_t count) : values(count), has(count)
    {
    }

    void set(size_t index, uint32_t kind, const Part &value)
    {
        has[index] |= 1U << kind;
        values[index][kind] = value;
    }

    void regain(size_t index, uint32_t kind, const Part &value)
    {
        set(index, kind, value);
    }

    void lose(size_t index, uint32_t kind)
    {
        has[index] &= ~(1U << kind);
    }

    bool get(size_t index, uint32_t kind, Part &value) const
    {
        value = values[index][kind];
        return has[index] & (1U << kind);
    }
};

#ifdef BENCH_WITH_ENTT
class EnttStore
{
    entt::registry registry;
    std::array<entt::registry::storage_for_type<Part> *, kinds> storages{};
    std::vector<entt::entity> handles;

  public:
    explicit EnttStore(size_t count) : handles(count)
    {
        for (uint32_t kind = 0; kind < kinds; kind++)
            storages[kind] = &registry.storage<Part>(kind);
        registry.create(handles.begin(), handles.end());
    }

    void set(size_t index, uint32_t kind, const Part &value)
    {
        storages[kind]->emplace(handles[index], value);
    }

    void regain(size_t index, uint32_t kind, const Part &value)
    {
        set(index, kind, value);
    }

    void lose(size_t index, uint32_t kind)
    {
        storages[kind]->erase(handles[index]);
    }

    bool get(size_t index, uint32_t kind, Part &value) const
    {
        if (!storages[kind]->contains(handles[index]))
            return false;
        value = storages[kind]->get(handles[index]);
        return true;
    }
};
#endif

#ifdef BENCH_WITH_FLECS
template <Way way> class FlecsStore
{
    FlecsWorld owner{ecs_mini()};
    ecs_world_t *world = owner.get();
    std::array<ecs_entity_t, kinds> components{};
    std::vector<ecs_entity_t> handles;

  public:
    explicit FlecsStore(size_t count) : handles(count)
    {
        for (uint32_t kind = 0; kind < kinds; kind++) {
            components[kind] = flecs_component<Part>(world);
            if (way != Way::structs && kind < changing_kinds)
                ecs_add_id(world, components[kind], way == Way::toggles ? EcsCanToggle : EcsDontFragment);
        }
        for (ecs_entity_t &handle : handles)
            handle = ecs_new(world);
    }

    void set(size_t index, uint32_t kind, const Part &value)
    {
        *static_cast<Part *>(ecs_emplace_id(world, handles[index], components[kind], sizeof value, nullptr)) =
            value;
    }

    void regain(size_t index, uint32_t kind, const Part &value)
    {
        if (way == Way::toggles)
            ecs_enable_id(world, handles[index], components[kind], true);
        else
            set(index, kind, value);
    }

    void lose(size_t index, uint32_t kind)
    {
        if (way == Way::toggles)
            ecs_enable_id(world, handles[index], components[kind], false);
        else
            ecs_remove_id(world, handles[index], components[kind]);
    }

    bool get(size_t index, uint32_t kind, Part &value) const
    {
        const void *found = ecs_get_id(world, handles[index], components[kind]);
        if (!found || (way == Way::toggles && !ecs_is_enabled_id(world, handles[index], components[kind])))
            return false;
        value = *static_cast<const Part *>(found);
        return true;
    }
};
#endif

template <class Store> class Wandering final : public Rig
{
    struct Change {
        uint32_t index;
        uint32_t kind;
        bool loses;
    };

    /* Enough for the entities to have spread over the tables, and to have used most ways between them. */
    static constexpr int scattering_runs = 16;

    Store store;
    std::vector<Change> changes;
    std::vector<uint32_t> lost; /* by entity, a bit for each kind */
    size_t draws = 0;

  public:
    explicit Wandering(size_t count) : store(count), lost(count)
    {
        for (uint32_t index : shuffled_indices(count))
            changes.push_back({index});
        for (size_t index = 0; index < count; index++)
            for (uint32_t kind = 0; kind < kinds; kind++)
                store.set(index, kind, value_of(index, kind));

        /* Without a head start for some, all would be in tables of an even width, then all in odd ones. */
        for (size_t index = 0; index < count; index += 2) {
            store.lose(index, 0);
            lost[index] = 1;
        }
        for (int turn = 0; turn < scattering_runs; turn++) {
            prepare();
            run();
        }
    }

    void prepare() override
    {
        for (Change &change : changes) {
            change.kind = scatter(draws++, "kind", changing_kinds);
            lost[change.index] ^= 1U << change.kind;
            change.loses = lost[change.index] & (1U << change.kind);
        }
    }

    void run() override
    {
        for (const auto [index, kind, loses] : changes) {
            if (loses)
                store.lose(index, kind);
            else
                store.regain(index, kind, value_of(index, kind));
        }
    }

    uint64_t digest() override
    {
        uint64_t hash = 0;
        for (size_t index = 0; index < lost.size(); index++)
            for (uint32_t kind = 0; kind < kinds; kind++)
                if (Part value{}; store.get(index, kind, value))
                    hash = fingerprint(hash, index, kind, value);
        return hash;
    }
};

} // namespace

Lineup wandering(size_t count)
{
    Lineup lineup;
    lineup.enter<Wandering<FlatStore>>({flat_name}, count);
    lineup.enter<Wandering<KeelStore<Way::columns>>>({keel_name}, count);
    lineup.enter<Wandering<KeelStore<Way::structs>>>({keel_name, {}, "structs"}, count);
    lineup.enter<Wandering<KeelStore<Way::toggles>>>({keel_name, {}, "toggles"}, count);
#ifdef BENCH_WITH_ENTT
    lineup.enter<Wandering<EnttStore>>({entt_name}, count);
#endif
#ifdef BENCH_WITH_FLECS
    lineup.enter<Wandering<FlecsStore<Way::structs>>>({flecs_name, "tables"}, count);
    lineup.enter<Wandering<FlecsStore<Way::sparse>>>({flecs_name, "sparse"}, count);
    lineup.enter<Wandering<FlecsStore<Way::toggles>>>({flecs_name, {}, "toggles"}, count);
#endif
    return lineup;
}
