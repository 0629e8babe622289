/* From samples to figures, and from figures to verdicts. */
#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace
{

/* The cost of an item may grow this much, or as much as it does for flat arrays. */
constexpr double allowed_growth = 2;

double median(std::vector<double> samples)
{
    std::sort(samples.begin(), samples.end());
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

std::optional<double> quotient(std::optional<double> above, std::optional<double> below)
{
    return above && below ? std::optional(*above / *below) : std::nullopt;
}

std::optional<double> figure_anywhere(const Results &results, std::string_view row, std::string_view subject)
{
    for (const Result &result : results)
        if (std::optional<double> found = figure(result, row, subject))
            return found;
    return std::nullopt;
}

std::string describe(const Target &target)
{
    std::ostringstream text;
    if (target.kind == Target::REPORTED)
        text << "against ";
    else
        text << target.ratio << (target.kind == Target::SPEED_UP ? " x as fast as " : " x ");
    text << target.subject;
    if (!target.row.empty())
        text << "'s " << target.row;
    return text.str();
}

Verdict judge(const Results &results, const Result &result, const Target &target)
{
    const std::string row = result.workload.row(target.part);
    const auto ours = figure(result, row, keel_name);
    const auto theirs = target.amount > 0
                            ? std::optional(target.amount)
                            : figure_anywhere(results, target.row.empty() ? row : target.row, target.subject);

    const auto ratio = target.kind == Target::SPEED_UP ? quotient(theirs, ours) : quotient(ours, theirs);
    Verdict verdict{row, describe(target), ratio, std::nullopt};
    if (target.kind == Target::AT_MOST)
        verdict.excess = quotient(ratio, target.ratio);
    if (target.kind == Target::SPEED_UP)
        verdict.excess = quotient(target.ratio, ratio);
    return verdict;
}

Verdict judge_growth(const Result &small, const Result &large, const std::string &row)
{
    auto growth = [&](std::string_view subject) {
        const auto factor = quotient(figure(large, row, subject), figure(small, row, subject));
        return quotient(factor, small.workload.unit.whole ? growth_factor : 1);
    };
    const double limit = std::max(allowed_growth, growth(flat_name).value_or(0));
    const auto ours = growth(keel_name);
    return {row, three_digits(limit) + (limit > allowed_growth ? " x, as flat" : " x"), ours,
            quotient(ours, limit)};
}

} // namespace

std::string_view Verdict::word() const
{
    if (!ratio)
        return "not measured";
    if (!excess)
        return "reported";
    return *excess <= 1 ? "met" : "missed";
}

std::vector<std::string> rows_of(const Result &result)
{
    std::vector<std::string> rows;
    for (const Series &series : result.series)
        if (std::string row = result.workload.row(series.label.part);
            !std::count(rows.begin(), rows.end(), row))
            rows.push_back(row);
    return rows;
}

std::optional<double> figure(const Result &result, std::string_view row, std::string_view subject)
{
    std::optional<double> best;
    for (const auto &[label, samples] : result.series)
        if (label.subject == subject && result.workload.row(label.part) == row && !samples.empty())
            best = std::min(median(samples), best.value_or(HUGE_VAL));
    return best;
}

std::vector<Verdict> judge_targets(const Results &results)
{
    std::vector<Verdict> verdicts;
    for (const Result &result : results)
        for (const Target &target : result.workload.targets)
            verdicts.push_back(judge(results, result, target));
    return verdicts;
}

std::vector<Verdict> judge_growth(const Results &small, const Results &large)
{
    std::vector<Verdict> verdicts;
    for (size_t index = 0; index < small.size(); index++)
        for (const std::string &row : rows_of(small[index]))
            verdicts.push_back(judge_growth(small[index], large[index], row));
    return verdicts;
}
