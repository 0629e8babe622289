// What every game's page does: its size, its choice of backend, sound, and what it says when it cannot run.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { pathOf, SCREENS, visit } from "./visit.mjs";

for (const game of Object.keys(SCREENS)) {
    test(`${game} is under 1 MB in all, and uses SIMD`, (context) => {
        const folder = pathOf(`build/web/${game}`);
        const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0);
        context.diagnostic(`${bytes} bytes`);
        assert.ok(bytes < 1_000_000);
        // The instruction f32x4.mul, which chance would put in a file of this size once in twenty.
        const multiplies = readFileSync(`${folder}/${game}.wasm`, "latin1").split("\xfd\xe6\x01").length - 1;
        assert.ok(multiplies > 10, `it has ${multiplies}`);
    });
}

test("with its own clock, a page plays on WebGL to its last tick", async (context) => {
    const tab = await visit(context, "block-eater", "autoplay&ticks=20", { realTime: true });
    await tab.page.waitForSelector("body[data-state=finished]");
    assert.equal(await tab.data("backend"), "webgl");
    assert.match(await tab.status(), /^ticks=20 /);
});

function withoutWebgl() {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "webgl" ? null : getContext.call(this, kind, ...rest);
    };
}

test("without WebGL, it falls back to Canvas 2D", async (context) => {
    const tab = await visit(context, "block-eater", "", { prepare: withoutWebgl });
    await tab.pass(2);
    assert.equal(await tab.data("backend"), "canvas");
    assert.ok((await tab.look()).leansTo("green", 400, 300));
});

test("WebGL draws again after its context has been lost", async (context) => {
    const tab = await visit(context, "block-eater", "");
    await tab.pass(2);
    await tab.page.evaluate(async () => {
        const canvas = document.querySelector("canvas");
        const loser = canvas.getContext("webgl").getExtension("WEBGL_lose_context");
        const event = (type) => new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
        loser.loseContext();
        await event("webglcontextlost");
        window.runFrame(17);
        loser.restoreContext();
        await event("webglcontextrestored");
    });
    await tab.point(100, 100);
    await tab.pass(2);
    assert.ok((await tab.look()).leansTo("green", 100, 100));
});

test("sound begins with the first press, and M mutes it", async (context) => {
    const tab = await visit(context, "flying-sword", "backend=canvas", {
        prepare: () => {
            const { start } = AudioBufferSourceNode.prototype;
            AudioBufferSourceNode.prototype.start = function (when) {
                window.peak = Math.max(...this.buffer.getChannelData(1).map(Math.abs));
                start.call(this, when);
            };
        },
    });
    const playUntil = (condition) => tab.page.waitForFunction(condition, null, { polling: 30 });
    await tab.pass(8);
    assert.equal(await tab.page.evaluate(() => window.peak), undefined);
    await tab.page.keyboard.press("Enter");
    await playUntil(() => (window.runFrame(17), window.peak > 0.02 && window.peak <= 1));
    await tab.page.keyboard.press("KeyM");
    await playUntil(() => (window.runFrame(17), window.peak === 0));
});

test("a browser that refuses storage can still play and save", async (context) => {
    const tab = await visit(context, "block-eater", "backend=canvas", {
        prepare: () => {
            IDBFactory.prototype.open = () => {
                throw new DOMException("refused", "SecurityError");
            };
        },
    });
    await tab.pass(2);
    const warning = tab.page.waitForEvent("console", (message) => message.type() === "warning");
    await tab.page.keyboard.press("F5");
    await tab.pass(2);
    assert.match((await warning).text(), /only as long as the page/);
    assert.equal(await tab.data("state"), "running");
});

test("a parameter that a link has added does not stop the game", async (context) => {
    const tab = await visit(context, "block-eater", "utm_source=letter&v&autoplay&ticks=5");
    await tab.pass(30);
    assert.equal(await tab.data("state"), "finished");
    assert.match(await tab.status(), /ignoring '--utm_source=letter'/);
});

for (const [what, query, message, prepare] of [
    ["a bad flag", "seed=many", /--seed.*'many'/],
    ["an unknown backend", "backend=metal", /no backend 'metal'. Choose from: webgl, canvas/],
    ["a backend that the browser lacks", "backend=webgl", /no webgl to draw with/, withoutWebgl],
    ["more threads than one", "threads=2", /thread/],
    ["a browser without SIMD", "", /needs WebAssembly with SIMD/, () => (WebAssembly.validate = () => false)],
]) {
    test(`the page explains ${what}`, async (context) => {
        const tab = await visit(context, "block-eater", query, { prepare });
        assert.equal(await tab.data("state"), "failed");
        assert.match(await tab.status(), message);
        assert.match(tab.problems.splice(0).join("\n"), message);
    });
}
