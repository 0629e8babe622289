/* What Keel's rigs share: owners for its objects, whose errors end the program, and numbered types. */
#ifndef BENCH_RIGS_KEEL_HPP
#define BENCH_RIGS_KEEL_HPP

#include "../rig.hpp"
#include "../scenes.hpp"
#include "../subjects/keel_scene.h"

#include <keel/game.h>

#include <string>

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

inline uint64_t digest_of_movers(keel_world *world)
{
    uint64_t sum = 0;
    keel_query *moving = keel_query_create(world, KEEL_TYPE(Moving));
    KEEL_BATCHES(Moving, batch, moving)
        KEEL_ROWS(i, batch)
            sum += fingerprint(batch.pos.x[i], batch.pos.y[i], batch.pos.z[i], batch.vel.x[i], batch.vel.y[i],
                               batch.vel.z[i]);
    return sum;
}

/* Components that differ only in name, as if one declaration had been written out many times. */
class NumberedTypes
{
    struct Numbered {
        std::string name;
        uint64_t key;
        keel_type type;
    };

    std::vector<Numbered> all;

  public:
    NumberedTypes(const keel_type *model, size_t count, uint32_t more_flags = 0) : all(count)
    {
        for (size_t index = 0; index < count; index++) {
            auto &[name, key, type] = all[index];
            name = model->name + std::to_string(index);
            type = *model;
            type.name = name.c_str();
            type.key = &key;
            type.flags |= more_flags;
        }
    }

    NumberedTypes(const NumberedTypes &) = delete;

    size_t size() const
    {
        return all.size();
    }

    const keel_type *operator[](size_t index) const
    {
        return &all[index].type;
    }
};

#endif
