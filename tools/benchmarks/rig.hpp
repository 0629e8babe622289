/* The second sort of entry, for workloads that do not fit a scene.
 *
 * A rig builds its own data and sums it up in a digest. A file in rigs/ holds one family of workloads, with
 * every subject's rig side by side. */
#ifndef BENCH_RIG_HPP
#define BENCH_RIG_HPP

#include "subject.h"

#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

constexpr std::string_view keel_name = "keel";
constexpr std::string_view flat_name = "flat";
constexpr std::string_view tree_name = "tree";
constexpr std::string_view entt_name = "EnTT";
constexpr std::string_view flecs_name = "flecs";

/* What a sample is made of. These mean what they do in a bench_entry. */
struct Steps {
    Steps() = default;
    Steps(const Steps &) = delete;
    Steps &operator=(const Steps &) = delete;
    virtual ~Steps() = default;

    virtual void prepare()
    {
    }

    /* Where the heap is measured, it is what this step leaves allocated. */
    virtual void run() = 0;

    virtual void undo()
    {
    }

    virtual void verify()
    {
    }
};

struct Rig : Steps {
    /* Of all that the steps have computed, and free of anything that only one subject has, like handles. */
    virtual uint64_t digest() = 0;
};

struct Label {
    std::string_view subject;
    std::string_view form{}; /* of a subject's forms in one row, the best counts */
    std::string_view part{}; /* gives it a row of its own, "workload/part", which is measured alongside */
};

/* The rigs of one workload. Their digests must be equal after `run`, and again after `undo`. */
struct Lineup {
    std::vector<std::pair<Label, std::unique_ptr<Rig>>> rigs;
    std::optional<uint64_t> expected; /* instead, where Keel is alone: every digest after `run` */

    template <class SomeRig, class... Arguments> void enter(Label label, const Arguments &...arguments)
    {
        rigs.emplace_back(label, std::make_unique<SomeRig>(arguments...));
    }
};

using MakeLineup = Lineup(size_t count);

MakeLineup transforms_moving, transforms_still;
MakeLineup timers_waiting;
MakeLineup toggles;
MakeLineup world_of_movers;
MakeLineup systems_ticking, systems_building, systems_conflicting;
MakeLineup square_roots;
MakeLineup objects_created, objects_moved, objects_drawn, objects_deleted;
MakeLineup wandering;
MakeLineup entities_built, entities_copied, tables_built, tables_copied, types_built, types_copied;
MakeLineup games_ticking, games_starting;
MakeLineup lua_movers;

/* A hash of the values' bits. Where subjects keep things in different orders, a digest is a sum of these. */
template <class... Values> uint64_t fingerprint(const Values &...values)
{
    constexpr uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = odd;
    auto fold = [&]<class Value>(const Value &value) {
        constexpr size_t bytes = sizeof value;
        for (uint32_t word : std::bit_cast<std::array<uint32_t, bytes / sizeof(uint32_t)>>(value))
            hash = std::rotl((hash ^ word) * odd, 31);
    };
    (fold(values), ...);
    return hash * odd;
}

inline void expect(bool condition, const char *otherwise)
{
    if (!condition)
        bench_fail(otherwise);
}

#endif
