// Passes the keyboard, the mouse, fingers, gamepads and the focus on to the kit's devices.

/** @import { Program } from "./program.js" */

/**
 * Runs of kit_key, which are USB usage numbers, under the names that KeyboardEvent.code has for them.
 * @type {[number, string[]][]}
 */
const KEY_RUNS = [
    [4, [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`)],
    [30, [..."1234567890"].map((digit) => `Digit${digit}`)],
    [40, ["Enter", "Escape", "Backspace", "Tab", "Space"]],
    [58, Array.from({ length: 12 }, (_, index) => `F${index + 1}`)],
    [79, ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp"]],
    [88, ["NumpadEnter"]],
    [224, ["ControlLeft", "ShiftLeft", "AltLeft"]],
    [228, ["ControlRight", "ShiftRight", "AltRight"]],
];
const KEYS = new Map(KEY_RUNS.flatMap(([first, codes]) => codes.map((code, index) => [code, first + index])));

/** The browser acts on these too, as it does on anything with Ctrl, Alt or Meta. */
const BROWSER_KEYS = ["Tab", "F6", "F11", "F12"];

/** kit_touch_phase, for each event. */
const PHASES = Object.freeze({ pointerdown: 0, pointermove: 1, pointerup: 2, pointercancel: 2 });

/** The standard gamepad's index of each kit_pad_button, and of the triggers, which are axes to the kit. */
const PAD_BUTTONS = [0, 1, 2, 3, 8, 16, 9, 10, 11, 4, 5, 12, 13, 14, 15];
const PAD_TRIGGERS = [6, 7];
const STICK_AXES = 4;

/**
 * @param {Program} program
 * @param {AbortSignal} signal
 */
function listenToKeys(program, signal) {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
        const key = KEYS.get(event.code);
        if (key === undefined) return;
        const down = event.type === "keydown";
        const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
        if (!isShortcut && !BROWSER_KEYS.includes(event.code)) event.preventDefault();
        // macOS never reports the release of a key that is pressed with Meta.
        if (!(down && event.metaKey)) program._kit_web_key(key, down);
    };
    addEventListener("keydown", onKey, { signal });
    addEventListener("keyup", onKey, { signal });
}

/**
 * @param {Program} program
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} screen
 * @param {AbortSignal} signal
 */
function listenToPointers(program, canvas, screen, signal) {
    for (const [type, phase] of Object.entries(PHASES)) {
        /** @param {PointerEvent} event */
        const onPointer = (event) => {
            const box = canvas.getBoundingClientRect();
            const x = ((event.clientX - box.left) * screen.width) / box.width;
            const y = ((event.clientY - box.top) * screen.height) / box.height;
            if (event.pointerType === "touch") program._kit_web_touch(event.pointerId, phase, x, y);
            else program._kit_web_mouse(x, y, (event.buttons & 1) !== 0, (event.buttons & 2) !== 0);
        };
        addEventListener(/** @type {keyof PHASES} */ (type), onPointer, { signal });
    }
    addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

/**
 * Gamepads send no events, so they are read in each frame and only what has changed is passed on.
 * @param {Program} program
 */
function gamepadReader(program) {
    /** @type {Map<number, {buttons: boolean[], axes: number[]}>} */
    const seen = new Map();
    return () => {
        // A page that is not served securely has no gamepads, and a frame may be refused them.
        /** @type {Gamepad[]} */
        let pads;
        try {
            pads = navigator.getGamepads().flatMap((pad) => (pad?.mapping === "standard" ? [pad] : []));
        } catch {
            return;
        }
        if (pads.length !== seen.size) {
            seen.clear();
            program._kit_web_pads(pads.length);
        }
        for (const pad of pads) {
            const before = seen.get(pad.index);
            const buttons = PAD_BUTTONS.map((index) => pad.buttons[index]?.pressed ?? false);
            const triggers = PAD_TRIGGERS.map((index) => pad.buttons[index].value);
            const axes = [...pad.axes.slice(0, STICK_AXES), ...triggers];
            buttons.forEach((down, button) => {
                if (down !== (before?.buttons[button] ?? false)) program._kit_web_pad_button(button, down);
            });
            axes.forEach((value, axis) => {
                if (value !== (before?.axes[axis] ?? 0)) program._kit_web_pad_axis(axis, value);
            });
            seen.set(pad.index, { buttons, axes });
        }
    };
}

/**
 * @param {Program} program
 * @param {HTMLCanvasElement} canvas
 * @param {{width: number, height: number}} screen
 * @param {AbortSignal} signal ends the listening
 * @returns {() => void} to call before each frame
 */
export function listenToDevices(program, canvas, screen, signal) {
    listenToKeys(program, signal);
    listenToPointers(program, canvas, screen, signal);
    addEventListener("blur", () => program._kit_web_focus(false), { signal });
    addEventListener("focus", () => program._kit_web_focus(true), { signal });
    // A phone that switches to another program may only hide the page.
    document.addEventListener("visibilitychange", () => program._kit_web_focus(!document.hidden), { signal });
    return gamepadReader(program);
}
