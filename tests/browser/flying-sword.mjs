// flying-sword in a browser. What the player has done is read off the bars at the top of the screen.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { autoplayOnBoth, BACKENDS, pathOf, SCREENS, visit } from "./visit.mjs";

const BEGIN_BUTTON = [320, 378];
const FOCUS_BUTTON = [464, 664];

/** Which bars are bright almost to their ends. */
async function bars(tab, ticks) {
    await tab.pass(ticks);
    const picture = await tab.look();
    const isBright = (x, y) => Math.max(...picture.colorAt(x, y)) > 180;
    return { health: isBright(150, 36), mana: isBright(270, 57), stamina: isBright(275, 76) };
}

const FULL = { health: true, mana: true, stamina: true };
const NONE = { health: false, mana: false, stamina: false };

test("flying-sword looks the same on both backends, and has its golden hash", async (context) => {
    const hashes = readFileSync(pathOf("tests/golden/hashes.txt"), "utf8");
    const golden = /^flying-sword (ticks=(\d+)) (hash=\w+)$/m.exec(hashes);
    for (const line of await autoplayOnBoth(context, "flying-sword", "seed=1", Number(golden[2])))
        assert.match(line, new RegExp(`^${golden[1]} .* ${golden[3]} `));
});

for (const backend of BACKENDS) {
    test(`flying-sword follows the keyboard, the mouse and touch on ${backend}`, async (context) => {
        const tab = await visit(context, "flying-sword", `backend=${backend}`);
        const { keyboard } = tab.page;
        assert.deepEqual(await bars(tab, 24), NONE);
        await tab.look(`${backend}-title`);
        await tab.tap(...BEGIN_BUTTON);
        assert.deepEqual(await bars(tab, 16), FULL);

        await tab.click(900, 300, "right");
        assert.deepEqual(await bars(tab, 8), { ...FULL, mana: false });
        await keyboard.down("Backspace");
        assert.deepEqual(await bars(tab, 12), FULL);
        await keyboard.up("Backspace");

        await keyboard.down("Space");
        assert.deepEqual(await bars(tab, 24), { ...FULL, stamina: false });
        await keyboard.up("Space");
        await tab.pass(8);
        await tab.tap(...FOCUS_BUTTON);
        assert.equal((await bars(tab, 8)).mana, false);
        await tab.look(`${backend}-touch`);
    });
}

test("a save outlasts the page", async (context) => {
    const tab = await visit(context, "flying-sword", "backend=canvas", {
        prepare: () => {
            const { transaction } = IDBDatabase.prototype;
            IDBDatabase.prototype.transaction = function (...parameters) {
                const begun = transaction.apply(this, parameters);
                if (begun.mode === "readwrite")
                    begun.addEventListener("complete", () => (window.stored = true));
                return begun;
            };
        },
    });
    await tab.pass(8);
    await tab.page.keyboard.press("Enter");
    await tab.pass(8);
    await tab.page.keyboard.press("KeyF");
    await tab.pass(8);
    await tab.page.keyboard.press("F5");
    await tab.pass(1);
    await tab.page.waitForFunction(() => window.stored, null, { polling: 50 });

    await tab.load("backend=canvas");
    assert.deepEqual(await bars(tab, 8), NONE);
    await tab.page.keyboard.press("F9");
    assert.deepEqual(await bars(tab, 8), { ...FULL, mana: false });
});

test("flying-sword follows a gamepad", async (context) => {
    const tab = await visit(context, "flying-sword", "backend=canvas", {
        prepare: () => {
            const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
            window.push = (index, value) => Object.assign(buttons[index], { pressed: value > 0, value });
            const pad = { index: 1, mapping: "standard", axes: [0, 0, 0, 0], buttons };
            navigator.getGamepads = () => [null, pad];
        },
    });
    const [A, RIGHT_TRIGGER] = [0, 7];
    await tab.pass(8);
    await tab.page.evaluate((button) => window.push(button, 1), A);
    assert.deepEqual(await bars(tab, 16), FULL);
    await tab.page.evaluate((button) => window.push(button, 1), RIGHT_TRIGGER);
    assert.deepEqual(await bars(tab, 8), { ...FULL, mana: false });
});

// It takes more quads than one batch holds.
test("a crowd looks the same on both backends", async (context) => {
    const pictures = [];
    for (const backend of BACKENDS) {
        const tab = await visit(context, "flying-sword", `backend=${backend}&autoplay&stress`, {
            viewport: SCREENS["flying-sword"],
        });
        await tab.pass(24);
        pictures.push(await tab.look(`${backend}-crowd`));
    }
    const difference = pictures[0].differenceFrom(pictures[1]);
    assert.ok(difference.mean < 3 && difference.plain < 0.005, JSON.stringify(difference));
});
