// Loads the game that the page names, and runs it. The address gives its flags: ?autoplay&seed=7 is
// `--autoplay --seed=7`. One is the page's own: backend=webgl or backend=canvas allows no other.
import { createCanvasBackend } from "./canvas.js";
import { listenToDevices } from "./input.js";
import { openSpeaker } from "./speaker.js";
import { createWebglBackend } from "./webgl.js";

/** @import { Backend, Program } from "./program.js" */

/** From the best. */
const BACKENDS = Object.freeze({ webgl: createWebglBackend, canvas: createCanvasBackend });

/**
 * Of the canvas, against the game's screen. On a smaller one thin lines would fall between pixels, so the
 * browser shrinks it instead. The kit's art has two texels to a pixel, so a larger one would show no more.
 */
const SMALLEST_SCALE = 1;
const LARGEST_SCALE = 2;

/** As in platform.c. */
const SAVE_FOLDER = "/saves";

/** A module whose one function takes a v128, to ask whether the browser has SIMD. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0);

/**
 * Shows text over the game. The body's data-state is `running`, `finished` or `failed`.
 * @param {string} state
 * @param {string} text
 */
function announce(state, text) {
    document.body.dataset.state = state;
    document.getElementById("status")?.replaceChildren(...(text ? [text] : []));
}

/** @param {unknown} error */
function fail(error) {
    console.error(error);
    announce("failed", `The game cannot run: ${error instanceof Error ? error.message : error}`);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} screen
 */
function fitToWindow(canvas, screen) {
    const fit = Math.min(innerWidth / screen.width, innerHeight / screen.height);
    const scale = Math.min(Math.max(fit * devicePixelRatio, SMALLEST_SCALE), LARGEST_SCALE);
    for (const side of /** @type {const} */ (["width", "height"])) {
        const pixels = Math.round(screen[side] * scale);
        if (canvas[side] !== pixels) canvas[side] = pixels; // which also wipes it
        canvas.style[side] = `${Math.round(screen[side] * fit)}px`;
    }
}

/** What the program calls, as Module.page. */
class Page {
    /** @type {Backend | null} */
    backend = null;
    #screen = { width: 1, height: 1 };
    #ending = new AbortController();
    #feedSpeaker = () => {};
    #looping = false;
    #program;
    #output;
    #backendNames;

    /**
     * @param {Program} program
     * @param {string[]} output the lines that the program has printed
     * @param {string | null} backendName
     */
    constructor(program, output, backendName) {
        this.#program = program;
        this.#output = output;
        const names = /** @type {(keyof BACKENDS)[]} */ (Object.keys(BACKENDS));
        this.#backendNames = names.filter((name) => backendName === null || name === backendName);
        if (this.#backendNames.length === 0)
            throw new Error(`there is no backend '${backendName}'. Choose from: ${names.join(", ")}`);
    }

    /** @param {string[]} flags */
    run(flags) {
        /** @type {number | undefined} */
        const status = this.#program.callMain(flags);
        if (!this.#looping) this.#end(status ?? 1);
    }

    /**
     * @param {number} width
     * @param {number} height
     */
    openWindow(width, height) {
        this.#screen = { width, height };
        for (const name of this.#backendNames) {
            this.backend = BACKENDS[name](this.#program, this.#screen);
            if (!this.backend) continue;
            document.body.dataset.backend = name;
            document.body.prepend(this.backend.canvas);
            return;
        }
        throw new Error(`this browser gives it no ${this.#backendNames.join(" or ")} to draw with`);
    }

    /** @param {number} rate */
    openSpeaker(rate) {
        this.#feedSpeaker = openSpeaker(this.#program, rate, this.#ending.signal);
    }

    keepSaves() {
        this.#program.FS.syncfs(false, (error) => {
            if (error) console.warn("The save will last only as long as the page:", error);
        });
    }

    startLoop() {
        if (!this.backend) throw new Error("there is no window to run in");
        const { canvas } = this.backend;
        const readGamepads = listenToDevices(this.#program, canvas, this.#screen, this.#ending.signal);
        const frame = () => {
            try {
                fitToWindow(canvas, this.#screen);
                readGamepads();
                if (!this.#program._kit_web_frame()) {
                    this.#end(this.#program._kit_web_finish());
                    return;
                }
                this.#feedSpeaker();
                requestAnimationFrame(frame);
            } catch (error) {
                this.#ending.abort();
                fail(error);
            }
        };
        this.#looping = true;
        announce("running", "");
        requestAnimationFrame(frame);
    }

    /** @param {number} status */
    #end(status) {
        this.#ending.abort();
        announce(status === 0 ? "finished" : "failed", this.#output.join("\n"));
    }
}

/**
 * Brings the saves back from IndexedDB. A browser that refuses, as it may in a private window, just has none.
 * @param {Program} program
 * @returns {Promise<void>}
 */
function mountSaves({ FS }) {
    FS.mkdir(SAVE_FOLDER);
    FS.mount(FS.filesystems.IDBFS, {}, SAVE_FOLDER);
    return new Promise((resolve) => FS.syncfs(true, () => resolve()));
}

async function main() {
    if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) throw new Error("it needs WebAssembly with SIMD");
    /** @type {string[]} */
    const output = [];
    /** @type {(log: (line: string) => void) => (line: string) => void} */
    const printer = (log) => (line) => {
        output.push(line);
        log(line);
    };
    const { default: load } = await import(`./${document.body.dataset.game}.js`);
    /** @type {Program} */
    const program = await load({ print: printer(console.log), printErr: printer(console.error) });
    await mountSaves(program);

    const query = new URLSearchParams(location.search);
    const page = new Page(program, output, query.get("backend"));
    query.delete("backend");
    Object.assign(program, { page });
    page.run([...query].map(([name, value]) => (value === "" ? `--${name}` : `--${name}=${value}`)));
}

main().catch(fail);
