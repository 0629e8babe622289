/* Running one workload: the subjects take turns at being measured, and then must agree. */
#include "harness.hpp"

#include <chrono>
#include <iostream>

namespace
{

double time_of_run(Steps &steps, size_t repeats)
{
    auto start = std::chrono::steady_clock::now();
    for (size_t repeat = 0; repeat < repeats; repeat++) {
        steps.run();
        steps.undo();
    }
    std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(repeats);
}

std::optional<double> heap_of_run(Steps &steps)
{
    std::optional<double> bytes = heap_growth(steps);
    steps.undo();
    return bytes;
}

std::optional<double> take_sample(Steps &steps, const Workload &workload)
{
    steps.prepare();
    std::optional<double> sample =
        workload.unit.quantity == Unit::TIME ? time_of_run(steps, workload.repeats) : heap_of_run(steps);
    steps.verify();
    if (sample && !workload.unit.whole)
        *sample /= static_cast<double>(workload.count);
    return sample;
}

void compare(const Workload &workload, const Lineup &lineup, const char *step)
{
    const auto &[first_label, first] = lineup.rigs.front();
    const uint64_t reference = lineup.expected ? *lineup.expected : first->digest();
    for (const auto &[label, rig] : lineup.rigs)
        if (rig->digest() != reference)
            bench_fail((std::string(workload.name) + ": after `" + step + "`, " + describe(label) +
                        " disagrees with " + (lineup.expected ? "what was expected" : describe(first_label)))
                           .c_str());
}

void check(const Workload &workload, const Lineup &lineup)
{
    if (lineup.rigs.size() < 2 && !lineup.expected)
        bench_fail((std::string(workload.name) + " needs two rigs, or an expected digest").c_str());
    for (const auto &[label, rig] : lineup.rigs) {
        rig->prepare();
        rig->run();
    }
    compare(workload, lineup, "run");
    for (const auto &[label, rig] : lineup.rigs)
        rig->undo();
    if (!lineup.expected)
        compare(workload, lineup, "undo");
}

Result measure_rigs(const Workload &workload, size_t sample_count)
{
    const Lineup lineup = std::get<MakeLineup *>(workload.source)(workload.count);
    std::vector<std::pair<Label, Steps *>> entries;
    entries.reserve(lineup.rigs.size());
    for (const auto &[label, rig] : lineup.rigs)
        entries.emplace_back(label, rig.get());
    Result result = take_turns(workload, entries, sample_count);
    check(workload, lineup);
    return result;
}

} // namespace

std::string describe(const Label &label)
{
    std::string text(label.subject);
    for (std::string_view detail : {label.part, label.form})
        if (!detail.empty())
            text.append(" (").append(detail).append(")");
    return text;
}

Result take_turns(const Workload &workload, const std::vector<std::pair<Label, Steps *>> &entries,
                  size_t sample_count)
{
    Result result{workload, {}};
    for (const auto &[label, steps] : entries)
        result.series.push_back({label, {}});

    const size_t rounds = workload.unit.quantity == Unit::TIME ? sample_count : 1;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < entries.size(); turn++) {
            size_t index = (round + turn) % entries.size();
            /* The first sample wins the caches back from the previous entry. */
            take_sample(*entries[index].second, workload);
            if (std::optional<double> sample = take_sample(*entries[index].second, workload))
                result.series[index].samples.push_back(*sample);
        }
        std::cerr << '.';
    }
    return result;
}

Result measure(const Workload &workload, size_t sample_count)
{
    return std::holds_alternative<SceneJob>(workload.source) ? measure_scene(workload, sample_count)
                                                             : measure_rigs(workload, sample_count);
}
