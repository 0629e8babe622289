// One entity: a card for each component, and the controls that add and remove them.
import { Refusal, get } from "../api.js";
import { html, liveList, setText } from "../dom.js";
import { card, itemLimit, lockBadge } from "../fields.js";
import { counted } from "../format.js";
import { edit, ignoreSilence, poll, session } from "../session.js";
import { componentMenu, iconButton, labelOf, toggle } from "../widgets.js";

const PERIOD_MS = 100;
const DEEPEST_REVEALED = 32;

/** @typedef {import("../api.js").Value} Value */
/** @typedef {import("../api.js").Summary & {values: Value[]}} Entity */

/** @type {(entity: string, first: Value) => import("../dom.js").Part<Value>} */
function componentCard(entity, { type: component, enabled }) {
    const { managed, derived, hooks, link } = session.components.get(component) ?? {};
    const address = { entity, component };
    const fixed = (managed && !link) || session.status.read_only;
    const locked = (managed && !link) || hooks;
    const onOff =
        enabled === undefined
            ? undefined
            : toggle(`Enable ${component}`, (on) => edit("PUT", "enabled", address, String(on)));
    if (onOff) onOff.disabled = fixed;
    const { node, update } = card(
        { address, locked },
        component,
        locked && lockBadge(hooks ? "It owns memory through its hooks" : "A module keeps it"),
        derived &&
            html("span", { class: "badge", title: "A module works it out, and may undo an edit" }, "derived"),
        onOff,
        !fixed && iconButton("close", `Remove ${component}`, () => edit("DELETE", "component", address)),
    );
    return {
        node,
        update(value) {
            update?.(value);
            node.classList.toggle("off", value.enabled === false);
            if (onOff) onOff.checked = Boolean(value.enabled);
        },
    };
}

/**
 * Its parent first.
 * @param {Entity} entity
 */
async function ancestorsOf(entity) {
    const ancestors = [];
    while (ancestors.length < DEEPEST_REVEALED) {
        const parent = entity.values.find(({ type }) => type === "keel.parent")?.fields?.[0].value;
        if (typeof parent !== "string") break;
        ancestors.push(parent);
        entity = await get("entity", { entity: parent, items: 0 });
    }
    return ancestors;
}

/** @param {(ancestor: string) => void} reveal called with the ancestors of each entity that is shown */
export function entityPanel(reveal) {
    let id = "";
    let revealed = "";
    const [title, handle, summary] = [html("h2"), html("span", "handle"), html("span", "muted grow")];
    const adder = componentMenu("Add a component…", (component) =>
        edit("PUT", "component", { entity: id, component }),
    );
    const notice = html("p", { class: "notice", hidden: "" });
    const cards = html("div", "cards");
    const heading = html("div", { class: "toolbar", hidden: "" }, title, handle, summary, adder.node);
    const node = html(
        "section",
        { class: "pane", "aria-label": "Entity" },
        heading,
        html("div", "scroll padded", notice, cards),
    );
    const showCards = liveList(
        cards,
        (/** @type {Value} */ value) => `${id} ${value.type}`,
        (value) => componentCard(id, value),
    );

    /** @param {Entity} entity */
    function show(entity) {
        setText(title, labelOf(entity) || "Entity");
        setText(
            summary,
            counted(entity.values.length, "component") +
                (entity.children ? `, ${counted(entity.children, "child", "children")}` : ""),
        );
        /** @param {Value} value */
        const rank = ({ type }) => Number(session.components.get(type)?.managed ?? false);
        showCards(entity.values.sort((a, b) => rank(a) - rank(b)));
        adder.update(({ name, managed }) => !managed && !entity.components.includes(name));

        if (revealed !== id) ancestorsOf(entity).then((ancestors) => ancestors.forEach(reveal), ignoreSilence);
        revealed = id;
    }

    /** @param {string} problem empty if there is none */
    function setProblem(problem) {
        heading.hidden = false;
        notice.hidden = !problem;
        cards.inert = Boolean(problem);
        adder.node.hidden = Boolean(problem) || session.status.read_only;
        setText(handle, id);
        setText(notice, problem);
    }

    poll(node, PERIOD_MS, async () => {
        const asked = id;
        if (!asked) return;
        try {
            const entity = await get("entity", { entity: asked, ...itemLimit });
            if (asked !== id) return;
            show(entity);
            setProblem("");
        } catch (error) {
            if (!(error instanceof Refusal)) throw error;
            if (asked !== id || error.status > 410 || error.status === 403) return;
            if (revealed !== id) {
                showCards([]);
                setText(title, "Entity");
                setText(summary, "");
            }
            setProblem(
                error.status === 410
                    ? `${id} is not alive at this tick. Drag the slider to find it in the past.`
                    : error.message,
            );
        }
    });
    return {
        node,
        /** @param {string} entity */
        show(entity) {
            id = entity;
        },
    };
}
