/* Drawing verdicts as SVG: for each, a bar from the line that stands for its target, on a log scale.
 *
 * There is no background, and every colour is a middle tone, so that it reads on light and dark pages. */
#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>

namespace
{

constexpr const char *ink = "#767d86";
constexpr const char *met_colour = "#2f81d6";
constexpr const char *missed_colour = "#d9630f";

/* In pixels. */
constexpr int width = 880;
constexpr int row_left = 8;
constexpr int target_left = 178;
constexpr int ratio_right = 450;
constexpr int target_line = 665;
constexpr int doubling = 46;
constexpr int line_height = 20;
constexpr int bar_height = 12;
constexpr int tip_length = 8;
constexpr int heading_lines = 2;

constexpr int most_doublings = 4; /* on either side. A bar that would be longer ends in a point */

/* The middle of a line of the chart. */
int middle(size_t line)
{
    return static_cast<int>(line) * line_height + line_height / 2 + 4;
}

void text(std::ostream &svg, int x, size_t line, const char *anchor, std::string_view words,
          const char *colour = ink)
{
    constexpr int baseline = 4;
    svg << "<text x='" << x << "' y='" << middle(line) + baseline << "' text-anchor='" << anchor << "' fill='"
        << colour << "'>" << words << "</text>\n";
}

void draw_headings(std::ostream &svg)
{
    svg << "<g font-weight='bold'>\n";
    text(svg, row_left, 1, "start", "workload");
    text(svg, target_left, 1, "start", "target");
    text(svg, ratio_right, 1, "end", "ratio");
    text(svg, target_line - doubling, 0, "end", "&#8592; met", met_colour);
    text(svg, target_line + doubling, 0, "start", "missed &#8594;", missed_colour);
    text(svg, target_line, 1, "middle", "target");
    svg << "</g>\n";
}

void draw_axis(std::ostream &svg, size_t line_count)
{
    for (int step = -most_doublings; step <= most_doublings; step++) {
        const int x = target_line + step * doubling;
        const std::string factor = std::to_string(1 << std::abs(step));
        if (step != 0)
            text(svg, x, 1, "middle", step < 0 ? "1/" + factor : factor + "&#215;");
        svg << "<path d='M" << x << ' ' << middle(heading_lines) - line_height / 2 << "V"
            << middle(line_count) - line_height / 2 << "' stroke='" << ink << "' stroke-opacity='"
            << (step == 0 ? 1 : 0.25) << "'/>\n";
    }
}

void draw_bar(std::ostream &svg, size_t line, double excess, const char *colour)
{
    const double doublings = std::log2(excess);
    const double shown = std::clamp<double>(doublings, -most_doublings, most_doublings);
    const double tip = shown == doublings ? 0 : std::copysign(tip_length, doublings);
    svg << "<path d='M" << target_line << ' ' << middle(line) - bar_height / 2 << "h"
        << std::lround(shown * doubling) << "l" << tip << ' ' << bar_height / 2 << "l" << 0 - tip << ' '
        << bar_height / 2 << "H" << target_line << "z' fill='" << colour << "'/>\n";
}

} // namespace

void draw_chart(std::ostream &svg, const std::vector<Verdict> &verdicts)
{
    const size_t line_count = heading_lines + std::count_if(verdicts.begin(), verdicts.end(),
                                                            [](auto &each) { return each.excess; });
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << middle(line_count)
        << "' viewBox='0 0 " << width << ' ' << middle(line_count)
        << "' role='img' font-family='Helvetica, Arial, sans-serif' font-size='13'>\n"
        << "<title>Keel's ratios against their targets</title>\n";
    draw_headings(svg);
    draw_axis(svg, line_count);

    size_t line = heading_lines;
    for (const Verdict &verdict : verdicts) {
        if (!verdict.ratio || !verdict.excess)
            continue;
        if (line % 2 == 0)
            svg << "<rect y='" << middle(line) - line_height / 2 << "' width='" << width << "' height='"
                << line_height << "' fill='" << ink << "' fill-opacity='0.08'/>\n";
        const char *colour = *verdict.excess <= 1 ? met_colour : missed_colour;
        text(svg, row_left, line, "start", verdict.row);
        text(svg, target_left, line, "start", verdict.target);
        text(svg, ratio_right, line, "end", three_digits(*verdict.ratio), colour);
        draw_bar(svg, line++, *verdict.excess, colour);
    }
    svg << "</svg>\n";
}
