// Small controls that several views use.
import { html, liveList, setText } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./icons.js";
import { addressOf, session } from "./session.js";

/**
 * @param {import("./dom.js").Child[]} content
 * @param {() => void} onClick
 * @param {string | import("./dom.js").Attributes} [attributes]
 */
export function button(content, onClick, attributes = "button") {
    const node = html("button", attributes, ...content);
    node.addEventListener("click", onClick);
    return node;
}

/**
 * @param {import("./icons.js").IconName} name
 * @param {string} label
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick) {
    return button([icon(name)], onClick, { class: "icon-button", title: label, "aria-label": label });
}

/**
 * @param {string} label
 * @param {(on: boolean) => void} onChange
 */
export function toggle(label, onChange) {
    const node = html("input", { type: "checkbox", class: "switch", title: label, "aria-label": label });
    node.addEventListener("change", () => onChange(node.checked));
    return node;
}

/**
 * A menu of components, which goes back to its prompt after each choice.
 * @param {string} prompt
 * @param {(name: string) => void} onChoice
 */
export function componentMenu(prompt, onChoice) {
    const node = html("select", { class: "menu", "aria-label": prompt });
    const show = liveList(node, String, (/** @type {string} */ name) => ({
        node: html("option", { value: name }, name || prompt),
    }));
    node.addEventListener("change", () => {
        onChoice(node.value);
        node.value = "";
    });
    return {
        node,
        /** @param {(component: import("./api.js").Component) => boolean} offered */
        update(offered) {
            const names = [...session.components.values()].filter(offered).map(({ name }) => name);
            show(["", ...names.sort((a, b) => a.localeCompare(b))]);
        },
    };
}

/**
 * @param {number} size of a page
 * @param {() => void} onTurn
 */
export function pager(size, onTurn) {
    const range = html("span", "muted");
    const page = html("input", { type: "number", min: 1, class: "page", "aria-label": "Page" });
    const previous = iconButton("back", "Previous page", () => turnTo(self.offset - size));
    const next = iconButton("forward", "Next page", () => turnTo(self.offset + size));
    const controls = html("span", "row", previous, page, next);
    let last = 0;

    /** @param {number} offset */
    function turnTo(offset) {
        self.offset = Math.max(0, Math.min(offset, last));
        onTurn();
    }
    page.addEventListener("change", () => turnTo((Math.floor(page.valueAsNumber || 1) - 1) * size));

    const self = {
        node: html("div", "pager", range, controls),
        offset: 0,
        query: () => ({ offset: self.offset, limit: size }),
        /** @param {number} total */
        update(total) {
            last = Math.max(0, Math.ceil(total / size) - 1) * size;
            if (self.offset > last) turnTo(last);
            const shown = `${count(self.offset + 1)}–${count(Math.min(total, self.offset + size))} of `;
            setText(range, total > size ? shown + count(total) : `${count(total)} in all`);
            controls.hidden = total <= size;
            previous.disabled = self.offset === 0;
            next.disabled = self.offset === last;
            if (document.activeElement !== page) page.value = String(self.offset / size + 1);
        },
    };
    return self;
}

/** A bar that fills a share of its width. */
export function meter() {
    const bar = html("i");
    return {
        node: html("span", "meter", bar),
        /** @param {number} share */
        update(share) {
            bar.style.width = `${Math.min(1, share || 0) * 100}%`;
        },
    };
}

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [style]
 * @property {(item: T) => string} [text] one of these three fills its cells
 * @property {(item: T) => number} [share]
 * @property {(item: T) => Node} [fixed]
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {(item: T) => string} keyOf
 * @param {string} emptyText
 */
export function table(columns, keyOf, emptyText) {
    const body = html("tbody");
    const head = html("tr", {}, ...columns.map(({ title, style }) => html("th", style ?? {}, title)));
    const empty = html("p", { class: "empty", hidden: "" }, emptyText);
    const show = liveList(body, keyOf, (first) => {
        const cells = columns.map((column) => {
            const bar = column.share && meter();
            return { column, bar, cell: html("td", column.style ?? {}, bar?.node, column.fixed?.(first)) };
        });
        return {
            node: html("tr", {}, ...cells.map(({ cell }) => cell)),
            update(item) {
                for (const { column, bar, cell } of cells) {
                    if (column.text) setText(cell, column.text(item));
                    if (column.share) bar?.update(column.share(item));
                }
            },
        };
    });
    return {
        node: html("div", {}, html("table", {}, html("thead", {}, head), body), empty),
        /** @param {T[]} items */
        update(items) {
            show(items);
            empty.hidden = items.length > 0;
        },
    };
}

/** @param {string} label */
export function figure(label) {
    const value = html("strong");
    return {
        node: html("div", "figure", value, html("span", "muted", label)),
        /** @param {string} text */
        update: (text) => setText(value, text),
    };
}

/**
 * An entity's components, rarest first, since those say most about what it is.
 * @param {import("./api.js").Summary} entity
 */
export function traitsOf(entity) {
    /** @param {string} name */
    const commonness = (name) => {
        const component = session.components.get(name);
        return component?.managed ? Number.MAX_SAFE_INTEGER : (component?.entities ?? 0);
    };
    return [...entity.components].sort((a, b) => commonness(a) - commonness(b));
}

/** @param {import("./api.js").Summary} entity */
export function labelOf(entity) {
    const [first = "", second = ""] = traitsOf(entity);
    const telling = (session.components.get(second)?.entities ?? Infinity) < session.status.entities / 2;
    return entity.name ?? (telling ? `${first} ${second}` : first);
}

/** @param {string} id */
export function entityAddress(id) {
    return addressOf("entities", { entity: id });
}
