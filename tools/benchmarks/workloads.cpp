/* The workloads: what each one runs, its size and unit, and Keel's targets. */
#include "harness.hpp"

namespace
{

constexpr Unit ns_entity{"ns/entity"};
constexpr Unit ns_timer{"ns/timer"};

constexpr std::string_view keel = keel_name;
constexpr std::string_view flat = flat_name;
constexpr std::string_view entt = entt_name;
constexpr std::string_view flecs = flecs_name;

SceneJob on(MakeEntity *entity, bench_job job)
{
    return {job, entity};
}

Target at_most(double ratio, std::string_view subject, std::string_view row = {})
{
    return {Target::AT_MOST, ratio, subject, row};
}

/* The amount is in the workload's unit. */
Target within(double ratio, std::string_view name, double amount)
{
    return {Target::AT_MOST, ratio, name, {}, amount};
}

/* For each of rollback's 1,000 enemies. */
Target within_frame(double ratio)
{
    return within(ratio, "16 ms", 16e6 / 1'000);
}

} // namespace

/* clang-format off */
const std::vector<Workload> &ordinary_workloads()
{
    static const std::vector<Workload> all = {
        /* name              source                                count repeats unit        targets */
        {"iterate_10k",      on(mover, JOB_MOVE),                 10'000,  500, ns_entity,   {at_most(0.75, flecs), at_most(1.15, flat)}},
        {"iterate_1m",       on(mover, JOB_MOVE),              1'000'000,    5, ns_entity,   {at_most(1.0, flecs), at_most(1.1, flat)}},
        {"iterate_frag",     on(fragmented, JOB_MOVE),           100'000,   30, ns_entity,   {at_most(0.85, flecs)}},
        {"frame_100",        on(actor, JOB_FRAME),                   100, 3000, ns_entity,   {at_most(0.6, entt)}},
        {"frame_10k",        on(actor, JOB_FRAME),                10'000,  100, ns_entity,   {at_most(0.33, flecs), at_most(0.15, entt)}},
        {"frame_1m",         on(actor, JOB_FRAME),             1'000'000,    2, ns_entity,   {at_most(0.5, flecs)}},
        {"spawn",            on(mover, JOB_SPAWN),               100'000,    1, ns_entity,   {at_most(0.6, flecs)}},
        {"despawn",          on(mover, JOB_DESPAWN),             100'000,    1, ns_entity,   {at_most(0.6, flecs)}},
        {"get_random",       on(mover, JOB_GET),                 100'000,    3, ns_entity,   {at_most(0.7, flecs)}},
        {"get_random/array", on(mover, JOB_GET_ARRAY),           100'000,    3, ns_entity,   {at_most(1.0, entt)}},
        {"add_remove",       on(mover, JOB_ADD_REMOVE),          100'000,    1, ns_entity,   {at_most(0.6, flecs)}},
        {"add_remove/query", on(mover, JOB_ADD_REMOVE_QUERY),    100'000,    1, ns_entity,   {at_most(0.2, entt, "add_remove"), at_most(0.2, entt)}},
        {"save",             on(mover, JOB_SAVE),                100'000,    1, ns_entity,   {at_most(0.7, entt)}},
        {"restore",          on(mover, JOB_RESTORE),             100'000,    1, ns_entity,   {at_most(0.05, entt)}},
        {"save_delta",       on(few_tagged, JOB_SAVE_DELTA),     100'000,    1, ns_entity,   {at_most(0.05, keel, "save")}},
        {"transforms",       transforms_moving,                  100'000,    1, ns_entity,   {at_most(1.5, flat)}},
        {"transforms/still", transforms_still,                   100'000,    3, ns_entity,   {at_most(0.01, flat)}},
        {"timers",           timers_waiting,                         100,  100, ns_timer,    {at_most(3, keel, "timers/alone")}},
        {"rollback",         on(mover, JOB_ROLLBACK),              1'000,    1, ns_entity,   {within_frame(1.0)}},
        {"rollback/copies",  on(mover, JOB_ROLLBACK_COPIES),       1'000,    1, ns_entity,   {within_frame(0.1), at_most(0.1, keel, "rollback")}},
    };
    return all;
}

const std::vector<Workload> &scale_workloads()
{
    static const std::vector<Workload> all = {
    };
    return all;
}
/* clang-format on */
