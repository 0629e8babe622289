// What the page's modules see of the compiled game.

/**
 * Emscripten's module. The functions are those of window.c and platform.c.
 * @typedef {object} Program
 * @property {Uint8Array} HEAPU8 these two are replaced whenever memory grows
 * @property {Float32Array} HEAPF32
 * @property {(flags: string[]) => number | undefined} callMain
 * @property {FileSystem} FS
 * @property {() => number} _kit_web_frame whether to go on
 * @property {() => number} _kit_web_finish the exit status
 * @property {(frames: number) => number} _kit_web_mix the address of that many pairs of samples
 * @property {(key: number, down: boolean) => void} _kit_web_key
 * @property {(x: number, y: number, left: boolean, right: boolean) => void} _kit_web_mouse
 * @property {(finger: number, phase: number, x: number, y: number) => void} _kit_web_touch
 * @property {(connected: number) => void} _kit_web_pads
 * @property {(button: number, down: boolean) => void} _kit_web_pad_button
 * @property {(axis: number, value: number) => void} _kit_web_pad_axis
 * @property {(focused: boolean) => void} _kit_web_focus
 */

/**
 * @typedef {object} FileSystem
 * @property {{IDBFS: object}} filesystems
 * @property {(path: string) => void} mkdir
 * @property {(type: object, options: object, path: string) => void} mount
 * @property {(reading: boolean, done: (error: unknown) => void) => void} syncfs
 */

/**
 * A kit_image: premultiplied RGBA in the program's memory.
 * @typedef {{address: number, width: number, height: number}} Image
 */

/**
 * The page's half of a kit_backend. A texture is known by the address of its C struct.
 * @typedef {object} Backend
 * @property {HTMLCanvasElement} canvas of any size; the game's screen fills it
 * @property {(red: number, green: number, blue: number) => void} clear from 0 to 255
 * @property {(texture: number, image: Image) => boolean} makeTexture
 * @property {(texture: number, top: number, bottom: number) => void} updateTexture
 * @property {(texture: number) => void} destroyTexture
 * @property {(texture: number, address: number, count: number) => void} drawQuads from an array of kit_quad
 */

/** Where a kit_quad's members are, in words of four bytes. */
export const QUAD = Object.freeze({ source: 1, destination: 5, rotation: 9, tint: 10, size: 11 });

/** The most that one call of drawQuads is given, as in backend.c. */
export const MOST_QUADS = 2048;
