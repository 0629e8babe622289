// The page as a user meets it. $KEEL_BUILD is the build folder; `suite` sets it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import process from "node:process";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launchBrowser, watchForProblems } from "../../tools/web/browser.mjs";

const SWORD = `${process.env.KEEL_BUILD}/examples/flying-sword/flying-sword`;
const CROWD = `${process.env.KEEL_BUILD}/tests/inspector/inspected-crowd`;
const PATIENCE_MS = 60_000;

/** Starts a game, opens the address that it prints, and plays the scene. */
async function inspect(program, flags, scene) {
    const browser = await launchBrowser();
    const game = spawn(program, flags, { stdio: ["ignore", "pipe", "inherit"] });
    try {
        const signal = AbortSignal.timeout(PATIENCE_MS);
        const [line] = await once(createInterface(game.stdout), "line", { signal });
        const url = /^inspector: (http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/)$/.exec(line)[1];
        const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
        page.setDefaultTimeout(PATIENCE_MS);
        const problems = watchForProblems(page, new URL(url).origin);
        await page.goto(url);
        const ask = async (route) => (await fetch(`${url}api/${route}`)).json();
        await scene({ page, ask, game, url });
        // Chromium logs each refusal, and a game that has gone.
        assert.deepEqual(
            problems.filter((problem) => !/status of (4\d\d|503)|net::ERR_(CONN|EMPTY|SOCKET)/.test(problem)),
            [],
        );
    } finally {
        game.kill();
        await browser.close();
    }
}

async function until(holds) {
    for (const deadline = Date.now() + PATIENCE_MS; !(await holds());) {
        assert.ok(Date.now() < deadline, `gave up waiting for ${holds}`);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
}

const card = (page, name) => page.getByRole("region", { name, exact: true });
const field = (page, owner, path) => card(page, owner).getByLabel(path, { exact: true });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const open = (page, view) => page.getByRole("link", { name: view, exact: true }).click();
const reaches = (page, state) => page.locator(`[data-state=${state}]`).waitFor();

async function type(input, text) {
    await input.click();
    await input.fill(text);
    await input.press("Enter");
}

async function downloaded(page, button) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
    return readFile(await download.path());
}

test("find an entity, edit it, pause, scrub back and resume", () =>
    inspect(SWORD, ["--headless", "--inspect", "0", "--threads", "1"], async ({ page, ask }) => {
        await page.getByLabel("Search").fill("cultiv");
        await until(async () => (await page.locator(".entity-row").count()) === 1);
        await page.locator(".entity-row a").click();
        const id = await page.locator(".entity-row .handle").textContent();
        await card(page, "Cultivator").waitFor();
        await until(async () => (({ oldest, newest }) => newest - oldest > 60)(await ask("status")));

        await press(page, "Pause");
        await reaches(page, "paused");
        const edited = await ask("hash");
        await type(field(page, "Position", "x"), "500");
        await until(async () => (await ask("hash")).hash !== edited.hash);
        assert.equal((await ask("status")).tick, edited.tick);

        // The game's own system copies Position to Previous.
        await press(page, "Forward one tick");
        await until(async () => (await field(page, "Previous", "x").inputValue()) === "500");
        assert.equal((await ask("status")).tick, edited.tick + 1);

        await field(page, "Position", "x").hover();
        await card(page, "Position").getByLabel("Plot x").click();
        await page.locator(".tracks .stroke").waitFor({ state: "attached" });

        const slider = await page.getByRole("slider").boundingBox();
        await page.mouse.move(slider.x + slider.width - 4, slider.y + 10);
        await page.mouse.down();
        await page.mouse.move(slider.x + slider.width / 4, slider.y + 10, { steps: 8 });
        await page.mouse.up();
        const past = Number(await page.getByRole("slider").inputValue());
        assert.ok(past < edited.tick - 30);
        await until(async () => (await ask("status")).tick === past);
        await reaches(page, "rewound");
        await until(async () => Number(await field(page, "Position", "x").inputValue()) < 100);
        assert.equal((await ask("status")).newest, edited.tick + 1);

        await press(page, "Resume here");
        await until(async () => (await ask("status")).tick > edited.tick + 1);
        const { values } = await ask(`plot?entity=${id}&component=Position&path=x`);
        assert.ok(Math.max(...values) < 100, "the edit went with the ticks that were replaced");
    }));

test("every view shows the game", () =>
    inspect(SWORD, ["--headless", "--inspect", "0", "--threads", "1"], async ({ page, ask, game, url }) => {
        await until(async () => (({ oldest, newest }) => newest - oldest > 20)(await ask("status")));
        await press(page, "Pause");
        await reaches(page, "paused");

        await open(page, "States");
        await card(page, "Player").locator("a.target").first().click();
        await card(page, "Cultivator").waitFor();
        await page.getByLabel("Add a component…").selectOption("Chilled");
        await card(page, "Chilled").waitFor();
        await press(page, "Remove Chilled");
        await card(page, "Chilled").waitFor({ state: "detached" });
        await page.locator(".entity-row.chosen button").click();
        await page.locator(".entity-row", { hasText: "Sword" }).first().waitFor();

        // A link to a grandchild opens the tree down to it.
        const { entities: swords } = await ask("entities?with=Sword");
        const [child, grandchild] = swords.map(({ entity }) => entity);
        const parentField = `${url}api/field?entity=${grandchild}&component=keel.parent&path=target`;
        assert.ok((await fetch(parentField, { method: "PUT", body: JSON.stringify(child) })).ok);
        await page.goto(`${url}#entities?entity=${grandchild}`);
        await page.reload();
        await page.locator(".entity-row.chosen", { hasText: grandchild }).waitFor();

        await page.setViewportSize({ width: 800, height: 900 });
        assert.ok(await page.locator("nav").evaluate((tabs) => tabs.scrollWidth <= tabs.clientWidth));
        await page.setViewportSize({ width: 1400, height: 900 });

        await open(page, "Resources");
        await card(page, "Tuning").waitFor();
        await open(page, "Tables");
        await page.getByRole("link", { name: "Sword", exact: true }).click();
        await page.getByRole("button", { name: "Sword", exact: true }).waitFor();
        await open(page, "Events");
        await page.getByRole("cell", { name: "WaveDue" }).first().waitFor();
        await open(page, "Changes");
        await page.locator(".difference", { hasText: "elapsed_ns" }).waitFor();

        await open(page, "Systems");
        await page.locator(".rank", { hasText: "keel.flush" }).click();
        await card(page, "System")
            .getByText(/is exclusive/)
            .first()
            .waitFor();
        await page.locator(".graph .node", { hasText: "keel.flush" }).waitFor();
        await page.getByLabel("Run keel.dispatch").click();
        await until(async () => (await ask("timings")).disabled.includes("keel.dispatch"));
        assert.ok(JSON.parse(await downloaded(page, "Trace")).traceEvents.length > 0);
        assert.equal((await downloaded(page, "Save")).toString("latin1", 1, 6), "KEELS");

        const second = spawnSync(SWORD, ["--headless", "--inspect", new URL(url).port], {
            encoding: "utf8",
            timeout: PATIENCE_MS,
        });
        assert.equal(second.status, 1);
        assert.match(second.stderr, /the port is in use/);

        game.kill();
        await page.getByText("The game has stopped").waitFor();
    }));

test("a crowd is paged, each kind is edited, and the game's strings are only text", () =>
    inspect(CROWD, ["200000"], async ({ page, ask }) => {
        const sign = "<i>Sign</i>";
        const valueOf = async (index) => (await ask("entity?entity=0v1")).values[0].fields[index];
        await press(page, "Pause");
        await page.getByRole("heading", { name: "<img src=x onerror=alert(1)><b>bold</b>" }).waitFor();
        assert.equal(await card(page, sign).getByText("secret").count(), 0);

        await field(page, sign, "mood").selectOption("ANGRY");
        await until(async () => (await valueOf(1)).value === "ANGRY");
        await field(page, sign, "lit").click();
        await until(async () => (await valueOf(2)).value === true);
        await type(field(page, sign, "serial"), "18446744073709551615");
        await until(async () => (await valueOf(3)).value === "18446744073709551615");
        await press(page, "Add an item");
        await type(field(page, sign, "counts[2]"), "+07");
        await until(async () => (await valueOf(4)).items[2].value === 7);
        await type(field(page, sign, "counts[2]"), "<b>");
        await page.locator(".toast", { hasText: "whole number" }).waitFor();
        await page.keyboard.press("Escape");

        assert.equal(await page.locator(".entity-row").count(), 100);
        await type(page.getByLabel("Page", { exact: true }), "2000");
        await page.getByText("199,901–200,000 of 200,000").waitFor();
        await page.getByLabel("Search").fill("drifter 123456");
        await page.getByText("1 in all").waitFor();

        assert.equal((await ask("status")).history_bytes, 0);
        await press(page, "Keep history");
        await press(page, "Forward one tick");
        await until(async () => (({ oldest, newest }) => newest > oldest)(await ask("status")));
        await press(page, "Stop history");
        await page.getByText("History is off").waitFor();

        for (const view of ["Entities", "Tables", "Systems"]) {
            await open(page, view);
            await page
                .locator("main")
                .getByText(/<i>Sign|<b>bold/)
                .filter({ visible: true })
                .first()
                .waitFor();
            assert.equal(await page.locator("main img, b").count(), 0);
        }
    }));
