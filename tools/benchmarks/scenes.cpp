#include "scenes.hpp"

#include <numeric>

namespace
{

float coordinate(size_t index, const char *field)
{
    constexpr uint32_t extent = 100;
    return static_cast<float>(scatter(index, field, extent));
}

float speed(size_t index, const char *field)
{
    constexpr int32_t fastest = 10;
    return static_cast<float>(scatter(index, field, 2 * fastest + 1) - fastest);
}

} // namespace

int32_t scatter(size_t index, const char *field, size_t limit)
{
    return static_cast<int32_t>(keel_hash_text(keel_hash_number(0, index), field) % limit);
}

/* Not std::shuffle, whose result differs between standard libraries. */
std::vector<uint32_t> shuffled_indices(size_t count)
{
    std::vector<uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (size_t left = count; left > 1; left--)
        std::swap(order[left - 1], order[keel_hash_number(0, left) % left]);
    return order;
}

bench_entity mover(size_t index, size_t /*count*/)
{
    bench_entity entity{};
    entity.has = HAS_POS | HAS_VEL;
    entity.pos = {coordinate(index, "pos.x"), coordinate(index, "pos.y"), coordinate(index, "pos.z")};
    entity.vel = {speed(index, "vel.x"), speed(index, "vel.y"), speed(index, "vel.z")};
    return entity;
}

bench_entity fragmented(size_t index, size_t count)
{
    bench_entity entity = mover(index, count);
    entity.tags = index % (1U << TAG_COUNT);
    return entity;
}

/* The tagged entities come first, so that flat arrays have them in one run. */
bench_entity few_tagged(size_t index, size_t count)
{
    constexpr size_t one_in = 100;
    bench_entity entity = mover(index, count);
    entity.tags = index < count / one_in ? 1 : 0;
    return entity;
}

bench_entity actor(size_t index, size_t count)
{
    constexpr uint32_t attack_limit = 12;
    constexpr uint32_t defence_limit = 8;

    bench_entity entity = mover(index, count);
    if (index % 4 == 0) {
        entity.has = HAS_POS;
        entity.vel = {};
    }
    if (index % 2 == 0)
        entity.has |= HAS_AGE;
    if (index % 3 != 0) {
        entity.has |= HAS_HEALTH | HAS_DAMAGE | HAS_SPRITE;
        entity.health = {1 + scatter(index, "hp", full_health.max), full_health.max};
        entity.damage = {scatter(index, "attack", attack_limit), scatter(index, "defence", defence_limit)};
    }
    return entity;
}

Scene::Scene(MakeEntity *entity, size_t count) : order(shuffled_indices(count))
{
    for (size_t index = 0; index < count; index++) {
        entities.push_back(entity(index, count));
        positions.push_back(entities.back().pos);
        velocities.push_back(entities.back().vel);
    }
}
