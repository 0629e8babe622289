/* The parts of the benchmark that no subject sees: workloads, measuring and reports. */
#ifndef BENCH_HARNESS_HPP
#define BENCH_HARNESS_HPP

#include "subject.h"

#include <string>
#include <string_view>
#include <vector>

constexpr std::string_view keel_name = "keel";
constexpr std::string_view flat_name = "flat";
constexpr std::string_view entt_name = "EnTT";
constexpr std::string_view flecs_name = "flecs";

/* Stands for a subject in a target: a run of the whole workload against the time that a frame may take. */
constexpr std::string_view frame_budget_name = "16 ms";
constexpr double frame_budget_ns = 16e6;

struct Column {
    std::string_view subject;
    std::string_view how_to_get; /* for a peer that this build lacks */
};

std::vector<Column> columns();
std::vector<const bench_subject *> built_subjects();

/* Keel takes at most `ratio` times the subject's time. */
struct Target {
    double ratio;
    std::string_view subject;
    std::string_view workload{}; /* where that time is taken, if not in the target's own workload */
};

struct Workload {
    std::string_view name; /* "name/part" is selected along with "name" */
    bench_job job;
    bench_entity (*entity)(size_t index, size_t count);
    size_t count;
    size_t repeats; /* runs in one sample, so that it is long enough to time */
    std::vector<Target> targets;
};

const std::vector<Workload> &workloads();

/* The timings of one entry, in nanoseconds per entity. */
struct Series {
    std::string_view subject;
    std::string_view form;
    std::vector<double> samples;
};

struct Result {
    const Workload *workload;
    std::vector<Series> series;
};

/* Ends the program if the subjects do not compute the same values. */
Result measure(const Workload &workload, size_t sample_count);

void print_table(const std::vector<Result> &results, bool as_markdown);
void print_csv(const std::vector<Result> &results);

#endif
