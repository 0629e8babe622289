// A visit to a game's page. Its time moves only when a test says so, so a slow machine changes no result.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { launchBrowser, watchForProblems } from "../../tools/web/browser.mjs";
import { decodePng, Picture, placeInWindow } from "./picture.mjs";

export const BACKENDS = ["webgl", "canvas"];
export const SCREENS = {
    "block-eater": { width: 800, height: 600 },
    "flying-sword": { width: 1280, height: 720 },
};

const ORIGIN = process.env.KEEL_ORIGIN;
const PATIENCE_MS = 180_000;
/** Of another shape than either game, so that the pointer has bars to allow for. */
const SMALL_WINDOW = { width: 640, height: 400 };
const MOST_TICKS_IN_A_FRAME = 8;

export const pathOf = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// WebGL runs on the processor, and so does the rest, which is quicker there than on an imitation of a GPU.
const SOFTWARE_FLAGS = ["--enable-unsafe-swiftshader", "--disable-accelerated-2d-canvas"];
export const browser = await launchBrowser(SOFTWARE_FLAGS);

function takeOverTime() {
    let now = 0;
    let waiting = [];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.runFrame = (milliseconds) => {
        now += milliseconds;
        const callbacks = waiting;
        waiting = [];
        for (const callback of callbacks) callback(now);
    };
}

class Visit {
    constructor(page, game) {
        Object.assign(this, { page, game, screen: SCREENS[game], problems: watchForProblems(page, ORIGIN) });
    }

    async load(query) {
        await this.page.goto(`${ORIGIN}/${this.game}/?${query}`);
        await this.page.waitForSelector("body[data-state]", { state: "attached" });
    }

    /** Lets that many ticks' time pass, in as few frames as the game allows. */
    async pass(ticks) {
        for (; ticks > 0; ticks -= MOST_TICKS_IN_A_FRAME) {
            const milliseconds = Math.min(ticks, MOST_TICKS_IN_A_FRAME) * 16.667;
            await this.page.evaluate((elapsed) => window.runFrame(elapsed), milliseconds);
        }
    }

    data(name) {
        return this.page.getAttribute("body", `data-${name}`);
    }

    status() {
        return this.page.textContent("#status");
    }

    /** With a name, it is also kept. */
    async look(name) {
        const path = name && pathOf(`build/screenshots/${this.game}-${name}.png`);
        const png = await this.page.screenshot({ path, scale: "css" });
        const bytes = Buffer.from(await this.page.evaluate(decodePng, png.toString("base64")), "base64");
        return new Picture(bytes, this.page.viewportSize(), this.screen);
    }

    place(x, y) {
        return placeInWindow(this.page.viewportSize(), this.screen, x, y);
    }

    async point(x, y) {
        const place = this.place(x, y);
        await this.page.mouse.move(place.x, place.y);
    }

    async click(x, y, button = "left") {
        const place = this.place(x, y);
        await this.page.mouse.click(place.x, place.y, { button });
    }

    async tap(x, y) {
        await this.touch("touchStart", [x, y]);
        await this.touch("touchEnd");
    }

    /** `fingers` are all that are down afterwards. */
    async touch(type, ...fingers) {
        this.session ??= await this.page.context().newCDPSession(this.page);
        const touchPoints = fingers.map(([x, y], id) => ({ ...this.place(x, y), id }));
        await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
}

/** The test fails if the page reports any problem that it has not taken out of `problems`. */
export async function visit(test, game, query, { realTime, prepare, ...options } = {}) {
    const context = await browser.newContext({ viewport: SMALL_WINDOW, hasTouch: true, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    if (!realTime) await context.addInitScript(takeOverTime);
    if (prepare) await context.addInitScript(prepare);
    const opened = new Visit(await context.newPage(), game);
    test.after(async () => {
        await context.close();
        assert.deepEqual(opened.problems, []);
    });
    await opened.load(query);
    return opened;
}

/** Lets a game play itself on each backend, and checks that they look alike. Returns the two last lines. */
export async function autoplayOnBoth(test, game, flags, ticks) {
    const pictures = [];
    const lines = [];
    for (const backend of BACKENDS) {
        const query = `backend=${backend}&autoplay&ticks=${ticks}&${flags}`;
        const tab = await visit(test, game, query, { viewport: SCREENS[game] });
        assert.equal(await tab.data("backend"), backend);
        await tab.pass(ticks - 1);
        pictures.push(await tab.look(backend));
        await tab.pass(2 * MOST_TICKS_IN_A_FRAME);
        assert.equal(await tab.data("state"), "finished");
        lines.push(await tab.status());
    }
    const difference = pictures[0].differenceFrom(pictures[1]);
    test.diagnostic(`the backends differ by ${difference.mean.toFixed(2)} of 255 on average`);
    assert.ok(difference.mean < 2 && difference.plain < 0.002, JSON.stringify(difference));
    return lines;
}
