// Making and updating nodes. A string always becomes a text node or an attribute's value, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} node
 * @param {string | Attributes} attributes a string is the class
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
    const all = typeof attributes === "string" ? { class: attributes } : attributes;
    for (const [name, value] of Object.entries(all)) node.setAttribute(name, String(value));
    for (const child of children) if (child) node.append(child);
    return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Leaves equal text alone, so that a selection in it lasts.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
}

/**
 * @template T
 * @typedef {{node: Element, update?: (item: T) => void}} Part
 */

/**
 * Keeps a node's children in step with a list. An item whose key stays keeps its node, and so its focus.
 * @template T
 * @param {Element} parent
 * @param {(item: T, index: number) => string} keyOf
 * @param {(item: T, index: number) => Part<T>} create
 * @returns {(items: T[]) => void}
 */
export function liveList(parent, keyOf, create) {
    /** @type {Map<string, Part<T>>} */
    let parts = new Map();
    return (items) => {
        const earlier = parts;
        parts = new Map();
        items.forEach((item, index) => {
            const key = keyOf(item, index);
            const part = parts.get(key) ?? earlier.get(key) ?? create(item, index);
            parts.set(key, part);
            part.update?.(item);
        });
        for (const [key, part] of earlier) if (!parts.has(key)) part.node.remove();
        let place = parent.firstChild;
        for (const { node } of parts.values()) {
            if (node === place) place = node.nextSibling;
            else parent.insertBefore(node, place);
        }
    };
}
