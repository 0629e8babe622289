/* What Keel's rigs share: owners for its objects, made so that any error ends the program. */
#ifndef BENCH_RIGS_KEEL_HPP
#define BENCH_RIGS_KEEL_HPP

#include "../rig.hpp"
#include "../scenes.hpp"
#include "../subjects/keel_scene.h"

#include <keel/game.h>

template <auto destroy> struct Calls {
    void operator()(auto *object) const
    {
        destroy(object);
    }
};

using World = std::unique_ptr<keel_world, Calls<keel_world_destroy>>;
using Game = std::unique_ptr<keel_game, Calls<keel_game_destroy>>;

inline World new_world()
{
    const keel_world_desc desc{.on_error = {fail_on_error}};
    return World(keel_world_create(&desc));
}

/* With the core modules, as most games have. */
inline keel_builder *new_builder(uint32_t threads = 1)
{
    const keel_game_desc desc{.threads = threads, .on_error = {fail_on_error}};
    keel_builder *builder = keel_builder_create(&desc);
    keel_add_module(builder, keel_core_module);
    return builder;
}

inline Game start_game(keel_builder *builder)
{
    Game game(keel_builder_finish(builder));
    keel_game_start(game.get());
    return game;
}

#endif
