/* What a scheduler costs: many systems, each of which adds one to a component that only one entity has. */
#include "keel.hpp"
#include "peers.hpp"

namespace
{

KEEL_COMPONENT(Counter, (uint32_t, value));
KEEL_QUERY(Counting, (write, Counter, counter));

KEEL_SYSTEM(count_up, (batch, Counting, batch))
{
    KEEL_ROWS(i, batch)
        batch.counter.value[i]++;
}

Counter first_value(size_t index)
{
    return {static_cast<uint32_t>(index)};
}

/* What the macros above would declare if they were written out once for each system. */
class Declarations
{
    struct System {
        std::string name;
        keel_term term;
        uint64_t key;
        keel_query_type query;
        keel_parameter parameter;
        keel_function function;
    };

    NumberedTypes counters;
    std::vector<System> systems;

  public:
    /* With fewer components than systems, the systems conflict. */
    Declarations(size_t system_count, size_t component_count)
        : counters(KEEL_TYPE(Counter), component_count), systems(system_count)
    {
        for (size_t index = 0; index < system_count; index++) {
            System &system = systems[index];
            system.name = "count_up_" + std::to_string(index);
            system.term = {KEEL_TERM_WRITE, counters[index % component_count]};
            system.query = {system.name.c_str(), &system.term, 1, &system.key};
            system.parameter = KEEL_FUNCTION(count_up)->parameters[0];
            system.parameter.query = &system.query;
            system.function = *KEEL_FUNCTION(count_up);
            system.function.name = system.name.c_str();
            system.function.parameters = &system.parameter;
        }
    }

    Game start(uint32_t threads, std::vector<keel_entity> &handles) const
    {
        keel_builder *builder = new_builder(threads);
        for (const System &system : systems)
            keel_builder_add_system(builder, KEEL_UPDATE, &system.function, nullptr);
        Game game = start_game(builder);

        for (size_t index = 0; index < handles.size(); index++) {
            const Counter counter = first_value(index);
            const keel_value value{counters[index], &counter};
            handles[index] = keel_entity_spawn(keel_game_world(game.get()), &value, 1);
        }
        return game;
    }

    uint64_t digest(const keel_game *game, const std::vector<keel_entity> &handles) const
    {
        uint64_t sum = 0;
        for (size_t index = 0; index < handles.size(); index++) {
            Counter counter{};
            keel_entity_get(keel_game_world(game), handles[index], counters[index], &counter);
            sum += fingerprint(counter);
        }
        return sum;
    }
};

class KeelTicks : public Rig
{
    Declarations declarations;
    std::vector<keel_entity> handles;
    Game game;

  public:
    KeelTicks(size_t count, uint32_t threads)
        : declarations(count, count), handles(count), game(declarations.start(threads, handles))
    {
    }

    void run() override
    {
        keel_game_update(game.get());
    }

    uint64_t digest() override
    {
        return declarations.digest(game.get(), handles);
    }
};

/* From the builder to the end of the first tick, on two threads, so that the plan must find the conflicts. */
class KeelBuild : public Rig
{
    Declarations declarations;
    std::vector<keel_entity> handles;
    Game game;

  public:
    KeelBuild(size_t system_count, size_t component_count)
        : declarations(system_count, component_count), handles(component_count)
    {
    }

    void run() override
    {
        game = declarations.start(2, handles);
        keel_game_update(game.get());
    }

    void undo() override
    {
        game.reset();
    }

    uint64_t digest() override
    {
        return declarations.digest(game.get(), handles);
    }
};

/* A call through a pointer for each. */
class FlatTicks : public Rig
{
    struct System {
        void (*run)(Counter &counter);
        Counter counter;
    };

    std::vector<System> systems;

  public:
    explicit FlatTicks(size_t count)
    {
        for (size_t index = 0; index < count; index++)
            systems.push_back({[](Counter &counter) { counter.value++; }, first_value(index)});
    }

    void run() override
    {
        for (System &system : systems)
            system.run(system.counter);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (const System &system : systems)
            sum += fingerprint(system.counter);
        return sum;
    }
};

#ifdef BENCH_WITH_FLECS
class FlecsTicks : public Rig
{
    FlecsWorld world;
    std::vector<ecs_entity_t> counters;

    static void count_up(ecs_iter_t *rows)
    {
        auto *counters = static_cast<Counter *>(ecs_field_w_size(rows, sizeof(Counter), 0));
        for (int i = 0, count = rows->count; i < count; i++)
            counters[i].value++;
    }

  public:
    FlecsTicks(size_t count, int threads) : world(flecs_world_with_pipeline(threads))
    {
        for (size_t index = 0; index < count; index++) {
            const Counter counter = first_value(index);
            counters.push_back(flecs_component<Counter>(world.get()));
            ecs_set_id(world.get(), ecs_new(world.get()), counters.back(), sizeof counter, &counter);
            flecs_add_system(world.get(), counters.back(), count_up, threads);
        }
    }

    void run() override
    {
        ecs_progress(world.get(), TIME_STEP);
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (ecs_entity_t counter : counters)
            flecs_each<Counter>(world.get(), counter,
                                [&](ecs_entity_t, Counter value) { sum += fingerprint(value); });
        return sum;
    }
};
#endif

Lineup building(size_t system_count, size_t component_count)
{
    uint64_t expected = 0;
    for (size_t index = 0; index < component_count; index++)
        expected += fingerprint(first_value(index + system_count / component_count));

    Lineup lineup{.expected = expected};
    lineup.enter<KeelBuild>({keel_name}, system_count, component_count);
    return lineup;
}

} // namespace

Lineup systems_ticking(size_t count)
{
    Lineup lineup;
    lineup.enter<FlatTicks>({flat_name}, count);
    for (int threads : {1, 2}) {
        const std::string_view part = threads == 2 ? "two_threads" : "";
        lineup.enter<KeelTicks>({keel_name, {}, part}, count, threads);
#ifdef BENCH_WITH_FLECS
        lineup.enter<FlecsTicks>({flecs_name, {}, part}, count, threads);
#endif
    }
    return lineup;
}

Lineup systems_building(size_t count)
{
    return building(count, count);
}

Lineup systems_conflicting(size_t count)
{
    return building(count, 1);
}
