// States and inputs with the game's modes, or resources: a card for each.
import { get } from "../api.js";
import { html, liveList, setText } from "../dom.js";
import { card, itemLimit, lockBadge } from "../fields.js";
import { bytes, counted } from "../format.js";
import { poll, refresh } from "../session.js";

const PERIOD_MS = 150;
const RESOURCE_PERIOD_MS = 5000;

/** @typedef {import("../api.js").Value & {role: string, bytes: number, hooks?: boolean}} Datum */
/** @typedef {import("../api.js").Value & {active: boolean}} Mode */

/** @type {(first: Datum) => import("../dom.js").Part<Datum>} */
function datumCard({ type, role, hooks }) {
    const size = html("span", "muted");
    const owner = {
        address: { state: type },
        locked: role !== "state" || hooks,
        constant: role === "resource",
    };
    const { node, update } = card(
        owner,
        type,
        role === "input" && html("span", { class: "badge", title: "Only the host sets it" }, "input"),
        hooks && lockBadge("It owns memory through its hooks"),
        size,
    );
    return {
        node,
        update(datum) {
            update?.(datum);
            setText(size, bytes(datum.bytes));
        },
    };
}

/** @type {(first: Mode) => import("../dom.js").Part<Mode>} */
function modeChip({ type }) {
    const current = html("strong");
    return {
        node: html(
            "span",
            { class: "chip", title: "The present mode" },
            html("span", "muted", type),
            current,
        ),
        update: (mode) => setText(current, mode.active ? String(mode.value) : "none"),
    };
}

/**
 * @param {string[]} roles
 * @returns {import("../session.js").View}
 */
export function dataView(roles) {
    const constant = roles.includes("resource");
    const search = html("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter" });
    const [summary, modes, cards] = [
        html("span", "muted grow"),
        html("div", "chips"),
        html("div", constant ? "cards wide" : "cards"),
    ];
    const empty = html("p", { class: "empty", hidden: "" }, "There is nothing to show.");
    const node = html(
        "section",
        "pane",
        html("div", "toolbar", search, summary, modes),
        html("div", "scroll padded", cards, empty),
    );
    const showCards = liveList(cards, (/** @type {Datum} */ datum) => datum.type, datumCard);
    const showModes = liveList(modes, (/** @type {Mode} */ mode) => mode.type, modeChip);

    search.addEventListener("input", refresh);
    poll(node, constant ? RESOURCE_PERIOD_MS : PERIOD_MS, async () => {
        /** @type {{data: Datum[], modes: Mode[]}[]} */
        const answers = await Promise.all(roles.map((role) => get("data", { role, ...itemLimit })));
        const all = answers
            .flatMap(({ data }) => data)
            .sort((a, b) => Number(!a.fields) - Number(!b.fields) || a.type.localeCompare(b.type));
        const shown = all.filter(({ type }) =>
            type.toLowerCase().includes(search.value.trim().toLowerCase()),
        );
        const size = bytes(all.reduce((sum, datum) => sum + datum.bytes, 0));
        setText(
            summary,
            constant
                ? `${counted(all.length, "resource")} in ${size}, fixed when the game was built`
                : `${counted(all.length, "state")} in ${size}`,
        );
        showCards(shown);
        showModes(constant ? [] : answers[0].modes);
        empty.hidden = shown.length > 0;
    });
    return { node };
}
