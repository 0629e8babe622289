// block-eater in a browser. Its player follows the pointer, and is the one green square, or red when hungry.
import assert from "node:assert/strict";
import { test } from "node:test";
import { autoplayOnBoth, BACKENDS, visit } from "./visit.mjs";

const hashIn = (line) => /hash=[0-9a-f]{16}/.exec(line)[0];

async function expectPlayerAt(tab, x, y) {
    await tab.pass(2);
    const picture = await tab.look();
    const isThere = picture.leansTo("green", x, y) || picture.leansTo("red", x, y);
    assert.ok(isThere, `at ${x}, ${y} there is ${picture.colorAt(x, y)}`);
}

async function isPaused(tab) {
    await tab.pass(2);
    return Math.max(...(await tab.look()).colorAt(400, 3)) < 128;
}

test("block-eater looks the same on both backends, and plays as it does headless", async (context) => {
    const lines = await autoplayOnBoth(context, "block-eater", "seed=3", 120);
    const headless = await visit(context, "block-eater", "headless&seed=3&ticks=120");
    for (const line of lines) assert.equal(hashIn(line), hashIn(await headless.status()));
});

for (const backend of BACKENDS) {
    test(`block-eater follows the mouse, touch and the keyboard on ${backend}`, async (context) => {
        const tab = await visit(context, "block-eater", `backend=${backend}`, { deviceScaleFactor: 2 });
        await expectPlayerAt(tab, 400, 300);
        await tab.point(90, 500);
        await expectPlayerAt(tab, 90, 500);

        await tab.touch("touchStart", [700, 100]);
        await expectPlayerAt(tab, 700, 100);
        await tab.touch("touchStart", [700, 100], [200, 200]);
        await tab.touch("touchMove", [600, 450], [250, 200]);
        await expectPlayerAt(tab, 600, 450);
        await tab.touch("touchEnd");

        assert.ok(!(await isPaused(tab)));
        await tab.page.keyboard.press("Escape");
        assert.ok(await isPaused(tab));
        await tab.look(`${backend}-paused`);
        await tab.tap(400, 400);
        assert.ok(!(await isPaused(tab)));

        await tab.page.setViewportSize({ width: 360, height: 640 });
        await tab.pass(1);
        await tab.point(120, 80);
        await expectPlayerAt(tab, 120, 80);
        await tab.page.evaluate(() => dispatchEvent(new Event("blur")));
        assert.ok(await isPaused(tab));
    });
}
