// A stage's plan as a graph. Time runs downward, and systems side by side may run in parallel.
import { html, setText, svg } from "../dom.js";
import { conflicts, reasons } from "../plan.js";
import { button } from "../widgets.js";

const NODE = { width: 176, height: 28 };
const GAP = { x: 14, y: 22 };
const MARGIN = 20;
const LEAST_ZOOM = 0.75;

/** @typedef {import("../plan.js").Step} Step */

/**
 * Each wave is a row, in which a step stands as nearly as it can under those that it waits for.
 * @param {Step[]} steps
 */
function layOut(steps) {
    const pitch = NODE.width + GAP.x;
    /** @type {Map<Step, number>} */
    const lefts = new Map();
    /** @param {Step} step */
    const pull = ({ waits }) =>
        waits.reduce((sum, other) => sum + (lefts.get(other) ?? 0), 0) / (waits.length || 1);
    const waves = Math.max(...steps.map(({ wave }) => wave)) + 1;
    for (let wave = 0; wave < waves; wave++) {
        const row = steps.filter((step) => step.wave === wave).sort((a, b) => pull(a) - pull(b));
        row.forEach((step, index) => lefts.set(step, (index - (row.length - 1) / 2) * pitch));
    }
    const reach = Math.max(...lefts.values());
    return {
        width: 2 * (reach + MARGIN) + NODE.width,
        height: waves * (NODE.height + GAP.y) - GAP.y + 2 * MARGIN,
        /** @param {Step} step */
        placeOf: (step) => ({
            x: MARGIN + reach + (lefts.get(step) ?? 0),
            y: MARGIN + step.wave * (NODE.height + GAP.y),
        }),
    };
}

/**
 * An edge that passes other rows bows out to the side, so that it is not taken for a chain through them.
 * @type {(from: {x: number, y: number}, to: {x: number, y: number}) => string}
 */
function curve(from, to) {
    const [x1, y1, x2, y2] = [from.x + NODE.width / 2, from.y + NODE.height, to.x + NODE.width / 2, to.y];
    const bow = y2 - y1 > GAP.y && x1 === x2 ? NODE.width * 0.75 * Math.sign(x1 - MARGIN - NODE.width) : 0;
    const middle = (y1 + y2) / 2;
    return `M${x1},${y1}C${x1 + bow},${middle} ${x2 + bow},${middle} ${x2},${y2}`;
}

/**
 * @param {Step[]} steps
 * @param {(name: string) => void} choose
 */
export function graph(steps, choose) {
    const { width, height, placeOf } = layOut(steps);
    const edges = steps.flatMap((to) =>
        to.waits.map((from) => {
            const style = conflicts(from.system, to.system).length > 0 ? "edge" : "edge ordered";
            const hint = svg(
                "title",
                {},
                `${to.system.name} waits for ${from.system.name}:\n${reasons(from, to).join("\n")}`,
            );
            return {
                from,
                to,
                path: svg("path", { class: style, d: curve(placeOf(from), placeOf(to)) }, hint),
            };
        }),
    );
    const boxes = steps.map((step) => {
        const { name, exclusive } = step.system;
        const time = html("span", "muted");
        const box = button([html("span", "grow", name), time], () => choose(name), {
            class: exclusive ? "node exclusive" : "node",
            title: name,
        });
        const { x, y } = placeOf(step);
        Object.assign(box.style, {
            left: `${x}px`,
            top: `${y}px`,
            width: `${NODE.width}px`,
            height: `${NODE.height}px`,
        });
        return { step, box, time };
    });
    const node = html(
        "div",
        "graph",
        svg("svg", { width, height }, ...edges.map(({ path }) => path)),
        ...boxes.map(({ box }) => box),
    );
    node.style.width = `${width}px`;

    return {
        node,
        /**
         * @param {Step | undefined} chosen
         * @param {(name: string) => {time: string, share: number, enabled: boolean}} describe
         */
        update(chosen, describe) {
            const fit = (node.parentElement?.clientWidth ?? width) / width;
            node.style.setProperty("zoom", String(Math.max(LEAST_ZOOM, Math.min(1, fit))));
            for (const { from, to, path } of edges)
                path.classList.toggle("chosen", from === chosen || to === chosen);
            for (const { step, box, time } of boxes) {
                const { time: text, share, enabled } = describe(step.system.name);
                const beside =
                    chosen && chosen !== step && !chosen.earlier.has(step) && !step.earlier.has(chosen);
                setText(time, enabled ? text : "off");
                box.style.setProperty("--share", `${share * 100}%`);
                box.classList.toggle("off", !enabled);
                box.classList.toggle("parallel", Boolean(beside));
                box.ariaPressed = String(step === chosen);
            }
        },
    };
}

/**
 * What a step touches, what may run beside it, and why each of the others may not.
 * @param {Step} step
 * @param {Step[]} steps
 * @param {(name: string) => void} choose
 */
export function explanation(step, steps, choose) {
    const { system } = step;
    /** @param {Step} other */
    const link = (other) => button([other.system.name], () => choose(other.system.name), "link");
    /** @type {(title: string, style: string, content: Node[]) => Node | false} */
    const section = (title, style, content) =>
        content.length > 0 && html("section", {}, html("h4", {}, title), html("div", style, ...content));
    /** @param {string[]} keys */
    const chips = (keys) => [...new Set(keys)].sort().map((key) => html("span", "chip", key));
    /** @type {(other: Step, why: string[]) => Node[]} */
    const because = (other, why) =>
        why.length > 0
            ? [html("div", "reason", link(other), ...why.map((text) => html("div", "muted", text)))]
            : [];

    const before = steps.filter((other) => step.earlier.has(other)).reverse();
    const after = steps.filter((other) => other.earlier.has(step));
    const beside = steps.filter(
        (other) => other !== step && !before.includes(other) && !after.includes(other),
    );
    const traits = [
        system.exclusive && "exclusive",
        system.calling_thread && "calling thread",
        system.conditional && "has a condition",
    ];
    return html(
        "div",
        "explanation",
        html(
            "div",
            "chips",
            ...[`stage ${system.stage}`, ...traits].map((text) => text && html("span", "badge", text)),
        ),
        section("Writes", "chips", chips(system.writes)),
        section("Reads", "chips", chips(system.reads.filter((key) => !system.writes.includes(key)))),
        section("May run in parallel with", "chips parallel", beside.map(link)),
        section(
            "Waits for",
            "",
            before.flatMap((other) => because(other, reasons(other, step))),
        ),
        section(
            "Holds up",
            "",
            after.flatMap((other) => because(other, reasons(step, other))),
        ),
    );
}
