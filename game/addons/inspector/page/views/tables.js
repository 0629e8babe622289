// Where the world's memory is: its tables, largest first, and its components.
import { get } from "../api.js";
import { html } from "../dom.js";
import { bytes, count } from "../format.js";
import { addressOf, poll, refresh, session } from "../session.js";
import { figure, pager, table } from "../widgets.js";

const PERIOD_MS = 500;
const PAGE = 100;

/** @typedef {{components: string[], entities: number, row_bytes: number, bytes: number}} Table */
/** @typedef {import("../api.js").Component} Component */

/** @param {string[]} names */
function linkToEntities(names) {
    const chips = names.map((name) => html("span", "chip", name));
    const address = addressOf("entities", { with: names });
    return html(
        "a",
        { href: address, class: "chips", title: "List the entities that have these" },
        ...chips,
        !names.length && "no components",
    );
}

/** @returns {import("../session.js").View} */
export function tablesView() {
    let largest = 1;
    const pages = pager(PAGE, refresh);
    const figures = {
        tables: figure("tables"),
        entities: figure("entities"),
        held: figure("in chunks"),
        history: figure("of history"),
    };

    /** @type {import("../widgets.js").Column<Table>[]} */
    const tableColumns = [
        { title: "Table", fixed: (item) => linkToEntities(item.components) },
        { title: "Entities", style: "number", text: (item) => count(item.entities) },
        { title: "Row", style: "number", text: (item) => bytes(item.row_bytes) },
        {
            title: "Filled",
            style: "number",
            text: (item) =>
                item.bytes ? `${Math.round((100 * item.entities * item.row_bytes) / item.bytes)}%` : "",
        },
        { title: "Memory", style: "number", text: (item) => bytes(item.bytes) },
        { title: "", style: "bar-cell", share: (item) => item.bytes / largest },
    ];
    /** @type {import("../widgets.js").Column<Component>[]} */
    const componentColumns = [
        {
            title: "Component",
            fixed: (item) => html("a", { href: addressOf("entities", { with: item.name }) }, item.name),
        },
        { title: "Entities", style: "number", text: (item) => count(item.entities) },
        { title: "Each", style: "number", text: (item) => (item.size ? bytes(item.size) : "tag") },
        { title: "In all", style: "number", text: (item) => bytes(item.size * item.entities) },
    ];
    const tables = table(
        tableColumns,
        (item) => JSON.stringify(item.components),
        "The world has no tables yet.",
    );
    const components = table(componentColumns, (item) => item.name, "The world has met no components yet.");

    const node = html(
        "div",
        "split tables",
        html(
            "section",
            "pane",
            html("div", "toolbar figures", ...Object.values(figures).map((item) => item.node)),
            html("div", "scroll", tables.node),
            pages.node,
        ),
        html("section", "pane", html("div", "scroll", components.node)),
    );

    poll(node, PERIOD_MS, async () => {
        /** @type {{total: number, bytes: number, tables: Table[]}} */
        const answer = await get("tables", pages.query());
        largest = answer.tables[0]?.bytes ?? 1;
        tables.update(answer.tables);
        pages.update(answer.total);
        components.update([...session.components.values()].sort((a, b) => a.name.localeCompare(b.name)));
        figures.tables.update(count(answer.total));
        figures.entities.update(count(session.status.entities));
        figures.held.update(bytes(answer.bytes));
        figures.history.update(bytes(session.status.history_bytes));
    });
    return { node };
}
