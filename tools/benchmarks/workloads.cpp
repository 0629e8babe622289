/* The workloads: each one's job, its entities, and Keel's targets. */
#include "harness.hpp"

namespace
{

/* A number below `limit` that varies from one entity and field to the next, the same in every run. */
int32_t scatter(size_t index, const char *field, uint32_t limit)
{
    return static_cast<int32_t>(keel_hash_text(keel_hash_number(0, index), field) % limit);
}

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

} // namespace

const std::vector<Workload> &workloads()
{
    /* clang-format off */
    static const std::vector<Workload> all = {
        /* name              job                   entities    count  repeats  targets */
        {"iterate_10k",      JOB_MOVE,             mover,         10'000,  500, {{0.75, flecs_name}, {1.15, flat_name}}},
        {"iterate_1m",       JOB_MOVE,             mover,      1'000'000,    5, {{1.0, flecs_name}, {1.1, flat_name}}},
        {"iterate_frag",     JOB_MOVE,             fragmented,   100'000,   30, {{0.85, flecs_name}}},
        {"frame_100",        JOB_FRAME,            actor,            100, 3000, {{0.6, entt_name}}},
        {"frame_10k",        JOB_FRAME,            actor,         10'000,  100, {{0.33, flecs_name}, {0.15, entt_name}}},
        {"frame_1m",         JOB_FRAME,            actor,      1'000'000,    2, {{0.5, flecs_name}}},
        {"spawn",            JOB_SPAWN,            mover,        100'000,    1, {{0.6, flecs_name}}},
        {"despawn",          JOB_DESPAWN,          mover,        100'000,    1, {{0.6, flecs_name}}},
        {"get_random",       JOB_GET,              mover,        100'000,    3, {{0.7, flecs_name}}},
        {"get_random/array", JOB_GET_ARRAY,        mover,        100'000,    3, {{1.0, entt_name}}},
        {"add_remove",       JOB_ADD_REMOVE,       mover,        100'000,    1, {{0.6, flecs_name}}},
        {"add_remove/query", JOB_ADD_REMOVE_QUERY, mover,        100'000,    1, {{0.2, entt_name, "add_remove"}, {0.2, entt_name}}},
        {"save",             JOB_SAVE,             mover,        100'000,    1, {{0.7, entt_name}}},
        {"restore",          JOB_RESTORE,          mover,        100'000,    1, {{0.05, entt_name}}},
        {"save_delta",       JOB_SAVE_DELTA,       few_tagged,   100'000,    1, {{0.05, keel_name, "save"}}},
        {"rollback",         JOB_ROLLBACK,         mover,          1'000,    1, {{1.0, frame_budget_name}}},
        {"rollback/copies",  JOB_ROLLBACK_COPIES,  mover,          1'000,    1, {{0.1, frame_budget_name}, {0.1, keel_name, "rollback"}}},
    };
    /* clang-format on */
    return all;
}
