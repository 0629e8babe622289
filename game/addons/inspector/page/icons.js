// Line icons on a 16 by 16 grid.
import { svg } from "./dom.js";

const OUTLINES = {
    add: "M8 3.5v9M3.5 8h9",
    back: "M10 3.5 5.5 8l4.5 4.5",
    close: "m4 4 8 8M12 4l-8 8",
    download: "M8 2.5v8M4.5 7.5 8 11l3.5-3.5M3 13.5h10",
    forward: "M6 3.5 10.5 8 6 12.5",
    lock: "M4 7.5h8V13H4zM5.5 7.5v-2a2.5 2.5 0 0 1 5 0v2",
    plot: "m2 11.5 3.5-5 3.5 3L14 3.5",
};

const SOLIDS = {
    pause: "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z",
    play: "M5 3.5v9L12.5 8z",
    step: "M4 4v8l5.5-4zM12 4v8",
    stepBack: "M12 4v8L6.5 8zM4 4v8",
};

/** @typedef {keyof OUTLINES | keyof SOLIDS} IconName */

/** @param {IconName} name */
export function icon(name) {
    const outline = svg("path", { d: { ...OUTLINES, ...SOLIDS }[name] });
    const style = name in SOLIDS ? "icon solid" : "icon";
    return svg("svg", { class: style, viewBox: "0 0 16 16", "aria-hidden": "true" }, outline);
}
