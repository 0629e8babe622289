// Drawing series of numbers. A chart is stretched to its box, and its strokes keep their width.
import { svg } from "./dom.js";

const SIDE = 1000;
export const SERIES_COLORS = 7;

/** @param {string} style */
export function canvas(style) {
    return svg("svg", {
        class: `chart ${style}`,
        viewBox: `0 0 ${SIDE} ${SIDE}`,
        preserveAspectRatio: "none",
    });
}

/**
 * @param {number} x from 0 at the left to 1
 * @param {number} y from 0 at the bottom to 1
 */
function point(x, y) {
    return `${(x * SIDE).toFixed(1)},${((1 - y) * SIDE).toFixed(1)}`;
}

/**
 * A line with a wash under it, broken where a height is NaN.
 * @param {[number, number][]} points
 */
export function line(points) {
    /** @type {[number, number][][]} */
    const runs = [[]];
    for (const [x, y] of points) {
        if (Number.isNaN(y)) runs.push([]);
        else runs[runs.length - 1].push([x, y]);
    }
    let stroke = "";
    let wash = "";
    for (const run of runs.filter(({ length }) => length > 0)) {
        const path = run.map(([x, y]) => point(x, y)).join(" ");
        stroke += `M${path}h0`;
        wash += `M${point(run[0][0], 0)} ${path} ${point(run[run.length - 1][0], 0)}z`;
    }
    return [svg("path", { class: "wash", d: wash }), svg("path", { class: "stroke", d: stroke })];
}

/**
 * Bars that stand on one another, a column for each index.
 * @param {{style: string, heights: number[]}[]} layers
 * @param {number} columns
 */
export function stack(layers, columns) {
    /** @type {number[]} */
    const floors = [];
    return layers.map(({ style, heights }) => {
        const bars = heights.map((height, index) => {
            const left = (columns - heights.length + index) / columns;
            const right = left + 0.8 / columns;
            const floor = floors[index] ?? 0;
            const top = (floors[index] = Math.min(1, floor + height));
            return `M${point(left, floor)} ${point(left, top)} ${point(right, top)} ${point(right, floor)}z`;
        });
        return svg("path", { class: `bars ${style}`, d: bars.join("") });
    });
}

/**
 * How far across a node the pointer is, from 0 to 1.
 * @param {Element} node
 * @param {MouseEvent} event
 */
export function across(node, event) {
    const box = node.getBoundingClientRect();
    return Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
}
