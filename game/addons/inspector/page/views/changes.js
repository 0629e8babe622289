// What changed between two ticks. They follow the slider until one is typed in.
import { Refusal, get } from "../api.js";
import { html, liveList, setText } from "../dom.js";
import { brief, count, counted } from "../format.js";
import { addressOf, poll, refresh, session } from "../session.js";
import { button, entityAddress, labelOf, pager } from "../widgets.js";

const PERIOD_MS = 1000;
const PAGE = 50;
const SPANS = [1, 10, 60];
const KINDS = /** @type {const} */ (["spawned", "despawned", "changed"]);

/** @typedef {import("../api.js").Scalar} Scalar */
/** @typedef {{path: string, from: Scalar, to: Scalar, length?: boolean}} Difference */
/** @typedef {{name: string, change?: string, role?: string, fields?: Difference[], cut?: boolean}} ValueChange */
/** @typedef {import("../api.js").Summary & {change: string, renamed?: boolean, changes: ValueChange[]}} EntityChange */
/** @typedef {{name: string, entities: number}} Tally */
/**
 * @typedef {Record<typeof KINDS[number] | "total", number> &
 *     {data: ValueChange[], entities: EntityChange[], components: Tally[]}} Changes
 */

/** @type {(name: string, difference: Difference) => Node} */
function differenceRow(name, { path, from, to, length }) {
    const gain = typeof from === "number" && typeof to === "number" ? to - from : 0;
    const write = brief(from) === brief(to) ? String : brief;
    return html(
        "div",
        "difference",
        html("span", "name", html("span", "muted", name && `${name}.`), length ? `${path} (length)` : path),
        html("del", {}, write(from)),
        html("span", "muted", "→"),
        html("ins", {}, write(to)),
        html("span", "muted", gain ? (gain > 0 ? "+" : "") + brief(gain) : ""),
    );
}

/** @type {(value: ValueChange, prefix: string) => Node[]} */
function valueRows({ name, change = "changed", fields = [], cut }, prefix) {
    return [
        ...(change === "changed"
            ? []
            : [
                  html(
                      "div",
                      "difference",
                      html("span", "name", name),
                      html("span", `badge ${change}`, change),
                  ),
              ]),
        ...fields.map((field) => differenceRow(prefix, field)),
        ...(cut ? [html("div", "difference muted", "and perhaps more")] : []),
    ];
}

/** @param {ValueChange} state */
function stateCard(state) {
    const heading = html(
        "header",
        {},
        html("h3", {}, html("a", { href: addressOf("states") }, state.name)),
        html("span", "badge", state.role ?? ""),
    );
    return html("section", "card", heading, html("div", "fields", ...valueRows(state, "")));
}

/** @param {EntityChange} entity */
function entityCard(entity) {
    const { entity: id } = entity;
    const link = html(
        "a",
        { href: entityAddress(id) },
        html("span", "handle", id),
        labelOf(entity),
    );
    const rows = entity.changes.flatMap((value) => valueRows(value, value.name));
    return html(
        "section",
        "card",
        html(
            "header",
            {},
            html("h3", {}, link),
            entity.renamed && html("span", "badge", "renamed"),
            html("span", `badge ${entity.change}`, entity.change),
        ),
        html(
            "div",
            "fields",
            ...rows,
            entity.change !== "changed" && html("div", "remark muted", entity.components.join(", ")),
        ),
    );
}

/** @returns {import("../session.js").View} */
export function changesView() {
    /** @type {{span?: number, change?: string, component?: string}} */
    const choice = { span: SPANS[0] };
    let shown = "";

    const [from, to] = ["From tick", "To tick"].map((label) =>
        html("input", { type: "number", min: 0, "aria-label": label }),
    );
    const pages = pager(PAGE, refresh);
    /** @param {Partial<typeof choice>} part */
    function decide(part) {
        Object.assign(choice, part);
        pages.offset = 0;
        refresh();
    }
    const spans = SPANS.map((span) => button([counted(span, "tick")], () => decide({ span }), "chip"));
    const kinds = KINDS.map((kind) =>
        button([], () => decide({ change: choice.change === kind ? undefined : kind }), `chip ${kind}`),
    );
    const tallies = html("div", "chips");
    const notice = html("p", { class: "notice", hidden: "" });
    const empty = html("p", { class: "empty", hidden: "" }, "No entity or state differs between these ticks.");
    const cards = html("div", "cards wide");
    const node = html(
        "section",
        "pane changes",
        html(
            "div",
            "toolbar",
            "From tick",
            from,
            "to",
            to,
            html("span", "muted", "or follow the slider by"),
            html("div", "chips grow", ...spans),
            html("div", "chips", ...kinds),
        ),
        html("div", "scroll padded", notice, tallies, cards, empty),
        pages.node,
    );

    const showTallies = liveList(
        tallies,
        (/** @type {Tally} */ tally) => tally.name,
        ({ name }) => {
            const number = html("span", "muted");
            const chip = button(
                [name, number],
                () => decide({ component: choice.component === name ? undefined : name }),
                "chip",
            );
            return {
                node: chip,
                update({ entities }) {
                    setText(number, count(entities));
                    chip.classList.toggle("on", choice.component === name);
                },
            };
        },
    );

    /** @param {Changes} changes */
    function show(changes) {
        const { component } = choice;
        const kept =
            component && !changes.components.some(({ name }) => name === component)
                ? [{ name: component, entities: 0 }]
                : [];
        showTallies([...changes.components, ...kept].sort((a, b) => a.name.localeCompare(b.name)));
        KINDS.forEach((kind, index) => {
            setText(kinds[index], `${count(changes[kind])} ${kind}`);
            kinds[index].classList.toggle("on", choice.change === kind);
        });
        const states = pages.offset === 0 && !choice.change ? changes.data : [];
        cards.replaceChildren(...states.map(stateCard), ...changes.entities.map(entityCard));
        empty.hidden = cards.childElementCount > 0;
        pages.update(changes.total);
    }

    for (const input of [from, to]) {
        input.addEventListener("focus", () => decide({ span: undefined }));
        input.addEventListener("change", () => decide({}));
    }
    poll(node, PERIOD_MS, async () => {
        const { tick, oldest } = session.status;
        spans.forEach((chip, index) => chip.classList.toggle("on", SPANS[index] === choice.span));
        if (choice.span)
            [from.value, to.value] = [String(Math.max(oldest, tick - choice.span)), String(tick)];
        const query = {
            from: from.value,
            to: to.value,
            change: choice.change,
            component: choice.component,
            ...pages.query(),
        };
        const asked = JSON.stringify([query, session.actions]);
        if (asked === shown) return;
        try {
            show(await get("changes", query));
            notice.hidden = true;
        } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            setText(notice, error.message);
            notice.hidden = false;
        }
        cards.inert = !notice.hidden;
        shown = asked;
    });
    return { node };
}
