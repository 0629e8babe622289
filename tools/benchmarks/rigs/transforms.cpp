/* Poses in a hierarchy: a tick of Keel's transform module, against one loop over a parent-first array. */
#include "keel.hpp"

#include <keel/modules/transform.h>

#include <cglm/struct.h>

namespace
{

constexpr size_t tree_size = 100;
constexpr int deepest = 8;        /* a root is at 1 */
constexpr int settling_ticks = 3; /* after which nothing that stands still is looked at again */
constexpr uint32_t no_parent = UINT32_MAX;

/* Each node hangs from a random earlier node of its tree. */
std::vector<uint32_t> make_parents(size_t count)
{
    std::vector<uint32_t> parents(count, no_parent);
    std::vector<int> depths(count, 1);
    for (size_t index = 0; index < count; index++) {
        const size_t earlier = index % tree_size;
        if (earlier == 0)
            continue;
        auto parent = static_cast<uint32_t>(index - 1 - scatter(index, "parent", earlier));
        parents[index] = depths[parent] < deepest ? parent : parents[parent];
        depths[index] = depths[parents[index]] + 1;
    }
    return parents;
}

keel_transform3 make_local(size_t index)
{
    auto part = [&](const char *field) { return static_cast<float>(1 + scatter(index, field, 100)) / 100; };
    const float x = part("x"), y = part("y"), z = part("z"), w = part("w");
    const float length = sqrtf(x * x + y * y + z * z + w * w);
    return {
        {{part("position.x"), part("position.y"), part("position.z")}},
        {{x / length, y / length, z / length, w / length}},
        {{0.5F + part("scale.x"), 0.5F + part("scale.y"), 0.5F + part("scale.z")}},
    };
}

void nudge(vec3s &position)
{
    position.raw[0] += TIME_STEP;
}

KEEL_QUERY(Locals, (write, keel_transform3, local));

class KeelTransforms : public Rig
{
    bool moving;
    Game game;
    keel_query *locals;
    std::vector<keel_entity> nodes;

  public:
    KeelTransforms(const std::vector<uint32_t> &parents, bool moving) : moving(moving)
    {
        keel_builder *builder = new_builder();
        keel_add_module(builder, keel_transform_module);
        game = start_game(builder);
        keel_world *world = keel_game_world(game.get());
        locals = keel_query_create(world, KEEL_TYPE(Locals));

        for (uint32_t parent : parents) {
            const keel_transform3 local = make_local(nodes.size());
            nodes.push_back(
                keel_spawn(world, KEEL_VALUE_FROM(keel_transform3, &local), KEEL_DEFAULT(keel_pose3)));
            if (parent != no_parent)
                keel_set_parent(game.get(), nodes.back(), nodes[parent]);
        }
        for (int tick = 0; tick < settling_ticks; tick++)
            keel_game_update(game.get());
    }

    void prepare() override
    {
        if (!moving)
            return;
        KEEL_BATCHES(Locals, batch, locals)
            KEEL_ROWS(i, batch)
                nudge(batch.local.position[i]);
    }

    void run() override
    {
        keel_game_update(game.get());
    }

    uint64_t digest() override
    {
        uint64_t hash = 0;
        for (keel_entity node : nodes) {
            keel_pose3 pose{};
            keel_get(keel_game_world(game.get()), node, keel_pose3, &pose);
            hash = fingerprint(hash, pose.current, pose.previous);
        }
        return hash;
    }
};

/* The module's arithmetic, operation for operation, so that the bits are the same. */
inline keel_affine3 affine_of(const keel_transform3 &local)
{
    const auto [x, y, z, w] = local.rotation.raw;
    const auto [width, height, depth] = local.scale.raw;
    const float x2 = x + x, y2 = y + y, z2 = z + z;
    return {
        glms_vec3_scale({{1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2}}, width),
        glms_vec3_scale({{x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2}}, height),
        glms_vec3_scale({{x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)}}, depth),
        local.position,
    };
}

inline vec3s turned(vec3s vector, const keel_affine3 &by)
{
    const auto [x, y, z] = vector.raw;
    return glms_vec3_add(glms_vec3_add(glms_vec3_scale(by.x, x), glms_vec3_scale(by.y, y)),
                         glms_vec3_scale(by.z, z));
}

inline keel_affine3 placed_in(const keel_affine3 &parent, const keel_affine3 &own)
{
    return {turned(own.x, parent), turned(own.y, parent), turned(own.z, parent),
            glms_vec3_add(turned(own.position, parent), parent.position)};
}

/* It cannot tell what has moved, so it does the same work either way. */
class FlatTransforms final : public Rig
{
    bool moving;
    std::vector<uint32_t> parents;
    std::vector<keel_transform3> locals;
    std::vector<keel_affine3> current, previous;

  public:
    FlatTransforms(const std::vector<uint32_t> &parents, bool moving)
        : moving(moving), parents(parents), current(parents.size()), previous(parents.size())
    {
        for (size_t index = 0; index < parents.size(); index++)
            locals.push_back(make_local(index));
        for (int tick = 0; tick < settling_ticks; tick++)
            run();
    }

    void prepare() override
    {
        if (!moving)
            return;
        for (keel_transform3 &local : locals)
            nudge(local.position);
    }

    __attribute__((flatten)) void run() override
    {
        for (size_t i = 0, count = parents.size(); i < count; i++) {
            const keel_affine3 own = affine_of(locals[i]);
            previous[i] = current[i];
            current[i] = parents[i] == no_parent ? own : placed_in(current[parents[i]], own);
        }
    }

    uint64_t digest() override
    {
        uint64_t hash = 0;
        for (size_t i = 0; i < parents.size(); i++)
            hash = fingerprint(hash, current[i], previous[i]);
        return hash;
    }
};

Lineup transforms(size_t count, bool moving)
{
    const std::vector<uint32_t> parents = make_parents(count);
    Lineup lineup;
    lineup.enter<KeelTransforms>({keel_name}, parents, moving);
    lineup.enter<FlatTransforms>({flat_name}, parents, moving);
    return lineup;
}

} // namespace

Lineup transforms_moving(size_t count)
{
    return transforms(count, true);
}

Lineup transforms_still(size_t count)
{
    return transforms(count, false);
}
