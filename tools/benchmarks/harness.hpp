/* The parts of the benchmark that no subject sees: workloads, measuring, judging and reports. */
#ifndef BENCH_HARNESS_HPP
#define BENCH_HARNESS_HPP

#include "rig.hpp"
#include "scenes.hpp"

#include <string>
#include <variant>

/* subjects.cpp */

struct Column {
    std::string_view subject;
    std::string_view how_to_get{}; /* for a peer, which a build may lack */
};

std::vector<Column> columns();
std::vector<const bench_subject *> built_subjects();

/* workloads.cpp */

struct Unit {
    enum Quantity {
        TIME,
        HEAP,
    };

    std::string_view name;
    Quantity quantity = TIME;
    bool whole = false; /* a figure is for the whole run, not for each item of the workload's count */
};

/* Keel's figure, divided by another. */
struct Target {
    enum Kind {
        AT_MOST,  /* `ratio` */
        SPEED_UP, /* the other figure is at least `ratio` times Keel's */
        REPORTED, /* with no verdict */
    };

    Kind kind;
    double ratio;
    std::string_view subject; /* whose figure the other is, or else what `amount` is called */
    std::string_view row{};   /* where that figure is, if not in the same row as Keel's */
    double amount = 0;        /* the other figure, where it is fixed */
    std::string_view part{};  /* which of the workload's rows has Keel's figure */

    Target in(std::string_view own_part) const
    {
        return {kind, ratio, subject, row, amount, own_part};
    }
};

struct SceneJob {
    bench_job job;
    MakeEntity *entity;
};

struct Workload {
    std::string_view name; /* "name/more" is selected along with "name" */
    std::variant<SceneJob, MakeLineup *> source;
    size_t count;
    size_t repeats; /* runs in one sample, so that it is long enough to time */
    Unit unit;
    std::vector<Target> targets{};

    std::string row(std::string_view part) const
    {
        return std::string(name).append(part.empty() ? "" : "/").append(part);
    }
};

const std::vector<Workload> &ordinary_workloads();
const std::vector<Workload> &scale_workloads();

/* measure.cpp and measure_scene.cpp */

/* The samples of one entry, in its workload's unit. There are none if this platform cannot measure that. */
struct Series {
    Label label;
    std::vector<double> samples;
};

struct Result {
    Workload workload;
    std::vector<Series> series;
};

using Results = std::vector<Result>;

/* Both end the program if the subjects do not compute the same values. */
Result measure(const Workload &workload, size_t sample_count);
Result measure_scene(const Workload &workload, size_t sample_count);

/* Every entry runs the same number of times, which is what makes their values comparable. */
Result take_turns(const Workload &workload, const std::vector<std::pair<Label, Steps *>> &entries,
                  size_t sample_count);

std::string describe(const Label &label);

/* heap.cpp */

/* How many more bytes the C library's heap holds after `steps.run`. */
std::optional<double> heap_growth(Steps &steps);
/* The scattered pages that a large workload leaves in the heap would slow the next one. */
void trim_heap();

/* judge.cpp */

constexpr size_t growth_factor = 10;

struct Verdict {
    std::string row;
    std::string target;
    std::optional<double> ratio;  /* none if a figure is missing */
    std::optional<double> excess; /* above 1 is a miss. None where the ratio is only reported */

    std::string_view word() const;
};

std::vector<std::string> rows_of(const Result &result);
/* The median of the subject's best form. */
std::optional<double> figure(const Result &result, std::string_view row, std::string_view subject);

std::vector<Verdict> judge_targets(const Results &results);
/* The two hold the same workloads, at sizes that differ by growth_factor. */
std::vector<Verdict> judge_growth(const Results &small, const Results &large);

/* report.cpp and chart.cpp */

using Table = std::vector<std::vector<std::string>>; /* with its titles first */

Table tabulate_targets(const Results &results, const std::vector<Verdict> &verdicts);
Table tabulate_growth(const Results &small, const Results &large, const std::vector<Verdict> &verdicts);

void print_table(Table table, bool as_markdown);
void print_notes(const std::vector<Verdict> &verdicts, size_t sample_count, bool as_markdown);
void print_csv(const Results &results);
void draw_chart(std::ostream &svg, const std::vector<Verdict> &verdicts);

std::string three_digits(double number);

#endif
