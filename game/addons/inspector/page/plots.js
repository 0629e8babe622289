// The fields that are being plotted. Each is a track above the slider, on the same scale of ticks.
import { Refusal, get } from "./api.js";
import { SERIES_COLORS, across, canvas, line } from "./chart.js";
import { html, setText } from "./dom.js";
import { brief, count } from "./format.js";
import { onStatus, poll, refresh, session } from "./session.js";
import { iconButton } from "./widgets.js";

const PERIOD_MS = 250;
const MARGIN = 0.1;

/** @typedef {{entity?: string, component?: string, state?: string, path: string}} Field */
/** @typedef {{oldest: number, stride: number, values: import("./api.js").Scalar[]}} Series */

export const tracks = html("div", "tracks");

/** @type {Map<string, {node: Element, read: () => Promise<void>, point: () => void}>} */
const plotted = new Map();
let colorsUsed = 0;

/** @param {Field} field */
function keyOf({ entity, component, state, path }) {
    return JSON.stringify([entity, component, state, path]);
}

/** @param {Field} field */
export function isPlotted(field) {
    return plotted.has(keyOf(field));
}

/** @param {number} share of the way through the history */
function tickAt(share) {
    const { oldest, newest } = session.status;
    return Math.round(oldest + share * (newest - oldest));
}

/**
 * Draws a series across a chart, and returns its least and greatest numbers.
 * @param {SVGElement} chart
 * @param {Series} series
 * @param {number[]} [included] in the scale, besides the series' own
 */
export function draw(chart, series, included = []) {
    const numbers = series.values.map((value) => (value === null ? NaN : Number(value)));
    const known = [...numbers.filter(Number.isFinite), ...included];
    const [least, most] = [Math.min(...known), Math.max(...known)];
    /** @param {number} number */
    const height = (number) =>
        MARGIN + (1 - 2 * MARGIN) * (most > least ? (number - least) / (most - least) : 0.5);
    const last = Math.max(1, numbers.length - 1);
    chart.replaceChildren(
        ...line(
            numbers.map((number, index) => [index / last, Number.isFinite(number) ? height(number) : NaN]),
        ),
    );
    return known.length > 0 ? [least, most] : [];
}

/** @param {Field} field */
function createTrack(field) {
    const chart = canvas("");
    const cursor = html("i", "cursor");
    const lane = html("div", "lane", chart, cursor);
    const value = html("strong");
    const note = html("span", "muted");
    const range = html("span", "muted");
    const title = `${field.component ?? field.state}.${field.path}`;
    const label = html(
        "div",
        "stacked",
        html("strong", { title }, title),
        html("span", "muted", field.entity ?? "state"),
    );
    const close = iconButton("close", `Stop plotting ${title}`, () => togglePlot(field));
    const node = html(
        "div",
        `track series-${colorsUsed++ % SERIES_COLORS}`,
        html("div", "row", close, html("i", "swatch"), label),
        lane,
        html("div", "stacked readout", html("div", "row", value, note), range),
    );

    /** @type {Series} */
    let series = { oldest: 0, stride: 1, values: [] };
    /** @type {number | undefined} */
    let hovered;

    function point() {
        const { tick, oldest, newest, paused } = session.status;
        const shown = hovered === undefined ? tick : tickAt(hovered);
        const index = Math.min(series.values.length - 1, Math.round((shown - series.oldest) / series.stride));
        setText(value, brief(series.values[index]));
        setText(note, hovered === undefined ? "" : `at ${count(shown)}`);
        cursor.hidden = !paused && hovered === undefined;
        cursor.style.left = `${(100 * (shown - oldest)) / Math.max(1, newest - oldest)}%`;
    }

    async function read() {
        try {
            series = await get("plot", field);
            setText(range, draw(chart, series).map(brief).join(" to "));
            point();
        } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            setText(range, error.message);
        }
    }

    lane.addEventListener("pointermove", (event) => {
        hovered = across(lane, event);
        point();
    });
    lane.addEventListener("pointerleave", () => {
        hovered = undefined;
        point();
    });
    lane.addEventListener("click", (event) =>
        tracks.dispatchEvent(new CustomEvent("seek", { detail: tickAt(across(lane, event)) })),
    );
    return { node, read, point };
}

/** @param {Field} field */
export function togglePlot(field) {
    const key = keyOf(field);
    plotted.get(key)?.node.remove();
    if (!plotted.delete(key)) {
        const track = createTrack(field);
        plotted.set(key, track);
        tracks.append(track.node);
    }
    refresh();
}

onStatus(() => plotted.forEach((track) => track.point()));
poll(tracks, PERIOD_MS, async () => {
    await Promise.all([...plotted.values()].map((track) => track.read()));
});
