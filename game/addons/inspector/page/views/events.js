// How many events of each type have been sent, and the timers that wait.
import { get } from "../api.js";
import { canvas, line } from "../chart.js";
import { html } from "../dom.js";
import { count, duration } from "../format.js";
import { poll, refresh, session } from "../session.js";
import { pager, table } from "../widgets.js";

const PERIOD_MS = 250;
const PAGE = 100;
const READINGS = 30;
const SECOND_NS = 1e9;

/** @typedef {{name: string, sent: number, unread: number, capacity: number, readers: number, listeners: number}} Channel */
/**
 * @typedef {object} Timer
 * @property {string} timer
 * @property {number} remaining_ns
 * @property {number} interval_ns
 * @property {number} repeats
 * @property {string | null} event
 * @property {boolean} has_commands
 * @property {boolean} paused
 */

/** The rate of one type of event, from readings of its count. */
function gauge() {
    const chart = canvas("spark series-0");
    /** @type {{tick: number, sent: number}[]} */
    let readings = [];
    /** @type {(from: number, to: number) => number} in a second of the game's time */
    const rate = (from, to) =>
        ((readings[to].sent - readings[from].sent) * SECOND_NS) /
        ((readings[to].tick - readings[from].tick) * session.status.step_ns);
    return {
        chart,
        mean: () => (readings.length > 1 ? rate(0, readings.length - 1).toFixed(1) : ""),
        /** @type {(tick: number, sent: number) => void} */
        read(tick, sent) {
            const latest = readings.at(-1);
            if (latest?.tick === tick) return;
            readings = [...(latest && latest.tick < tick ? readings.slice(-READINGS) : []), { tick, sent }];
            const rates = readings.slice(1).map((_, index) => rate(index, index + 1));
            const most = Math.max(1, ...rates);
            chart.replaceChildren(
                ...line(
                    rates.map((value, index) => [
                        index / Math.max(1, rates.length - 1),
                        0.05 + (0.9 * value) / most,
                    ]),
                ),
            );
        },
    };
}

/** @returns {import("../session.js").View} */
export function eventsView() {
    /** @type {Map<string, ReturnType<typeof gauge>>} */
    const gauges = new Map();
    /** @param {Channel} channel */
    const gaugeOf = ({ name }) => {
        const known = gauges.get(name) ?? gauge();
        gauges.set(name, known);
        return known;
    };

    /** @type {import("../widgets.js").Column<Channel>[]} */
    const eventColumns = [
        { title: "Event", style: "strong", text: (item) => item.name },
        { title: "Sent", style: "number", text: (item) => count(item.sent) },
        { title: "A second", style: "number", text: (item) => gaugeOf(item).mean() },
        { title: "", style: "bar-cell", fixed: (item) => gaugeOf(item).chart },
        { title: "Unread", style: "number", text: (item) => count(item.unread) },
        { title: "Readers", style: "number", text: (item) => count(item.readers) },
        { title: "Listeners", style: "number", text: (item) => count(item.listeners) },
    ];
    /** @type {import("../widgets.js").Column<Timer>[]} */
    const timerColumns = [
        { title: "Timer", style: "handle", text: (item) => item.timer },
        {
            title: "Fires",
            style: "strong",
            text: (item) =>
                [item.event, item.has_commands && "commands"].filter(Boolean).join(" and ") || "nothing",
        },
        {
            title: "Due in",
            style: "number",
            text: (item) => duration(item.remaining_ns) + (item.paused ? ", paused" : ""),
        },
        {
            title: "",
            style: "bar-cell",
            share: (item) => (item.interval_ns ? 1 - item.remaining_ns / item.interval_ns : 0),
        },
        {
            title: "Every",
            style: "number",
            text: (item) => (item.interval_ns ? duration(item.interval_ns) : "once"),
        },
        {
            title: "Firings left",
            style: "number",
            text: (item) => (item.repeats ? count(item.repeats) : "endless"),
        },
    ];
    const events = table(eventColumns, (item) => item.name, "The game has no events.");
    const timers = table(timerColumns, (item) => item.timer, "No timer is pending.");
    const pages = pager(PAGE, refresh);
    /** @type {(title: string, ...content: Node[]) => HTMLElement} */
    const pane = (title, content, ...rest) =>
        html(
            "section",
            "pane",
            html("div", "toolbar", html("h2", {}, title)),
            html("div", "scroll", content),
            ...rest,
        );
    const node = html(
        "div",
        "split halves",
        pane("Events", events.node),
        pane("Pending timers", timers.node, pages.node),
    );

    poll(node, PERIOD_MS, async () => {
        /** @type {[{tick: number, events: Channel[]}, {total: number, timers: Timer[]}]} */
        const [sent, pending] = await Promise.all([get("events"), get("timers", pages.query())]);
        for (const channel of sent.events) gaugeOf(channel).read(sent.tick, channel.sent);
        events.update(sent.events.sort((a, b) => Math.sign(b.sent) - Math.sign(a.sent)));
        timers.update(pending.timers.sort((a, b) => a.remaining_ns - b.remaining_ns));
        pages.update(pending.total);
    });
    return { node };
}
