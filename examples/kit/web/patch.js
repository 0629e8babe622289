// Patches: parts of an image in a form that Canvas 2D can draw.
//
// Canvas 2D can neither tint an image nor hold a pixel with more colour than alpha, which is how the kit adds
// light. So a patch is tinted beforehand, and is split into what covers and what only adds light.

/** @import { Image } from "./program.js" */

/** @typedef {{left: number, top: number, width: number, height: number}} Area in whole texels */

/**
 * @typedef {object} Patch
 * @property {Area} area
 * @property {HTMLCanvasElement | string} cover or its colour, if that is the same all over
 * @property {HTMLCanvasElement | null} light
 */

/** @param {ImageData} pixels */
function canvasOf(pixels) {
    const canvas = document.createElement("canvas");
    canvas.width = pixels.width;
    canvas.height = pixels.height;
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    return canvas;
}

/** @param {ImageData} pixels */
function colorOrCanvasOf(pixels) {
    const words = new Uint32Array(pixels.data.buffer);
    const [red, green, blue, alpha] = pixels.data;
    const plain = words.every((word) => word === words[0]);
    return plain ? `rgb(${red} ${green} ${blue} / ${alpha / 255})` : canvasOf(pixels);
}

/**
 * @param {Uint8Array} memory
 * @param {Image} image
 * @param {Area} area
 * @param {number[]} hue what to multiply red, green and blue by
 * @returns {Patch}
 */
export function makePatch(memory, image, area, hue) {
    const cover = new ImageData(area.width, area.height);
    const light = new ImageData(area.width, area.height);
    const covering = cover.data;
    const adding = light.data;
    let hasLight = false;
    for (let row = 0, to = 0; row < area.height; row++) {
        let from = image.address + 4 * ((area.top + row) * image.width + area.left);
        for (let column = 0; column < area.width; column++, from += 4, to += 4) {
            const alpha = memory[from + 3];
            for (let channel = 0; channel < 3; channel++) {
                const value = memory[from + channel] * hue[channel];
                covering[to + channel] = (255 * value) / alpha; // the array clamps it
                adding[to + channel] = value - alpha;
                hasLight ||= value > alpha + 1;
            }
            covering[to + 3] = alpha;
            adding[to + 3] = 255;
        }
    }
    return { area, cover: colorOrCanvasOf(cover), light: hasLight ? canvasOf(light) : null };
}
