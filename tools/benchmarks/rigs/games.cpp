/* Many small games in one process, as on a server. Each plays the frame on 100 entities. */
#include "keel.hpp"

namespace
{

constexpr size_t entities_in_game = 100;

using Executor = std::unique_ptr<keel_executor, Calls<keel_executor_destroy>>;

/* The games share one executor, which also shares out their ticks. With one thread they have none. */
class Server : public Rig
{
    Scene scene{actor, entities_in_game};
    Executor executor;
    uint64_t cost_of_ticks = 0;
    uint64_t ticks = 0;

  protected:
    std::vector<Game> games;

    void start()
    {
        ticks = 0;
        const bench_scene view = scene.view(nullptr);
        for (Game &game : games) {
            game.reset(start_frame_game(executor.get()));
            bench_release(spawn_scene(keel_game_world(game.get()), &view));
        }
    }

    void tick()
    {
        auto update = [](size_t begin, size_t end, void *games) {
            for (size_t index = begin; index < end; index++)
                keel_game_update(static_cast<Game *>(games)[index].get());
        };
        const keel_parallel_desc desc{
            .count = games.size(), .run = update, .context = games.data(), .history = &cost_of_ticks};
        keel_executor_parallel_for(executor.get(), &desc);
        ticks++;
    }

  public:
    Server(size_t count, uint32_t threads) : games(count)
    {
        const keel_executor_desc desc{.threads = threads};
        if (threads > 1) {
            executor.reset(keel_executor_create(&desc));
            expect(executor != nullptr, "cannot start the threads");
        }
    }

    uint64_t digest() override
    {
        uint64_t sum = 0;
        for (const Game &game : games) {
            expect(keel_game_tick(game.get()) == ticks, "games: one of them has missed a tick");
            sum += keel_game_hash(game.get());
        }
        return sum;
    }
};

class Ticking : public Server
{
  public:
    Ticking(size_t count, uint32_t threads) : Server(count, threads)
    {
        start();
    }

    void run() override
    {
        tick();
    }
};

/* Up to the end of the first tick, by when a game has all the memory that it needs. */
class Starting : public Server
{
  public:
    using Server::Server;

    void run() override
    {
        start();
        tick();
    }

    void undo() override
    {
        for (Game &game : games)
            game.reset();
    }
};

} // namespace

Lineup games_ticking(size_t count)
{
    Lineup lineup;
    lineup.enter<Ticking>({keel_name}, count, 2);
    lineup.enter<Ticking>({keel_name, {}, "serial"}, count, 1);
    return lineup;
}

Lineup games_starting(size_t count)
{
    Starting alone(1, 1);
    alone.run();

    Lineup lineup{.expected = alone.digest() * count};
    lineup.enter<Starting>({keel_name}, count, 2);
    return lineup;
}
