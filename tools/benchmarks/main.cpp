/* The benchmark's command line. tools/bench builds this program and passes its arguments on. */
#include "harness.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>

namespace
{

constexpr int usage_status = 2;
constexpr size_t default_samples = 21;
constexpr size_t default_growth_samples = 5;
constexpr int progress_width = 20;

struct Options {
    bool csv = false;
    bool markdown = false;
    bool growth = false;
    bool scale = false;
    size_t samples = 0;
    std::string chart;
    std::vector<std::string_view> patterns;
};

[[noreturn]] void refuse(const std::string &problem)
{
    std::cerr << "bench: " << problem << '\n';
    std::_Exit(usage_status);
}

bool matches(std::string_view pattern, std::string_view name)
{
    if (pattern.ends_with('*'))
        return name.starts_with(pattern.substr(0, pattern.size() - 1));
    return pattern == name || pattern == name.substr(0, name.find('/'));
}

/* A workload brings along those that its targets refer to. */
std::vector<Workload> select(const Options &options)
{
    std::vector<Workload> workloads = options.scale ? scale_workloads() : ordinary_workloads();
    std::set<std::string_view> wanted;
    for (std::string_view pattern : options.patterns) {
        std::string names;
        bool found = false;
        for (const Workload &workload : workloads) {
            names.append("\n  ").append(workload.name);
            if (!matches(pattern, workload.name))
                continue;
            found = true;
            wanted.insert(workload.name);
            for (const Target &target : workload.targets)
                if (!options.growth)
                    wanted.insert(target.row);
        }
        if (!found)
            refuse("there is no workload '" + std::string(pattern) + "'. " +
                   (options.scale ? "With" : "Without") + " --scale, the workloads are:" + names);
    }
    std::erase_if(workloads, [&](const Workload &workload) { return !wanted.contains(workload.name); });
    return workloads;
}

size_t parse_samples(const std::string &text)
{
    size_t samples = 0;
    const char *last = text.data() + text.size();
    auto [end, error] = std::from_chars(text.data(), last, samples);
    if (error != std::errc{} || end != last || samples == 0)
        refuse("--samples needs a whole number above zero, not '" + text + "'");
    return samples;
}

std::string parse_chart(const std::string &path)
{
    if (!path.ends_with(".svg"))
        refuse("--chart needs the name of a file that ends in .svg, not '" + path + "'");
    return path;
}

Options parse(int argc, char **argv)
{
    Options options;
    for (int index = 1; index < argc; index++) {
        std::string_view argument = argv[index];
        if (argument == "--csv")
            options.csv = true;
        else if (argument == "--markdown")
            options.markdown = true;
        else if (argument == "--growth")
            options.growth = true;
        else if (argument == "--scale")
            options.scale = true;
        else if (argument == "--samples")
            options.samples = parse_samples(++index < argc ? argv[index] : "");
        else if (argument == "--chart")
            options.chart = parse_chart(++index < argc ? argv[index] : "");
        else if (argument.starts_with('-'))
            refuse("unknown option " + std::string(argument) + "; see tools/bench --help");
        else
            options.patterns.push_back(argument);
    }
    if (options.csv && options.markdown)
        refuse("choose one of --csv and --markdown");
    if (options.growth && options.scale)
        refuse("choose one of --growth and --scale");
    if (options.samples == 0)
        options.samples = options.growth || options.scale ? default_growth_samples : default_samples;
    if (options.patterns.empty())
        options.patterns.emplace_back("*");
    return options;
}

/* A sample stays about as long. */
Workload resized(Workload workload, size_t count)
{
    workload.repeats = std::max<size_t>(1, workload.repeats * workload.count / count);
    workload.count = count;
    return workload;
}

Result measure_aloud(const Workload &workload, size_t index, size_t total, size_t samples)
{
    std::cerr << std::right << std::setw(2) << index + 1 << '/' << total << ' ' << std::left
              << std::setw(progress_width) << workload.name;
    trim_heap();
    Result result = measure(workload, samples);
    std::cerr << " checked\n";
    return result;
}

struct Outcome {
    Results results;
    std::vector<Verdict> verdicts;
    Table table;
};

Outcome run_targets(const std::vector<Workload> &workloads, const Options &options)
{
    Results results;
    for (const Workload &workload : workloads)
        results.push_back(measure_aloud(workload, results.size(), workloads.size(), options.samples));
    std::vector<Verdict> verdicts = judge_targets(results);
    return {results, verdicts, tabulate_targets(results, verdicts)};
}

/* An ordinary workload's own size is the smaller of the two, and a scale check's the larger. */
Outcome run_growth(const std::vector<Workload> &workloads, const Options &options)
{
    Results small, large;
    for (const Workload &workload : workloads) {
        const size_t count = options.scale ? workload.count / growth_factor : workload.count;
        const size_t index = small.size();
        small.push_back(measure_aloud(resized(workload, count), index, workloads.size(), options.samples));
        large.push_back(measure_aloud(resized(workload, count * growth_factor), index, workloads.size(),
                                      options.samples));
    }
    std::vector<Verdict> verdicts = judge_growth(small, large);
    Outcome outcome{small, verdicts, tabulate_growth(small, large, verdicts)};
    outcome.results.insert(outcome.results.end(), large.begin(), large.end());
    return outcome;
}

void write_chart(const std::string &path, const std::vector<Verdict> &verdicts)
{
    std::ofstream file(path);
    draw_chart(file, verdicts);
    if (!file.flush())
        bench_fail(("cannot write the chart to " + path).c_str());
}

} // namespace

int main(int argc, char **argv)
try {
    const Options options = parse(argc, argv);
    const auto run = options.growth || options.scale ? run_growth : run_targets;
    const Outcome outcome = run(select(options), options);

    if (options.csv) {
        print_csv(outcome.results);
    } else {
        print_table(outcome.table, options.markdown);
        print_notes(outcome.verdicts, options.samples, options.markdown);
    }
    if (!std::cout.flush())
        bench_fail("cannot write the results");
    if (!options.chart.empty())
        write_chart(options.chart, outcome.verdicts);
    return EXIT_SUCCESS;
} catch (const std::exception &exception) {
    bench_fail(exception.what());
}
