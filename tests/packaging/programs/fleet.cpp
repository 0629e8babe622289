/* Keel from C++17, with namespaces, owners, containers, lambdas and an exception. Prints:
 *   3 ships, last at 36 4
 *   heard 3 arrivals
 *   thrown out of a loop, locked 0
 */
#include <keel/game.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

namespace fleet
{

KEEL_COMPONENT(Position, (float, x), (float, y), named("fleet.Position"));
KEEL_COMPONENT(Velocity, (float, x), (float, y), defaults(2, 1));
KEEL_EVENT(Arrived, (keel_entity, ship));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

KEEL_SYSTEM(sail, (batch, Moving, batch), (event_writer, Arrived, arrivals))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.position.x[i] += batch.velocity.x[i];
        batch.position.y[i] += batch.velocity.y[i];
    }
    KEEL_ROWS(i, batch) {
        if (batch.position.y[i] == 4)
            keel_send(arrivals, Arrived, batch.entities[i]);
    }
}

using Game = std::unique_ptr<keel_game, decltype(&keel_game_destroy)>;

static Game assemble()
{
    keel_game_desc desc{};
    desc.threads = 2;
    keel_builder *builder = keel_builder_create(&desc);
    keel_add_module(builder, keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, sail);
    return {keel_builder_finish(builder), keel_game_destroy};
}

static void throw_out_of_a_loop(keel_world *world)
{
    try {
        KEEL_BATCHES(Moving, batch, keel_query_create(world, KEEL_TYPE(Moving)))
            throw std::runtime_error("thrown out of a loop");
    } catch (const std::runtime_error &error) {
        std::printf("%s, locked %d\n", error.what(), keel_world_locked(world));
    }
}

static bool play()
{
    Game game = assemble();
    if (!game || !keel_game_start(game.get()))
        return false;

    keel_world *world = keel_game_world(game.get());
    std::vector<Position> places{{10, 1}, {20, 1}, {30, 1}};
    std::vector<keel_entity> ships(places.size()), arrived;
    keel_spawn_many(world, ships.data(), ships.size(), KEEL_ARRAY(Position, places.data()),
                    KEEL_DEFAULT(Velocity));

    auto hear = [](keel_game *, const void *event, void *list) {
        static_cast<std::vector<keel_entity> *>(list)->push_back(static_cast<const Arrived *>(event)->ship);
    };
    keel_subscribe(game.get(), Arrived, hear, &arrived);
    for (int tick = 0; tick < 3; tick++)
        keel_game_update(game.get());

    if (Position at; keel_get(world, ships.back(), Position, &at))
        std::printf("%zu ships, last at %g %g\n", keel_world_count(world), at.x, at.y);
    std::printf("heard %zu arrivals\n", arrived.size());
    throw_out_of_a_loop(world);
    return arrived == ships;
}

} // namespace fleet

int main()
{
    return fleet::play() ? 0 : 1;
}
