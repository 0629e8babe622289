/* Printing results: a table of medians and targets, as text or Markdown, or every sample as CSV. */
#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <optional>
#include <sstream>

namespace
{

using Row = std::vector<std::string>;

double median(std::vector<double> samples)
{
    std::sort(samples.begin(), samples.end());
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

/* The median of the subject's fastest form. */
std::optional<double> figure(const std::vector<Result> &results, std::string_view workload,
                             std::string_view subject)
{
    std::optional<double> best;
    for (const Result &result : results)
        for (const Series &series : result.series)
            if (result.workload->name == workload && series.subject == subject)
                best = std::min(median(series.samples), best.value_or(HUGE_VAL));
    return best;
}

std::string three_digits(double number)
{
    int magnitude = number > 0 ? static_cast<int>(std::floor(std::log10(number))) : 0;
    std::ostringstream text;
    text << std::fixed << std::setprecision(std::max(0, 2 - magnitude)) << number;
    return text.str();
}

const bench_subject *find_subject(std::string_view name)
{
    for (const bench_subject *subject : built_subjects())
        if (subject->name == name)
            return subject;
    return nullptr;
}

std::string describe(const Target &target)
{
    std::ostringstream text;
    text << target.ratio << " x " << target.subject;
    if (!target.workload.empty())
        text << "'s " << target.workload;
    return text.str();
}

/* The target, the ratio and the verdict. */
Row judge(const std::vector<Result> &results, const Workload &workload, const Target &target)
{
    auto ours = figure(results, workload.name, keel_name);
    auto theirs = figure(results, target.workload.empty() ? workload.name : target.workload, target.subject);
    if (target.subject == frame_budget_name)
        theirs = frame_budget_ns / static_cast<double>(workload.count);
    if (!ours || !theirs)
        return {describe(target), "-", "not measured"};
    double ratio = *ours / *theirs;
    return {describe(target), three_digits(ratio), ratio <= target.ratio ? "met" : "missed"};
}

Row heading()
{
    Row row{"workload"};
    for (const Column &column : columns())
        row.emplace_back(column.subject);
    row.insert(row.end(), {"target", "ratio", "verdict"});
    return row;
}

Row figures(const std::vector<Result> &results, std::string_view workload)
{
    Row row{std::string(workload)};
    for (const Column &column : columns()) {
        if (auto time = figure(results, workload, column.subject))
            row.push_back(three_digits(*time));
        else
            row.emplace_back(find_subject(column.subject) ? "-" : "missing");
    }
    return row;
}

/* A workload has a row for each target, with its figures in the first. */
std::vector<Row> tabulate(const std::vector<Result> &results)
{
    std::vector<Row> rows{heading()};
    for (const Result &result : results) {
        Row left = figures(results, result.workload->name);
        if (result.workload->targets.empty())
            rows.push_back(left);
        for (const Target &target : result.workload->targets) {
            Row right = judge(results, *result.workload, target);
            rows.push_back(left);
            rows.back().insert(rows.back().end(), right.begin(), right.end());
            left.assign(left.size(), "");
        }
        rows.back().resize(rows.front().size());
    }
    return rows;
}

bool holds_numbers(const std::string &title)
{
    return title != "workload" && title != "target" && title != "verdict";
}

void print_rows(std::vector<Row> rows, bool as_markdown)
{
    const Row titles = rows.front();
    if (as_markdown) {
        Row rule;
        for (const std::string &title : titles)
            rule.emplace_back(holds_numbers(title) ? "--:" : "---");
        rows.insert(rows.begin() + 1, rule);
    }

    std::vector<size_t> widths(titles.size());
    for (const Row &row : rows)
        for (size_t column = 0; column < row.size(); column++)
            widths[column] = std::max(widths[column], row[column].size());

    for (const Row &row : rows) {
        std::string line = as_markdown ? "| " : "";
        for (size_t column = 0; column < row.size(); column++) {
            std::string padding(widths[column] - row[column].size(), ' ');
            line += holds_numbers(titles[column]) ? padding + row[column] : row[column] + padding;
            line += as_markdown ? " | " : "  ";
        }
        std::cout << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
}

std::string processor()
{
    std::ifstream information("/proc/cpuinfo");
    for (std::string line; std::getline(information, line);)
        if (size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
            return line.substr(colon + 2);
    return "unknown";
}

void print_notes(const std::vector<Row> &rows, size_t sample_count, const char *bullet)
{
    auto count = [&](const char *verdict) {
        return std::count_if(rows.begin(), rows.end(), [&](const Row &row) { return row.back() == verdict; });
    };
    std::cout << bullet << "Targets: " << count("met") << " met, " << count("missed") << " missed, "
              << count("not measured") << " not measured.\n"
              << bullet << "Times are ns per entity, medians of " << sample_count
              << ". All subjects computed the same values.\n"
              << bullet << "Processor: " << processor() << ". Build: " << BENCH_BUILD << ".\n";

    for (const Column &column : columns()) {
        const bench_subject *subject = find_subject(column.subject);
        if (!subject)
            std::cout << bullet << column.subject << " is missing: " << column.how_to_get << ".\n";
        else if (subject->version)
            std::cout << bullet << column.subject << ' ' << subject->version() << ".\n";
    }
}

} // namespace

void print_table(const std::vector<Result> &results, bool as_markdown)
{
    std::vector<Row> rows = tabulate(results);
    print_rows(rows, as_markdown);
    std::cout << '\n';
    print_notes(rows, results.front().series.front().samples.size(), as_markdown ? "- " : "");
}

void print_csv(const std::vector<Result> &results)
{
    std::cout << "workload,subject,form,sample,ns_per_entity\n";
    for (const Result &result : results)
        for (const Series &series : result.series)
            for (size_t index = 0; index < series.samples.size(); index++)
                std::cout << result.workload->name << ',' << series.subject << ',' << series.form << ','
                          << index + 1 << ',' << series.samples[index] << '\n';
}
