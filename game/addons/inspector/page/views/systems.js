// The systems: a chart of each tick's time, a ranking with switches, and each stage's plan.
import { get } from "../api.js";
import { SERIES_COLORS, across, canvas, stack } from "../chart.js";
import { html, liveList, setText } from "../dom.js";
import { count, duration } from "../format.js";
import { icon } from "../icons.js";
import { planOf } from "../plan.js";
import { download, edit, poll, session } from "../session.js";
import { button, meter, toggle } from "../widgets.js";
import { explanation, graph } from "./graph.js";

const PERIOD_MS = 300;
const RANK_PERIOD_MS = 3000;
const TICKS = 240;
const TYPICAL = 0.97;
const HEADROOM = 1.3;

/** @typedef {import("../plan.js").Step} Step */
/** @typedef {{tick: number, ns: number[]}} Sample */
/** @typedef {{name: string, index: number, mean: number, style: string}} Entry */

/** @param {number[]} numbers */
function sum(numbers) {
    return numbers.reduce((total, number) => total + number, 0);
}

/** Each tick is a bar, split among the slowest systems. The scale lets a rare spike run off the top. */
function tickChart() {
    const chart = canvas("");
    const [top, readout] = [html("span", "axis"), html("span", "muted grow")];
    const empty = html("p", "empty", "Timings appear once the game has run a tick.");
    const lane = html("div", "lane tall", chart, top, empty);
    /** @type {{samples: Sample[], ranked: Entry[]}} */
    let shown = { samples: [], ranked: [] };
    /** @type {number | undefined} */
    let hovered;

    function describe() {
        const { samples, ranked } = shown;
        const sample =
            hovered === undefined ? undefined : samples[samples.length - TICKS + Math.floor(hovered * TICKS)];
        const totals = samples.map(({ ns }) => sum(ns));
        const slowest = sample && ranked.find(({ index }) => sample.ns[index] === Math.max(...sample.ns));
        if (sample && slowest)
            setText(
                readout,
                `Tick ${count(sample.tick)}: ${duration(sum(sample.ns))}, of which ${slowest.name} ${duration(sample.ns[slowest.index])}`,
            );
        else if (samples.length > 0)
            setText(
                readout,
                `${duration(sum(totals) / totals.length)} on average, ${duration(Math.max(...totals))} at worst`,
            );
    }
    for (const type of /** @type {const} */ (["pointermove", "pointerleave"])) {
        lane.addEventListener(type, (event) => {
            hovered = type === "pointermove" ? across(lane, event) : undefined;
            describe();
        });
    }

    const trace = button([icon("download"), "Trace"], () => download("trace"), {
        class: "button",
        title: "Download the latest runs, for Perfetto",
    });
    return {
        node: html(
            "div",
            "tick-chart",
            html("div", "row", html("h2", {}, "Time per tick"), readout, trace),
            lane,
        ),
        /** @type {(samples: Sample[], ranked: Entry[]) => void} */
        update(samples, ranked) {
            shown = { samples, ranked };
            const totals = samples.map(({ ns }) => sum(ns)).sort((a, b) => a - b);
            const scale = HEADROOM * (totals[Math.floor(TYPICAL * (totals.length - 1))] || 1);
            const groups = [
                ...ranked.slice(0, SERIES_COLORS).map((entry) => [entry]),
                ranked.slice(SERIES_COLORS),
            ];
            const layers = groups
                .filter(({ length }) => length > 0)
                .map((group) => ({
                    style: group[0].style,
                    heights: samples.map(({ ns }) => sum(group.map(({ index }) => ns[index])) / scale),
                }));
            chart.replaceChildren(...stack(layers, TICKS));
            empty.hidden = samples.length > 0;
            setText(top, empty.hidden ? duration(scale) : "");
            describe();
        },
    };
}

/** @returns {import("../session.js").View} */
export function systemsView() {
    /** @type {Map<string, Step[]>} */
    const plans = new Map();
    /** @type {Map<string, Entry>} */
    const entries = new Map();
    /** @type {{next: number, samples: Sample[], disabled: string[]}} */
    let timings = { next: 0, samples: [], disabled: [] };
    /** @type {Entry[]} */
    let ranked = [];
    let rankedAt = -Infinity;
    /** @type {{stage: string, step?: Step, graph?: ReturnType<typeof graph>}} */
    const chosen = { stage: "" };

    const chart = tickChart();
    const ranking = html("div", "scroll ranking");
    const stages = html("div", "chips stages");
    const board = html("div", "scroll board");
    const [title, details] = [html("h2"), html("div", "scroll padded")];
    const legend = html(
        "div",
        "legend muted",
        ...["conflict", "ordered", "parallel"].map((style) =>
            html(
                "span",
                "row",
                html("i", style),
                { conflict: "conflict", ordered: "after or before" }[style] ?? "may overlap the chosen one",
            ),
        ),
    );
    const node = html(
        "div",
        "split systems",
        html(
            "section",
            "pane",
            html("div", "toolbar", html("h2", "grow", "Systems"), html("span", "muted", "mean a tick")),
            ranking,
        ),
        html("section", "pane", chart.node, html("div", "toolbar", stages), board, legend),
        html("section", { class: "pane", "aria-label": "System" }, html("div", "toolbar", title), details),
    );

    /** @param {string} name */
    function choose(name) {
        const step = [...plans.values()].flat().find(({ system }) => system.name === name);
        const steps = step && plans.get(step.system.stage);
        if (!steps) return;
        if (chosen.stage !== step.system.stage) {
            chosen.graph = graph(steps, choose);
            board.replaceChildren(chosen.graph.node);
        }
        Object.assign(chosen, { stage: step.system.stage, step });
        setText(title, name);
        details.replaceChildren(explanation(step, steps, choose));
        show();
        for (const marked of [board.querySelector("[aria-pressed=true]"), stages.querySelector(".on")])
            marked?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }

    const showStages = liveList(stages, String, (/** @type {string} */ stage) => {
        const steps = plans.get(stage) ?? [];
        const chip = button(
            [stage, html("span", "muted", count(steps.length))],
            () => choose(steps[0].system.name),
            "chip",
        );
        return { node: chip, update: () => void chip.classList.toggle("on", stage === chosen.stage) };
    });

    const showRanking = liveList(
        ranking,
        (/** @type {Entry} */ entry) => entry.name,
        ({ name }) => {
            const [bar, time] = [meter(), html("span", "muted")];
            const onOff = toggle(`Run ${name}`, (on) => edit("PUT", "enabled", { system: name }, String(on)));
            const row = html(
                "div",
                {},
                onOff,
                button([html("span", "grow", name), time, bar.node], () => choose(name), "rank"),
            );
            onOff.disabled = session.status.read_only;
            return {
                node: row,
                update({ mean, style }) {
                    onOff.checked = !timings.disabled.includes(name);
                    row.className = `${style} ${name === chosen.step?.system.name ? "chosen" : ""} ${onOff.checked ? "" : "off"}`;
                    setText(time, mean ? duration(mean) : "");
                    bar.update(mean / slowest());
                },
            };
        },
    );

    function slowest() {
        return Math.max(1, ...ranked.slice(0, SERIES_COLORS).map(({ mean }) => mean));
    }

    function show() {
        showStages([...plans.keys()]);
        showRanking(ranked);
        chart.update(timings.samples, ranked);
        chosen.graph?.update(chosen.step, (name) => {
            const mean = entries.get(name)?.mean ?? 0;
            return {
                time: mean ? duration(mean) : "",
                share: mean / slowest(),
                enabled: !timings.disabled.includes(name),
            };
        });
    }

    async function readPlans() {
        /** @type {{systems: import("../plan.js").System[], constraints: [string, string][]}} */
        const { systems, constraints } = await get("systems");
        systems.forEach(({ name }, index) => entries.set(name, { name, index, mean: 0, style: "" }));
        for (const stage of new Set(systems.map((system) => system.stage)))
            plans.set(
                stage,
                planOf(
                    systems.filter((system) => system.stage === stage),
                    constraints,
                ),
            );
    }

    /** The order changes seldom, and never under the pointer, so that a switch can be hit. */
    function rank() {
        const { samples } = timings;
        for (const entry of entries.values())
            entry.mean = sum(samples.map(({ ns }) => ns[entry.index])) / (samples.length || 1);
        if (ranked.length > 0 && (performance.now() - rankedAt < RANK_PERIOD_MS || ranking.matches(":hover")))
            return;
        rankedAt = performance.now();
        ranked = [...entries.values()].sort((a, b) => b.mean - a.mean);
        ranked.forEach(
            (entry, place) => (entry.style = place < SERIES_COLORS ? `series-${place}` : "series-rest"),
        );
    }

    poll(node, PERIOD_MS, async () => {
        if (plans.size === 0) await readPlans();
        /** @type {typeof timings} */
        const fresh = await get("timings", { since: timings.next });
        const continues = fresh.next - fresh.samples.length === timings.next;
        timings = {
            ...fresh,
            samples: [...(continues ? timings.samples : []), ...fresh.samples].slice(-TICKS),
        };
        rank();
        if (!chosen.step) {
            const [largest = []] = [...plans.values()].sort((a, b) => b.length - a.length);
            const first = ranked.find(({ name }) => largest.some(({ system }) => system.name === name));
            if (first) choose(first.name);
        }
        show();
    });
    return { node };
}
