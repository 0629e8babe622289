// The bar along the bottom: pausing, stepping, and dragging the game through its history.
import { get } from "./api.js";
import { canvas } from "./chart.js";
import { html, setText } from "./dom.js";
import { bytes, count } from "./format.js";
import { icon } from "./icons.js";
import { draw, tracks } from "./plots.js";
import { act, onStatus, poll, readStatus, session } from "./session.js";
import { button, iconButton } from "./widgets.js";

const POPULATION_PERIOD_MS = 500;
const LEAP = 10;
const SECOND_NS = 1e9;

/** @type {number | undefined} the latest tick asked for, until the game is there */
let wanted;

/**
 * A drag asks for many ticks. Only one request is under way at a time, and the last one wins.
 * @param {number} tick
 */
async function seek(tick) {
    if (!session.status.history_bytes) return;
    const busy = wanted !== undefined;
    wanted = tick;
    if (busy) return;
    if (!session.status.paused) await act("POST", "pause");
    for (let sent; sent !== wanted;) {
        sent = wanted;
        const { oldest, newest } = session.status;
        await act("POST", "seek", { tick: Math.max(oldest, Math.min(newest, sent)) });
    }
    wanted = undefined;
    show();
}

/** @param {number} ticks through the history; at its end, a step forward runs one new tick */
async function move(ticks) {
    const { tick, newest } = session.status;
    const from = wanted ?? tick;
    if (ticks < 0 || from < newest) return seek(from + ticks);
    await act("POST", "step");
    return readStatus();
}

function playOrPause() {
    act("POST", session.status.paused ? "resume" : "pause");
}

const playLabel = html("span");
const [playIcon, pauseIcon] = [icon("play"), icon("pause")];
const play = button([playIcon, playLabel], playOrPause, { class: "button primary play", title: "Space" });
const back = iconButton("stepBack", "Back one tick", () => move(-1));
const forward = iconButton("step", "Forward one tick", () => move(1));

const slider = html("input", { type: "range", "aria-label": "Tick" });
const population = canvas("population");
const future = html("i", "future");
const [first, middle, last] = [html("span"), html("span", "grow"), html("span")];
const keep = button([], () => act("PUT", "history", {}, String(!session.status.history_bytes)), "link");
const tickText = html("strong", { "data-role": "tick" });
const timeText = html("span", "muted");

export const timeline = html(
    "footer",
    "timeline",
    tracks,
    html(
        "div",
        "track transport",
        html("div", "row", play, back, forward),
        html(
            "div",
            "stacked",
            html("div", "lane", population, future, slider),
            html("div", "scale", first, html("span", "row", middle, keep), last),
        ),
        html("div", "stacked readout", tickText, timeText),
    ),
);

function show() {
    const { tick, oldest, newest, paused, step_ns: step, history_bytes: size } = session.status;
    const shown = Math.max(oldest, Math.min(newest, wanted ?? tick));
    const behind = newest - shown;
    /** @param {number} ticks */
    const seconds = (ticks) => `${((ticks * step) / SECOND_NS).toFixed(2)} s`;

    const face = paused ? playIcon : pauseIcon;
    if (play.firstChild !== face) play.firstChild?.replaceWith(face);
    setText(playLabel, !paused ? "Pause" : behind > 0 ? "Resume here" : "Resume");
    back.disabled = shown === oldest;
    Object.assign(slider, { min: oldest, max: newest, value: shown });
    future.style.width = `${(100 * behind) / Math.max(1, newest - oldest)}%`;
    timeline.classList.toggle("past", paused && behind > 0);

    setText(first, count(oldest));
    setText(last, count(newest));
    setText(
        middle,
        !size
            ? "History is off, to spare a copy each tick."
            : paused && behind > 0
              ? `Resuming or editing here replaces the ${count(behind)} later ${behind === 1 ? "tick" : "ticks"}`
              : `${seconds(newest - oldest)} of history in ${bytes(size)}; the curve counts entities`,
    );
    setText(keep, size ? "Stop history" : "Keep history");
    keep.hidden = !session.status.history_optional;
    slider.disabled = !size;
    setText(tickText, `Tick ${count(shown)}`);
    setText(timeText, paused && behind > 0 ? `${seconds(behind)} back` : seconds(shown));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const typing =
        event.target !== slider && event.target instanceof Element && event.target.matches("input, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const ticks = event.shiftKey ? LEAP : 1;
    if (event.key === "ArrowLeft") move(-ticks);
    else if (event.key === "ArrowRight") move(ticks);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) playOrPause();
    else return;
    event.preventDefault();
}

slider.addEventListener("input", () => seek(slider.valueAsNumber));
tracks.addEventListener("seek", (event) => seek(/** @type {CustomEvent<number>} */ (event).detail));
document.addEventListener("keydown", onKey);
onStatus(show);
poll(timeline, POPULATION_PERIOD_MS, async () => void draw(population, await get("plot"), [0]));
