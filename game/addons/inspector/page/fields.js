// A value's fields as rows that follow the game, with an editor for each kind.
import { html, liveList, setText } from "./dom.js";
import { brief, bytes, count, counted } from "./format.js";
import { icon } from "./icons.js";
import { isPlotted, togglePlot } from "./plots.js";
import { edit, refresh, session } from "./session.js";
import { button, entityAddress, iconButton, labelOf } from "./widgets.js";

/** @typedef {import("./api.js").Value} Value */
/** @typedef {import("./dom.js").Part<Value>} Part */

/**
 * @typedef {object} Owner
 * @property {{entity?: string, component?: string, state?: string}} address
 * @property {boolean} [locked] its fields can only be read
 * @property {boolean} [constant] they are not worth plotting
 */

const MOST_ITEMS = 4096;
const WIDEST_VECTOR = 4;
const OPEN_ITEMS = 4;
const NUMBER = /^(u?int\d+|float|double)$/;

/** How many items of each array to ask for. */
export const itemLimit = { items: 32 };

/** @param {Owner} owner */
function isLocked(owner) {
    return Boolean(owner.locked) || session.status.read_only;
}

/**
 * What was typed, as JSON. A number goes as it was spelled, since JavaScript would round one of 64 bits.
 * @param {string} kind
 * @param {string} text
 */
function toJson(kind, text) {
    const trimmed = text.trim();
    if (kind === "entity") return trimmed === "" || trimmed === "none" ? "null" : JSON.stringify(trimmed);
    if (!NUMBER.test(kind)) return JSON.stringify(text);
    const [, sign, whole, fraction, exponent] =
        /^\+?(-?)0*(\d*)(?:\.(\d*))?(e[-+]?\d+)?$/i.exec(trimmed) ?? [];
    if (sign === undefined || !/^[^e]*\d/i.test(trimmed)) return JSON.stringify(trimmed);
    return `${sign}${whole || 0}${fraction ? `.${fraction}` : ""}${exponent ?? ""}`;
}

/**
 * It stands still while it has the focus. Enter, or leaving it, sends what was typed; Escape drops it.
 * @param {Owner} owner
 * @param {string} path
 * @param {Value} latest
 * @returns {Part}
 */
function textEditor(owner, path, latest) {
    const input = html("input", {
        class: `value ${NUMBER.test(latest.kind) ? "number" : latest.kind}`,
        "aria-label": path,
        spellcheck: "false",
    });
    let typed = false;

    async function commit() {
        if (!typed) return;
        typed = false;
        const accepted = await edit(
            "PUT",
            "field",
            { ...owner.address, path },
            toJson(latest.kind, input.value),
        );
        input.classList.toggle("refused", !accepted && document.activeElement === input);
        if (accepted) input.blur();
    }

    input.addEventListener("input", () => (typed = true));
    input.addEventListener("focus", () => {
        input.value = String(latest.value ?? "");
        input.select();
    });
    input.addEventListener("blur", () => {
        input.classList.remove("refused");
        commit();
    });
    input.addEventListener("keydown", (event) => {
        if (event.key === "Enter") commit();
        if (event.key !== "Escape") return;
        typed = false;
        input.blur();
        input.value = brief(latest.value);
    });
    return {
        node: input,
        update(value) {
            latest = value;
            // An input drops line breaks, so editing such text would lose them.
            input.readOnly = isLocked(owner) || Boolean(value.cut) || /[\r\n]/.test(String(value.value));
            if (document.activeElement !== input) input.value = brief(value.value) + (value.cut ? "…" : "");
        },
    };
}

/** @type {(owner: Owner, path: string, first: Value) => Part} */
function entityEditor(owner, path, first) {
    const editor = textEditor(owner, path, first);
    const link = html("a", "target");
    return {
        node: html("span", "row entity-field", editor.node, link),
        update(value) {
            editor.update?.(value);
            setText(
                link,
                value.target
                    ? `→ ${labelOf(value.target) || value.target.entity}`
                    : value.value
                      ? "despawned"
                      : "",
            );
            if (value.target) link.href = entityAddress(value.target.entity);
            else link.removeAttribute("href");
        },
    };
}

/** @type {(owner: Owner, path: string) => Part} */
function boolEditor(owner, path) {
    const box = html("input", { type: "checkbox", class: "switch", "aria-label": path, disabled: "" });
    box.disabled = isLocked(owner);
    box.addEventListener("change", () =>
        edit("PUT", "field", { ...owner.address, path }, String(box.checked)),
    );
    return { node: html("span", "value", box), update: (value) => void (box.checked = Boolean(value.value)) };
}

/** @type {(owner: Owner, path: string) => Part} */
function enumEditor(owner, path) {
    const menu = html("select", { class: "value enum", "aria-label": path });
    const showOptions = liveList(menu, String, (/** @type {string} */ name) => ({
        node: html("option", { value: name }, name),
    }));
    menu.disabled = isLocked(owner);
    menu.addEventListener("change", () => {
        edit("PUT", "field", { ...owner.address, path }, JSON.stringify(menu.value));
        menu.blur();
    });
    return {
        node: menu,
        update(value) {
            if (document.activeElement === menu) return;
            showOptions([...(value.options ?? []), String(value.value)]);
            menu.value = String(value.value);
        },
    };
}

/** @type {(describe: (value: Value) => string) => Part} */
function remark(describe) {
    const node = html("span", "value muted");
    return { node, update: (value) => setText(node, describe(value)) };
}

/** @type {(owner: Owner, path: string, first: Value) => Part} */
function editorFor(owner, path, first) {
    if (first.kind === "bool") return boolEditor(owner, path);
    if (first.kind === "enum") return enumEditor(owner, path);
    if (first.kind === "entity") return entityEditor(owner, path, first);
    if (first.kind === "pointer") return remark(({ value }) => (value ? "a pointer" : "null"));
    if (first.kind === "bytes" && first.value === null)
        return remark(({ size }) => `opaque, ${bytes(size ?? 0)}`);
    return textEditor(owner, path, first);
}

/** @type {(owner: Owner, path: string, first: Value) => Part} */
function leaf(owner, path, first) {
    const editor = editorFor(owner, path, first);
    const field = { ...owner.address, path };
    const plottable =
        !owner.constant && (NUMBER.test(first.kind) || first.kind === "bool" || first.kind === "enum");
    const plot = plottable ? iconButton("plot", `Plot ${path}`, () => togglePlot(field)) : undefined;
    plot?.classList.add("on-hover");
    return {
        node: html("span", "leaf", editor.node, plot),
        update(value) {
            editor.update?.(value);
            plot?.setAttribute("aria-pressed", String(isPlotted(field)));
        },
    };
}

/** @param {Value} value */
function isVector({ kind, count = 0, items = [] }) {
    return kind === "array" && count <= WIDEST_VECTOR && items.length === count && NUMBER.test(items[0].kind);
}

/** @type {(owner: Owner, path: string) => Part} */
function vector(owner, path) {
    const node = html("span", "vector");
    const show = liveList(
        node,
        (_, index) => String(index),
        (/** @type {Value} */ item, index) => leaf(owner, `${path}[${index}]`, item),
    );
    return { node, update: (value) => show(value.items ?? []) };
}

/** @param {Value} value */
function typeOf({ kind, type, count: length, transient }) {
    if (kind === "bytes") return kind;
    const name = kind === "array" && NUMBER.test(type) ? `${type}[${length}]` : type;
    return transient ? `${name}, transient` : name;
}

/** @type {(owner: Owner, path: string, name: string, first: Value, remove?: HTMLElement) => Part} */
function group(owner, path, name, first, remove) {
    const inner = fields(owner, path);
    const size = html("span", "muted");
    const heading = html(
        "summary",
        "field",
        html("span", "name", icon("forward"), name),
        size,
        html("span", "type", typeOf(first), remove),
    );
    const node = html("details", {}, heading, html("div", "nested", inner.node));
    node.open = !owner.constant && !path.endsWith("]") && (first.count ?? 0) <= OPEN_ITEMS;
    let latest = first;
    node.addEventListener("toggle", () => inner.update?.(latest));
    return {
        node,
        update(value) {
            latest = value;
            setText(size, value.count === undefined ? preview(value) : counted(value.count, "item"));
            size.hidden = node.open && value.count === undefined;
            if (node.open) inner.update?.(value);
        },
    };
}

/** @param {Value} value a struct */
function preview({ fields = [] }) {
    return fields.map((field) => `${field.name} ${"value" in field ? brief(field.value) : "…"}`).join(", ");
}

/** @type {(owner: Owner, path: string, name: string, first: Value, remove?: HTMLElement) => Part} */
function row(owner, path, name, first, remove) {
    if ((first.fields ?? first.items) && !isVector(first)) return group(owner, path, name, first, remove);
    const content = isVector(first) ? vector(owner, path) : leaf(owner, path, first);
    const node = html(
        "div",
        "field",
        html("span", { class: "name", title: name }, name),
        content.node,
        html("span", "type", typeOf(first), remove),
    );
    return { node, update: content.update };
}

/**
 * The rows for the fields or items of the value at a path.
 * @param {Owner} owner
 * @param {string} [path]
 * @returns {Part}
 */
export function fields(owner, path = "") {
    const rows = html("div");
    const more = button(
        [],
        () => {
            itemLimit.items = Math.min(MOST_ITEMS, itemLimit.items * 4);
            refresh();
        },
        "link",
    );
    const append = button(
        [icon("add"), "Add an item"],
        () => edit("POST", "item", { ...owner.address, path }),
        "link",
    );
    let resizable = false;

    /** @param {number} index */
    const remover = (index) =>
        iconButton("close", `Remove ${path}[${index}]`, () =>
            edit("DELETE", "item", { ...owner.address, path, index }),
        );
    const show = liveList(
        rows,
        (/** @type {Value} */ part, index) => part.name ?? String(index),
        (part, index) =>
            part.name === undefined
                ? row(owner, `${path}[${index}]`, String(index), part, resizable ? remover(index) : undefined)
                : row(
                      owner,
                      path && part.name ? `${path}.${part.name}` : part.name,
                      part.name || "value",
                      part,
                  ),
    );

    return {
        node: html("div", "fields", rows, more, append),
        update(value) {
            resizable = value.kind === "list" && !isLocked(owner);
            const parts = value.fields ?? value.items ?? [{ ...value, name: "" }];
            show(parts);
            const missing = (value.count ?? 0) - parts.length;
            more.hidden = missing <= 0 && !(value.fields && value.cut);
            more.disabled =
                Boolean(value.cut) || parts.length < itemLimit.items || itemLimit.items === MOST_ITEMS;
            setText(
                more,
                more.disabled ? "The rest is too long to show" : `Show more of the other ${count(missing)}`,
            );
            append.hidden = !resizable;
        },
    };
}

/**
 * A titled box of a whole value's fields.
 * @param {Owner} owner
 * @param {string} title
 * @param {import("./dom.js").Child[]} trimmings for its heading
 */
export function card(owner, title, ...trimmings) {
    const body = fields(owner);
    const heading = html("header", {}, html("h3", {}, title), ...trimmings);
    return {
        node: html("section", { class: "card", "aria-label": title }, heading, body.node),
        update: body.update,
    };
}

/** @param {string} reason why something cannot be edited */
export function lockBadge(reason) {
    return html("span", { class: "badge", title: reason }, icon("lock"), "read-only");
}
