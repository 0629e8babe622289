// The tree of entities, with its search and filters, beside the one that is chosen.
import { Refusal, get } from "../api.js";
import { html, liveList, setText } from "../dom.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { poll, refresh, session } from "../session.js";
import { button, componentMenu, entityAddress, iconButton, pager, traitsOf } from "../widgets.js";
import { entityPanel } from "./entity.js";

const PERIOD_MS = 400;
const PAGE = 100;
const PARENT = "keel.parent";

/** @typedef {import("../api.js").Summary} Summary */
/** @typedef {ReturnType<typeof pager>} Pager */
/** @typedef {{depth: number, summary: Summary, pages?: Pager}} Row with `pages`, it turns the entity's children */

/** @returns {import("../session.js").View} */
export function entitiesView() {
    /** @type {Map<string, Pager>} */
    const expanded = new Map();
    /** @type {Map<string, boolean>} whether each component is wanted, or unwanted */
    const filters = new Map();
    let chosen = "";
    let scrolledTo = "";

    const search = html("input", {
        type: "search",
        placeholder: "Name, component or handle",
        "aria-label": "Search",
    });
    const pages = pager(PAGE, refresh);
    const withMenu = componentMenu("With…", (name) => setFilter(name, true));
    const withoutMenu = componentMenu("Without…", (name) => setFilter(name, false));
    const chips = html("div", "chips");
    const tree = html("div", "tree");
    const empty = html("p", { class: "empty", hidden: "" }, "No entity matches.");
    const panel = entityPanel(expand);
    const list = html(
        "section",
        "pane",
        html("div", "filters", search, html("div", "row", withMenu.node, withoutMenu.node), chips),
        html("div", "scroll", tree, empty),
        pages.node,
    );

    /** @param {string} id */
    function expand(id) {
        if (!expanded.has(id)) expanded.set(id, pager(PAGE, refresh));
        refresh();
    }

    function startOver() {
        pages.offset = 0;
        chips.replaceChildren(
            ...[...filters].map(([name, wanted]) =>
                button(
                    [wanted ? name : `not ${name}`, icon("close")],
                    () => setFilter(name),
                    `chip ${wanted ? "on" : "negative"}`,
                ),
            ),
        );
        refresh();
    }

    /** @type {(name: string, wanted?: boolean) => void} */
    function setFilter(name, wanted) {
        if (wanted === undefined) filters.delete(name);
        else filters.set(name, wanted);
        startOver();
    }

    /** @type {(row: Row) => import("../dom.js").Part<Row>} */
    function createRow({ summary: { entity: id }, pages: childPages }) {
        if (childPages) return { node: childPages.node };
        const twisty = iconButton("forward", `Children of ${id}`, () =>
            expanded.delete(id) ? refresh() : expand(id),
        );
        const [name, traits, children] = [html("strong"), html("span", "traits"), html("span", "badge")];
        const link = html(
            "a",
            { href: entityAddress(id) },
            html("span", "handle", id),
            name,
            traits,
            children,
        );
        const node = html("div", "entity-row", twisty, link);
        return {
            node,
            update({ summary, depth }) {
                const all = traitsOf(summary);
                setText(name, summary.name ?? all.shift() ?? "");
                name.classList.toggle("named", summary.name !== null);
                setText(traits, all.join(" "));
                setText(children, count(summary.children));
                children.hidden = summary.children === 0;
                twisty.disabled = summary.children === 0 || isNarrowed();
                twisty.ariaExpanded = String(expanded.has(id));
                node.classList.toggle("chosen", id === chosen);
                node.style.setProperty("--depth", String(depth));
            },
        };
    }
    const showRows = liveList(
        tree,
        (/** @type {Row} */ row) => (row.pages ? "pages of " : "") + row.summary.entity,
        createRow,
    );

    function isNarrowed() {
        return search.value.trim() !== "" || filters.size > 0;
    }

    /** @type {(summary: Summary, depth: number) => Promise<Row[]>} */
    async function branchOf(summary, depth) {
        const childPages = summary.children > 0 && !isNarrowed() && expanded.get(summary.entity);
        if (!childPages) return [{ summary, depth }];
        const query = { parent: summary.entity, ...childPages.query() };
        /** @type {{total: number, entities: Summary[]}} */
        const { total, entities } = await get("entities", query).catch((error) => {
            if (error instanceof Refusal) return { total: 0, entities: [] };
            throw error;
        });
        childPages.update(total);
        const below = await Promise.all(entities.map((child) => branchOf(child, depth + 1)));
        return [
            { summary, depth },
            ...(total > PAGE ? [{ summary, depth, pages: childPages }] : []),
            ...below.flat(),
        ];
    }

    /** Only once for each choice, so that the list can then be scrolled elsewhere. */
    function scrollToChosen() {
        const row = scrolledTo !== chosen && tree.querySelector(".chosen");
        if (!row) return;
        row.scrollIntoView({ block: "nearest" });
        scrolledTo = chosen;
    }

    async function read() {
        /** @param {boolean} wanted */
        const named = (wanted) => [...filters.keys()].filter((name) => filters.get(name) === wanted);
        const query = isNarrowed()
            ? { search: search.value.trim(), with: named(true), without: named(false) }
            : { without: session.components.has(PARENT) ? PARENT : undefined };
        /** @type {{total: number, entities: Summary[]}} */
        const { total, entities } = await get("entities", { ...query, ...pages.query() });
        showRows((await Promise.all(entities.map((entity) => branchOf(entity, 0)))).flat());
        scrollToChosen();
        pages.update(total);
        empty.hidden = total > 0;
        for (const menu of [withMenu, withoutMenu]) menu.update(({ name }) => !filters.has(name));
        if (!chosen && entities.length > 0) location.replace(entityAddress(entities[0].entity));
    }

    /** @param {KeyboardEvent} event */
    function walk(event) {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!step || !(event.target === search || event.target instanceof HTMLAnchorElement)) return;
        const links = [...tree.querySelectorAll("a")];
        const next = links[links.findIndex((link) => link === event.target) + step];
        event.preventDefault();
        next?.focus();
        if (next) location.replace(next.hash);
    }

    search.addEventListener("input", startOver);
    list.addEventListener("keydown", walk);
    poll(list, PERIOD_MS, read);
    return {
        node: html("div", "split entities", list, panel.node),
        open(query) {
            if (query.has("with")) {
                search.value = "";
                filters.clear();
                for (const name of query.getAll("with")) filters.set(name, true);
                startOver();
            }
            chosen = query.get("entity") ?? (query.has("with") ? "" : chosen);
            panel.show(chosen);
        },
    };
}
