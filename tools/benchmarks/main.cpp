/* The benchmark's command line. tools/bench builds this program and passes its arguments on. */
#include "harness.hpp"

#include <charconv>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <set>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace
{

constexpr int usage_status = 2;
constexpr size_t default_samples = 21;
constexpr int progress_width = 20;

struct Options {
    bool csv = false;
    bool markdown = false;
    size_t samples = default_samples;
    std::set<std::string_view> selected;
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
void select(Options &options, std::string_view pattern)
{
    std::string names;
    bool found = false;
    for (const Workload &workload : workloads()) {
        names.append("\n  ").append(workload.name);
        if (!matches(pattern, workload.name))
            continue;
        found = true;
        options.selected.insert(workload.name);
        for (const Target &target : workload.targets)
            if (!target.workload.empty())
                options.selected.insert(target.workload);
    }
    if (!found)
        refuse("there is no workload '" + std::string(pattern) + "'. The workloads are:" + names);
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

Options parse(int argc, char **argv)
{
    Options options;
    for (int index = 1; index < argc; index++) {
        std::string_view argument = argv[index];
        if (argument == "--csv")
            options.csv = true;
        else if (argument == "--markdown")
            options.markdown = true;
        else if (argument == "--samples")
            options.samples = parse_samples(++index < argc ? argv[index] : "");
        else if (argument.starts_with('-'))
            refuse("unknown option " + std::string(argument) + "; see tools/bench --help");
        else
            select(options, argument);
    }
    if (options.csv && options.markdown)
        refuse("choose one of --csv and --markdown");
    if (options.selected.empty())
        select(options, "*");
    return options;
}

} // namespace

int main(int argc, char **argv)
{
    const Options options = parse(argc, argv);

    std::vector<Result> results;
    for (const Workload &workload : workloads()) {
        if (!options.selected.contains(workload.name))
            continue;
        std::cerr << std::right << std::setw(2) << results.size() + 1 << '/' << options.selected.size() << ' '
                  << std::left << std::setw(progress_width) << workload.name;
#ifdef __GLIBC__
        /* The scattered pages that a large workload leaves in the heap would slow the next one. */
        malloc_trim(0);
#endif
        results.push_back(measure(workload, options.samples));
        std::cerr << " checked\n";
    }

    if (options.csv)
        print_csv(results);
    else
        print_table(results, options.markdown);
    if (!std::cout.flush())
        bench_fail("cannot write the results");
    return EXIT_SUCCESS;
}
