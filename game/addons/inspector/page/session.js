// What all views share: the game's status, polling, and acting on the game.
import { Refusal, Silence, encode, get, send } from "./api.js";
import { html } from "./dom.js";

const TOAST_MS = 6000;
const BACKGROUND_PERIOD_MS = 5000;
const PAUSED_PERIOD_MS = 500;

export const session = {
    /** @type {import("./api.js").Status} */
    status: await get("status"),
    /** @type {Map<string, import("./api.js").Component>} */
    components: new Map(),
    /** Rises with each action, after which what was read before may be out of date. */
    actions: 0,
};

/** @type {(() => void)[]} */
const statusListeners = [];
/** @type {(() => void)[]} */
const wakers = [];

export const toasts = html("div", { class: "toasts", role: "alert" });

/** @param {unknown} error */
function report(error) {
    const toast = html("div", "toast", error instanceof Refusal ? error.message : "The game did not answer.");
    toasts.replaceChildren(toast);
    setTimeout(() => toast.remove(), TOAST_MS);
}

/** @param {() => void} listener called now, and with each new status */
export function onStatus(listener) {
    statusListeners.push(listener);
    listener();
}

/** @param {import("./api.js").Status} status */
function setStatus(status) {
    session.status = status;
    for (const listener of statusListeners) listener();
}

export async function readStatus() {
    const actions = session.actions;
    const status = await get("status");
    if (actions !== session.actions) return;
    const stepped = status.paused && status.tick !== session.status.tick;
    setStatus(status);
    if (stepped) refresh();
}

export async function readComponents() {
    /** @type {{components: import("./api.js").Component[]}} */
    const { components } = await get("components");
    session.components = new Map(components.map((component) => [component.name, component]));
}

/** Runs every poll now, or as soon as it has finished its present run. */
export function refresh() {
    for (const wake of wakers) wake();
}

/**
 * Runs a task again and again while a node is on the page: one run at a time, and resting at least as long
 * as it ran, so that a slow game is never asked for more than it can answer.
 * @param {Node} node
 * @param {number} period in milliseconds
 * @param {() => Promise<void>} task
 */
export async function poll(node, period, task) {
    let woken = false;
    let interrupt = () => {};
    wakers.push(() => {
        woken = true;
        interrupt();
    });
    for (;;) {
        const began = performance.now();
        woken = false;
        if (node.isConnected) await task().catch(ignoreSilence);
        const least = document.hidden ? BACKGROUND_PERIOD_MS : session.status.paused ? PAUSED_PERIOD_MS : 0;
        if (woken) continue;
        await new Promise((resolve) => {
            const timer = setTimeout(resolve, Math.max(period, least, performance.now() - began));
            interrupt = () => resolve(clearTimeout(timer));
        });
    }
}

/**
 * The banner tells of a game that does not answer. A fault of the page's own belongs in the console.
 * @param {unknown} error
 */
export function ignoreSilence(error) {
    if (!(error instanceof Refusal) && !(error instanceof Silence)) reportError(error);
}

/**
 * Moves or changes the game. If it refuses, this shows why and returns false.
 * @param {string} method
 * @param {string} route
 * @param {import("./api.js").Query} [query]
 * @param {string} [body]
 */
export async function act(method, route, query, body) {
    try {
        const status = await (await send(method, route, query, body)).json();
        session.actions++;
        toasts.replaceChildren();
        setStatus(status);
        return true;
    } catch (error) {
        report(error);
        return false;
    } finally {
        refresh();
    }
}

/**
 * As `act`. While the game is paused, the edit is for the tick on show and no other.
 * @param {string} method
 * @param {string} route
 * @param {import("./api.js").Query} query
 * @param {string} [body]
 */
export function edit(method, route, query, body) {
    return act(
        method,
        route,
        { ...query, at: session.status.paused ? session.status.tick : undefined },
        body,
    );
}

/** @param {string} route whose answer is a file */
export async function download(route) {
    try {
        const response = await send("GET", route);
        const name = response.headers.get("Content-Disposition")?.split("filename=")[1] ?? route;
        const address = URL.createObjectURL(await response.blob());
        html("a", { href: address, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(address), TOAST_MS);
    } catch (error) {
        report(error);
    }
}

/**
 * The address of a view. The browser's Back button retraces the links that were followed.
 * @param {string} view
 * @param {import("./api.js").Query} [query]
 */
export function addressOf(view, query = {}) {
    return `#${view}${encode(query)}`;
}

/** @typedef {{node: HTMLElement, open?: (query: URLSearchParams) => void}} View */
