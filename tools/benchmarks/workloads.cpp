/* The workloads: what each one runs, its size and unit, and Keel's targets. */
#include "harness.hpp"

namespace
{

constexpr Unit ns_entity{"ns/entity"};
constexpr Unit ns_game{"ns/game"};
constexpr Unit ns_system{"ns/system"};
constexpr Unit ns_table{"ns/table"};
constexpr Unit ns_timer{"ns/timer"};
constexpr Unit ns_type{"ns/type"};
constexpr Unit ns_world{"ns/world", Unit::TIME, true};

constexpr Unit b_entity{"B/entity", Unit::HEAP};
constexpr Unit b_game{"B/game", Unit::HEAP};
constexpr Unit b_system{"B/system", Unit::HEAP};
constexpr Unit b_table{"B/table", Unit::HEAP};
constexpr Unit b_type{"B/type", Unit::HEAP};
constexpr Unit b_world{"B/world", Unit::HEAP, true};

constexpr std::string_view keel = keel_name;
constexpr std::string_view flat = flat_name;
constexpr std::string_view entt = entt_name;
constexpr std::string_view flecs = flecs_name;
constexpr std::string_view tree = tree_name;

SceneJob on(MakeEntity *entity, bench_job job)
{
    return {job, entity};
}

Target at_most(double ratio, std::string_view subject, std::string_view row = {})
{
    return {Target::AT_MOST, ratio, subject, row};
}

Target speed_up(double ratio, std::string_view row)
{
    return {Target::SPEED_UP, ratio, keel, row};
}

Target against(std::string_view subject, std::string_view row = {})
{
    return {Target::REPORTED, 0, subject, row};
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
        /* name             source                                count repeats unit      targets */
        {"iterate_10k",      on(mover, JOB_MOVE),                 10'000,  500, ns_entity, {at_most(0.75, flecs), at_most(1.15, flat)}},
        {"iterate_1m",       on(mover, JOB_MOVE),              1'000'000,    5, ns_entity, {at_most(1.0, flecs), at_most(1.1, flat)}},
        {"iterate_frag",     on(fragmented, JOB_MOVE),           100'000,   30, ns_entity, {at_most(0.85, flecs)}},
        {"frame_100",        on(actor, JOB_FRAME),                   100, 3000, ns_entity, {at_most(0.6, entt)}},
        {"frame_10k",        on(actor, JOB_FRAME),                10'000,  100, ns_entity, {at_most(0.33, flecs), at_most(0.15, entt)}},
        {"frame_1m",         on(actor, JOB_FRAME),             1'000'000,    2, ns_entity, {at_most(0.5, flecs)}},
        {"spawn",            on(mover, JOB_SPAWN),               100'000,    1, ns_entity, {at_most(0.6, flecs)}},
        {"despawn",          on(mover, JOB_DESPAWN),             100'000,    1, ns_entity, {at_most(0.6, flecs)}},
        {"spawn_batch",      on(mover, JOB_SPAWN_BATCH),         100'000,    1, ns_entity, {at_most(1.0, flecs)}},
        {"despawn_batch",    on(mover, JOB_DESPAWN_BATCH),       100'000,    1, ns_entity, {at_most(0.5, flecs)}},
        {"get_random",       on(mover, JOB_GET),                 100'000,    3, ns_entity, {at_most(0.7, flecs)}},
        {"get_random/array", on(mover, JOB_GET_ARRAY),           100'000,    3, ns_entity, {at_most(1.0, entt)}},
        {"add_remove",       on(mover, JOB_ADD_REMOVE),          100'000,    1, ns_entity, {at_most(0.6, flecs)}},
        {"add_remove/query", on(mover, JOB_ADD_REMOVE_QUERY),    100'000,    1, ns_entity, {at_most(0.2, entt, "add_remove"), at_most(0.2, entt)}},
        {"toggle",           toggles,                            100'000,    1, ns_entity, {at_most(0.5, entt)}},
        {"add_remove_cmd",   on(mover, JOB_ADD_REMOVE_CMD),      100'000,    1, ns_entity, {at_most(0.45, flecs)}},
        {"save",             on(mover, JOB_SAVE),                100'000,    1, ns_entity, {at_most(0.7, entt)}},
        {"restore",          on(mover, JOB_RESTORE),             100'000,    1, ns_entity, {at_most(0.05, entt)}},
        {"save_delta",       on(few_tagged, JOB_SAVE_DELTA),     100'000,    1, ns_entity, {at_most(0.05, keel, "save")}},
        {"hash",             on(mover, JOB_HASH),                100'000,    1, ns_entity},
        {"small_world",      world_of_movers,                        100,   30, ns_world,  {at_most(1.0, entt)}},
        {"bytes_world",      world_of_movers,                        100,    1, b_world,   {within(1.0, "32,000 bytes", 32'000)}},
        {"bytes_entity",     world_of_movers,                  1'000'000,    1, b_entity,  {within(1.0, "42 bytes", 42)}},
        {"systems",          systems_ticking,                        200,  100, ns_system, {at_most(0.25, flecs), at_most(1.1, keel, "systems").in("two_threads")}},
        {"threads",          square_roots,                       100'000,    2, ns_entity, {speed_up(1.85, "threads").in("two")}},
        {"transforms",       transforms_moving,                  100'000,    1, ns_entity, {at_most(1.5, flat)}},
        {"transforms/still", transforms_still,                   100'000,    3, ns_entity, {at_most(0.01, flat)}},
        {"objects/create",   objects_created,                     10'000,    1, ns_entity, {against(tree)}},
        {"objects/move",     objects_moved,                       10'000,   50, ns_entity, {against(tree)}},
        {"objects/draw",     objects_drawn,                       10'000,   50, ns_entity, {against(tree)}},
        {"objects/delete",   objects_deleted,                     10'000,    1, ns_entity, {against(tree)}},
        {"objects/bytes",    objects_created,                     10'000,    1, b_entity,  {against(tree)}},
        {"timers",           timers_waiting,                         100,  100, ns_timer,  {at_most(3, keel, "timers/alone")}},
        {"rollback",         on(mover, JOB_ROLLBACK),              1'000,    1, ns_entity, {within_frame(1.0)}},
        {"rollback/copies",  on(mover, JOB_ROLLBACK_COPIES),       1'000,    1, ns_entity, {within_frame(0.1), at_most(0.1, keel, "rollback")}},
#ifdef BENCH_WITH_LUA
        {"lua_move",         lua_movers,                         100'000,    1, ns_entity, {at_most(4, flat), at_most(4, flat, "lua_move").in("map"),
                                                                                           at_most(0.05, flat, "lua_move").in("columns")}},
#endif
        {"unkind",           wandering,                           10'000,    1, ns_entity, {against(flecs), against(entt),
                                                                                           against(keel, "unkind").in("structs"), against(keel, "unkind").in("toggles")}},
    };
    return all;
}

/* Their target is that of growth. */
const std::vector<Workload> &scale_workloads()
{
    static const std::vector<Workload> all = {
        /* name             source                                count repeats unit */
        {"entities/build",   entities_built,                  10'000'000,    1, ns_entity},
        {"entities/copy",    entities_copied,                 10'000'000,    1, ns_entity},
        {"entities/bytes",   entities_built,                  10'000'000,    1, b_entity},
        {"tables/build",     tables_built,                        10'000,    1, ns_table},
        {"tables/copy",      tables_copied,                       10'000,    1, ns_table},
        {"tables/bytes",     tables_built,                        10'000,    1, b_table},
        {"types/build",      types_built,                          1'000,    1, ns_type},
        {"types/copy",       types_copied,                         1'000,    1, ns_type},
        {"types/bytes",      types_built,                          1'000,    1, b_type},
        {"systems/build",    systems_building,                     2'000,    1, ns_system},
        {"systems/conflict", systems_conflicting,                  2'000,    1, ns_system},
        {"systems/tick",     systems_ticking,                      2'000,   10, ns_system},
        {"systems/bytes",    systems_building,                     2'000,    1, b_system},
        {"games/start",      games_starting,                       1'000,    1, ns_game},
        {"games/tick",       games_ticking,                        1'000,   10, ns_game},
        {"games/bytes",      games_starting,                       1'000,    1, b_game},
    };
    return all;
}
/* clang-format on */
