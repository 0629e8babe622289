// Headless Chromium for the browser tests. `need_browser`, in setup.sh, installs what this needs.
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** With these it makes no request of its own, so all its traffic is the page's. */
const QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
];

/** @param {string} path */
function isExecutable(path) {
    try {
        accessSync(path, constants.X_OK);
        return true;
    } catch {
        return false;
    }
}

function findChromium() {
    const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
    const found = process.env.CHROMIUM || candidates.find(isExecutable);
    if (!found) throw new Error("chromium is not on PATH; install it, or set CHROMIUM to a browser's path");
    return found;
}

/**
 * The caller closes it.
 * @param {string[]} [flags] more of Chromium's command line
 */
export function launchBrowser(flags = []) {
    return chromium.launch({ executablePath: findChromium(), headless: true, args: [...QUIET, ...flags] });
}

/**
 * Collects a page's uncaught exceptions, console errors and requests for anything outside `origin`.
 * @param {import("playwright-core").Page} page
 * @param {string} origin
 * @returns {string[]} a list that grows as they happen
 */
export function watchForProblems(page, origin) {
    /** @type {string[]} */
    const problems = [];
    page.on("pageerror", (error) => problems.push(`uncaught: ${error.message}`));
    page.on("console", (message) => {
        if (message.type() === "error") problems.push(`console: ${message.text()}`);
    });
    page.on("request", (request) => {
        const url = new URL(request.url());
        if (url.protocol !== "data:" && url.origin !== origin) problems.push(`outside request: ${url.href}`);
    });
    return problems;
}
