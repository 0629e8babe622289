/* Printing results: a table of medians and verdicts, as text or Markdown, or every sample as CSV. */
#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>

namespace
{

using Row = Table::value_type;

const bench_subject *find_subject(std::string_view name)
{
    for (const bench_subject *subject : built_subjects())
        if (subject->name == name)
            return subject;
    return nullptr;
}

bool is_missing(const Column &column)
{
    return !column.how_to_get.empty() && !find_subject(column.subject);
}

/* Those of the subjects that took part, and of the peers that could not. */
std::vector<Column> columns_for(const Results &results)
{
    std::set<std::string_view> present;
    for (const Result &result : results)
        for (const Series &series : result.series)
            present.insert(series.label.subject);

    std::vector<Column> shown = columns();
    std::erase_if(shown, [&](const Column &column) {
        return !present.contains(column.subject) && !is_missing(column);
    });
    return shown;
}

std::string cell(std::optional<double> number)
{
    return number ? three_digits(*number) : "-";
}

/* A line for each verdict on the row, with the figures in the first. */
void append_lines(Table &table, Row figures, const std::vector<Verdict> &verdicts)
{
    const std::string row = figures.front();
    const size_t lines_before = table.size();
    for (const Verdict &verdict : verdicts) {
        if (verdict.row != row)
            continue;
        Row &line = table.emplace_back(figures);
        line.insert(line.end(), {verdict.target, cell(verdict.ratio), std::string(verdict.word())});
        figures.assign(figures.size(), "");
    }
    if (table.size() == lines_before)
        table.emplace_back(figures).resize(table.front().size());
}

bool holds_numbers(const std::string &title)
{
    return title != "workload" && title != "unit" && title != "target" && title != "verdict";
}

std::string processor()
{
    std::ifstream information("/proc/cpuinfo");
    for (std::string line; std::getline(information, line);)
        if (size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
            return line.substr(colon + 2);
    return "unknown";
}

} // namespace

std::string three_digits(double number)
{
    int magnitude = number > 0 ? static_cast<int>(std::floor(std::log10(number))) : 0;
    std::ostringstream text;
    text << std::fixed << std::setprecision(std::max(0, 2 - magnitude)) << number;
    return text.str();
}

Table tabulate_targets(const Results &results, const std::vector<Verdict> &verdicts)
{
    const std::vector<Column> shown = columns_for(results);
    Row titles{"workload", "unit"};
    for (const Column &column : shown)
        titles.emplace_back(column.subject);
    titles.insert(titles.end(), {"target", "ratio", "verdict"});

    Table table{titles};
    for (const Result &result : results) {
        for (const std::string &row : rows_of(result)) {
            Row figures{row, std::string(result.workload.unit.name)};
            for (const Column &column : shown)
                figures.push_back(is_missing(column) ? "missing" : cell(figure(result, row, column.subject)));
            append_lines(table, figures, verdicts);
        }
    }
    return table;
}

Table tabulate_growth(const Results &small, const Results &large, const std::vector<Verdict> &verdicts)
{
    Table table{{"workload", "unit", "size", "keel", "larger size", "keel", "target", "growth", "verdict"}};
    for (size_t index = 0; index < small.size(); index++) {
        for (const std::string &row : rows_of(small[index])) {
            Row figures{row, std::string(small[index].workload.unit.name)};
            for (const Result *result : {&small[index], &large[index]})
                figures.insert(figures.end(), {std::to_string(result->workload.count),
                                               cell(figure(*result, row, keel_name))});
            append_lines(table, figures, verdicts);
        }
    }
    return table;
}

void print_table(Table table, bool as_markdown)
{
    const Row titles = table.front();
    if (as_markdown) {
        Row rule;
        for (const std::string &title : titles)
            rule.emplace_back(holds_numbers(title) ? "--:" : "---");
        table.insert(table.begin() + 1, rule);
    }

    std::vector<size_t> widths(titles.size());
    for (const Row &row : table)
        for (size_t column = 0; column < row.size(); column++)
            widths[column] = std::max(widths[column], row[column].size());

    for (const Row &row : table) {
        std::string line = as_markdown ? "| " : "";
        for (size_t column = 0; column < row.size(); column++) {
            std::string padding(widths[column] - row[column].size(), ' ');
            line += holds_numbers(titles[column]) ? padding + row[column] : row[column] + padding;
            line += as_markdown ? " | " : "  ";
        }
        std::cout << line.erase(line.find_last_not_of(' ') + 1) << '\n';
    }
}

void print_notes(const std::vector<Verdict> &verdicts, size_t sample_count, bool as_markdown)
{
    const char *bullet = as_markdown ? "- " : "";
    auto count = [&](std::string_view word) {
        return std::count_if(verdicts.begin(), verdicts.end(),
                             [&](auto &each) { return each.word() == word; });
    };
    std::cout << '\n'
              << bullet << "Targets: " << count("met") << " met, " << count("missed") << " missed, "
              << count("not measured") << " not measured.\n"
              << bullet << "Times are medians of " << sample_count
              << ". All subjects computed the same values.\n"
              << bullet << "Processor: " << processor() << ". Build: " << BENCH_BUILD << ".\n";

    for (const Column &column : columns()) {
        const bench_subject *subject = find_subject(column.subject);
        if (is_missing(column))
            std::cout << bullet << column.subject << " is missing: " << column.how_to_get << ".\n";
        else if (subject && subject->version)
            std::cout << bullet << column.subject << ' ' << subject->version() << ".\n";
    }
}

void print_csv(const Results &results)
{
    std::cout << "workload,size,subject,form,sample,value,unit\n" << std::setprecision(9);
    for (const auto &[workload, all_series] : results)
        for (const auto &[label, samples] : all_series)
            for (size_t index = 0; index < samples.size(); index++)
                std::cout << workload.row(label.part) << ',' << workload.count << ',' << label.subject << ','
                          << label.form << ',' << index + 1 << ',' << samples[index] << ','
                          << workload.unit.name << '\n';
}
