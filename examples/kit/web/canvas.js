// The Canvas 2D backend, for browsers without WebGL: one drawImage for each quad, from a cache of patches.
import { makePatch } from "./patch.js";
import { QUAD } from "./program.js";

/** @import { Area, Patch } from "./patch.js" */
/** @import { Backend, Image, Program } from "./program.js" */

/** A tint is a strength, which the context applies, and a hue with up to this many steps in each channel. */
const HUE_STEPS = 64;
/** Past this many texels, or their like in small patches, the cache starts afresh. */
const MOST_TEXELS = 16 * 1024 * 1024;
const TEXELS_FOR_A_CANVAS = 4096;

/**
 * A faint tint gets fewer steps, or each moment of a fade would have a hue of its own.
 * @param {number} channel
 * @param {number} strength
 */
function hueStep(channel, strength) {
    const steps = HUE_STEPS >> Math.min(Math.clz32(strength) - 24, 4);
    return (Math.min(Math.round((channel / strength) * steps), steps) * HUE_STEPS) / steps;
}

/**
 * The texels that filtering a quad's source can reach.
 * @param {Image} image
 * @param {Float32Array} floats
 * @param {number} source
 * @returns {Area}
 */
function reachOf(image, floats, source) {
    const x = Math.min(floats[source], floats[source] + floats[source + 2]);
    const left = Math.max(Math.floor(x - 0.5), 0);
    const top = Math.max(Math.floor(floats[source + 1] - 0.5), 0);
    const right = Math.min(Math.ceil(x + Math.abs(floats[source + 2]) + 0.5), image.width);
    const bottom = Math.min(Math.ceil(floats[source + 1] + floats[source + 3] + 0.5), image.height);
    return { left, top, width: right - left, height: bottom - top };
}

/** @implements {Backend} */
class CanvasBackend {
    /** @type {Map<number, {image: Image, patches: Map<string, Patch>}>} */
    #textures = new Map();
    #cachedTexels = 0;
    #context;
    #program;
    #screen;

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Program} program
     * @param {{width: number, height: number}} screen
     */
    constructor(context, program, screen) {
        this.canvas = context.canvas;
        this.#context = context;
        this.#program = program;
        this.#screen = screen;
        this.canvas.addEventListener("contextrestored", () => this.#forgetPatches());
    }

    /** @type {Backend["clear"]} */
    clear(red, green, blue) {
        if (this.#cachedTexels > MOST_TEXELS) this.#forgetPatches();
        const context = this.#context;
        context.resetTransform();
        context.globalAlpha = 1;
        context.globalCompositeOperation = "source-over";
        context.fillStyle = `rgb(${red} ${green} ${blue})`;
        context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    }

    /** @type {Backend["makeTexture"]} */
    makeTexture(texture, image) {
        this.#textures.set(texture, { image, patches: new Map() });
        return true;
    }

    /** @type {Backend["updateTexture"]} */
    updateTexture(texture, top, bottom) {
        const { patches } = this.#find(texture);
        for (const [key, { area }] of patches) {
            if (area.top < bottom && top < area.top + area.height) patches.delete(key);
        }
    }

    /** @type {Backend["destroyTexture"]} */
    destroyTexture(texture) {
        this.#textures.delete(texture);
    }

    /** @type {Backend["drawQuads"]} */
    drawQuads(texture, address, count) {
        const { image, patches } = this.#find(texture);
        const { HEAPU8: bytes, HEAPF32: floats } = this.#program;
        for (let quad = address / 4; count > 0; count--, quad += QUAD.size) {
            const tint = 4 * (quad + QUAD.tint);
            const covers = bytes[tint + 3] > 0;
            const strength = bytes[tint + 3] || Math.max(bytes[tint], bytes[tint + 1], bytes[tint + 2]);
            const area = reachOf(image, floats, quad + QUAD.source);
            if (strength === 0 || !(area.width > 0 && area.height > 0)) continue;

            const hue = [0, 1, 2].map((channel) => hueStep(bytes[tint + channel], strength));
            const key = `${area.left} ${area.top} ${area.width} ${area.height} ${hue[0]} ${hue[1]} ${hue[2]}`;
            let patch = patches.get(key);
            if (!patch) {
                patch = makePatch(bytes, image, area, hue.map((step) => step / HUE_STEPS));
                patches.set(key, patch);
                this.#cachedTexels += area.width * area.height + TEXELS_FOR_A_CANVAS;
            }
            if (typeof patch.cover === "string" && !patch.light && floats[quad + QUAD.rotation] === 0)
                this.#placeOnPixels(floats, quad);
            else this.#place(floats, quad);
            this.#context.globalAlpha = strength / 255;
            this.#paint(patch.cover, covers ? "source-over" : "lighter", area, quad);
            if (patch.light) this.#paint(patch.light, "lighter", area, quad);
        }
    }

    /**
     * Maps the square from -0.5 to 0.5 onto a quad's destination.
     * @param {Float32Array} floats
     * @param {number} quad
     */
    #place(floats, quad) {
        const to = quad + QUAD.destination;
        const scaleX = this.canvas.width / this.#screen.width;
        const scaleY = this.canvas.height / this.#screen.height;
        const width = floats[to + 2] * Math.sign(floats[quad + QUAD.source + 2]);
        const height = floats[to + 3];
        const cosine = Math.cos(floats[quad + QUAD.rotation]);
        const sine = Math.sin(floats[quad + QUAD.rotation]);
        this.#context.setTransform(
            scaleX * width * cosine,
            scaleY * width * sine,
            scaleX * height * -sine,
            scaleY * height * cosine,
            scaleX * (floats[to] + floats[to + 2] / 2),
            scaleY * (floats[to + 1] + height / 2),
        );
    }

    /**
     * The same for a plain upright rectangle, whose edges the context would blur where other backends do not.
     * @param {Float32Array} floats
     * @param {number} quad
     */
    #placeOnPixels(floats, quad) {
        const [x, y, width, height] = floats.subarray(quad + QUAD.destination);
        const scaleX = this.canvas.width / this.#screen.width;
        const scaleY = this.canvas.height / this.#screen.height;
        const [left, right] = [x, x + width].map((edge) => Math.round(edge * scaleX));
        const [top, bottom] = [y, y + height].map((edge) => Math.round(edge * scaleY));
        this.#context.setTransform(right - left, 0, 0, bottom - top, (left + right) / 2, (top + bottom) / 2);
    }

    /**
     * @param {HTMLCanvasElement | string} layer
     * @param {GlobalCompositeOperation} operation
     * @param {Area} area
     * @param {number} quad
     */
    #paint(layer, operation, area, quad) {
        const context = this.#context;
        context.globalCompositeOperation = operation;
        if (typeof layer === "string") {
            context.fillStyle = layer;
            context.fillRect(-0.5, -0.5, 1, 1);
            return;
        }
        const floats = this.#program.HEAPF32;
        const from = quad + QUAD.source;
        const left = Math.min(floats[from], floats[from] + floats[from + 2]) - area.left;
        const top = floats[from + 1] - area.top;
        context.drawImage(layer, left, top, Math.abs(floats[from + 2]), floats[from + 3], -0.5, -0.5, 1, 1);
    }

    /** @param {number} texture */
    #find(texture) {
        const known = this.#textures.get(texture);
        if (!known) throw new Error("the texture has been destroyed");
        return known;
    }

    #forgetPatches() {
        for (const { patches } of this.#textures.values()) patches.clear();
        this.#cachedTexels = 0;
    }
}

/**
 * @param {Program} program
 * @param {{width: number, height: number}} screen
 * @returns {Backend | null}
 */
export function createCanvasBackend(program, screen) {
    const context = document.createElement("canvas").getContext("2d", { alpha: false });
    return context && new CanvasBackend(context, program, screen);
}
