/* Worlds with very many entities, tables or component types. Only Keel runs these, and the values that its
 * movers end with are checked against plain arithmetic. */
#include "keel.hpp"

namespace
{

KEEL_TAG(Mark);
KEEL_COMPONENT(Extra, (uint32_t, value));

using Snapshot = std::unique_ptr<keel_snapshot, Calls<keel_snapshot_destroy>>;

/* What the world has many of. Each mover has: */
enum class Many {
    entities, /* nothing more */
    tables,   /* a tag for each bit of its index */
    types,    /* a component of its own */
};

/* A world of movers that have moved once, with a query for each of its other types. */
class Crowd
{
    Many many;
    std::vector<Pos> positions;
    std::vector<Vel> velocities;
    NumberedTypes types;
    std::vector<keel_entity> handles;

    static NumberedTypes types_for(Many many, size_t count)
    {
        if (many == Many::types)
            return {KEEL_TYPE(Extra), count};
        return {KEEL_TYPE(Mark), many == Many::tables ? static_cast<size_t>(std::bit_width(count - 1)) : 0};
    }

    keel_entity spawn(size_t index)
    {
        std::array<keel_value, 2 + 64> values;
        size_t count = 0;
        values[count++] = KEEL_VALUE_FROM(Pos, &positions[index]);
        values[count++] = KEEL_VALUE_FROM(Vel, &velocities[index]);
        if (many == Many::types)
            values[count++] = {types[index]};
        for (size_t bit = 0; many == Many::tables && bit < types.size(); bit++)
            if ((index >> bit) & 1)
                values[count++] = {types[bit]};
        return keel_entity_spawn(world.get(), values.data(), count);
    }

  public:
    World world;

    Crowd(Many many, const Scene &scene)
        : many(many), positions(scene.positions), velocities(scene.velocities),
          types(types_for(many, positions.size())), handles(positions.size())
    {
    }

    /* The queries come first, so that each new table has to find those that it matches. */
    void build()
    {
        world = new_world();
        keel_query *moving = keel_query_create(world.get(), KEEL_TYPE(Moving));
        for (size_t index = 0; index < types.size(); index++) {
            const keel_term term{KEEL_TERM_WITH, types[index]};
            const keel_query_type query{types[index]->name, &term, 1};
            keel_query_create(world.get(), &query);
        }
        for (size_t index = 0; index < handles.size(); index++)
            handles[index] = spawn(index);
        move_batches(moving);
    }

    void tear_down()
    {
        for (keel_entity handle : handles)
            keel_despawn(world.get(), handle);
        keel_world_trim(world.get());
        expect(keel_world_count(world.get()) == 0, "a world has entities left after all were despawned");
        world.reset();
    }
};

class Life : public Rig
{
    Crowd crowd;

  public:
    Life(Many many, const Scene &scene) : crowd(many, scene)
    {
    }

    void run() override
    {
        crowd.build();
    }

    void undo() override
    {
        crowd.tear_down();
    }

    uint64_t digest() override
    {
        return digest_of_movers(crowd.world.get());
    }
};

/* Captures into a new snapshot, restores into a new world, and hashes that. */
class Copy : public Rig
{
    Crowd crowd;
    World copy;
    uint64_t hash_of_copy = 0;

  public:
    Copy(Many many, const Scene &scene) : crowd(many, scene)
    {
        crowd.build();
    }

    void run() override
    {
        const Snapshot snapshot(keel_snapshot_create(nullptr));
        copy = new_world();
        keel_world_capture(crowd.world.get(), snapshot.get());
        keel_world_restore(copy.get(), snapshot.get());
        hash_of_copy = keel_world_hash(copy.get());
    }

    void undo() override
    {
        copy.reset();
    }

    uint64_t digest() override
    {
        expect(hash_of_copy == keel_world_hash(crowd.world.get()), "a restored world has another hash");
        return digest_of_movers(copy.get());
    }
};

template <class SomeRig> Lineup crowded(Many many, size_t count)
{
    const Scene scene(mover, count);
    uint64_t expected = 0;
    for (bench_entity entity : scene.entities) {
        move_one(&entity.pos, &entity.vel);
        expected += fingerprint(entity.pos, entity.vel);
    }

    Lineup lineup{.expected = expected};
    lineup.enter<SomeRig>({keel_name}, many, scene);
    return lineup;
}

} // namespace

Lineup entities_built(size_t count)
{
    return crowded<Life>(Many::entities, count);
}

Lineup entities_copied(size_t count)
{
    return crowded<Copy>(Many::entities, count);
}

Lineup tables_built(size_t count)
{
    return crowded<Life>(Many::tables, count);
}

Lineup tables_copied(size_t count)
{
    return crowded<Copy>(Many::tables, count);
}

Lineup types_built(size_t count)
{
    return crowded<Life>(Many::types, count);
}

Lineup types_copied(size_t count)
{
    return crowded<Copy>(Many::types, count);
}
