// The page: a bar of views, the view that the address names, and the timeline.
import { Refusal } from "./api.js";
import { html, setText } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";
import {
    addressOf,
    download,
    onStatus,
    poll,
    readComponents,
    readStatus,
    refresh,
    session,
    toasts,
} from "./session.js";
import { timeline } from "./timeline.js";
import { changesView } from "./views/changes.js";
import { dataView } from "./views/data.js";
import { entitiesView } from "./views/entities.js";
import { eventsView } from "./views/events.js";
import { systemsView } from "./views/systems.js";
import { tablesView } from "./views/tables.js";
import { button } from "./widgets.js";

const STATUS_PERIOD_MS = 100;
const COMPONENTS_PERIOD_MS = 2000;
const PATIENCE_MS = 3000;

await readComponents();

const views = Object.entries({
    Entities: entitiesView(),
    States: dataView(["state", "input"]),
    Resources: dataView(["resource"]),
    Tables: tablesView(),
    Events: eventsView(),
    Systems: systemsView(),
    Changes: changesView(),
}).map(([title, view]) => {
    const name = title.toLowerCase();
    return { name, view, tab: html("a", { href: addressOf(name) }, title) };
});

const title = html("strong", "title");
const population = html("span", "muted");
const recording = html(
    "span",
    { class: "badge recording", title: "Edits are kept in the recording" },
    "recording",
);
const readOnly = html("span", "badge", icon("lock"), "read-only");
const state = html("span", { class: "state", role: "status" });
const banner = html("div", { class: "banner", role: "alert", hidden: "" });
const main = html("main");

function showStatus() {
    const { status } = session;
    const word = !status.paused ? "running" : status.tick < status.newest ? "rewound" : "paused";
    setText(title, status.title ?? "Keel");
    setText(population, counted(status.entities, "entity", "entities"));
    setText(state, word);
    state.dataset.state = word;
    recording.hidden = !status.recording;
    readOnly.hidden = !status.read_only;
    document.title = `${status.title ?? "Keel"} · inspector`;
}

/** @param {string} text empty while all is well */
function warn(text) {
    setText(banner, text);
    banner.hidden = !text;
    document.body.classList.toggle("cut-off", Boolean(text));
    if (!text) return;
    setText(state, "no answer");
    state.dataset.state = "silent";
}

async function followGame() {
    const waiting = "The game is not answering. It may be busy, or stopped in a debugger.";
    const timer = setTimeout(() => warn(waiting), PATIENCE_MS);
    try {
        await readStatus();
        warn("");
    } catch (error) {
        warn(
            error instanceof Refusal && error.status === 403
                ? "Another run of the game has this port now. Open the address that it printed."
                : "The game has stopped. This is the last that was seen of it.",
        );
    } finally {
        clearTimeout(timer);
    }
}

function navigate() {
    const [name, query] = location.hash.slice(1).split("?");
    const chosen = views.find((entry) => entry.name === name) ?? views[0];
    for (const entry of views) entry.tab.ariaCurrent = entry === chosen ? "page" : null;
    if (main.firstChild !== chosen.view.node) main.replaceChildren(chosen.view.node);
    chosen.view.open?.(new URLSearchParams(query));
    refresh();
}

const bar = html(
    "header",
    "bar",
    html("img", { src: "icon.svg", alt: "Keel" }),
    title,
    html("nav", {}, ...views.map(({ tab }) => tab)),
    recording,
    readOnly,
    population,
    state,
    button([icon("download"), "Save"], () => download("save"), {
        class: "button",
        title: "Download a save of this tick",
    }),
);
document.body.replaceChildren(bar, banner, main, timeline, toasts);

onStatus(showStatus);
poll(main, STATUS_PERIOD_MS, followGame);
poll(main, COMPONENTS_PERIOD_MS, readComponents);
window.addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", refresh);
navigate();
