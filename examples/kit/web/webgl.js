// The WebGL backend: one draw call for each run of quads. It needs only WebGL 1, and outlives a lost context.
import { MOST_QUADS, QUAD } from "./program.js";

/** @import { Backend, Image, Program } from "./program.js" */

const VERTEX_SHADER = `
attribute vec4 place; // in clip space, and then in the texture
attribute vec4 tint;
varying vec2 texel;
varying vec4 shade;
void main() {
    gl_Position = vec4(place.xy, 0.0, 1.0);
    texel = place.zw;
    shade = tint;
}`;

// Half precision cannot tell the texels of an atlas apart.
const FRAGMENT_SHADER = `
precision highp float;
uniform sampler2D image;
varying vec2 texel;
varying vec4 shade;
void main() {
    gl_FragColor = texture2D(image, texel) * shade;
}`;

const CORNERS = 4;
const TRIANGLES = [0, 1, 2, 2, 1, 3];
const VERTEX_WORDS = 5;

/**
 * Sets all the state that drawing needs, which nothing changes afterwards.
 * @param {WebGLRenderingContext} gl
 * @returns {boolean} false if the shaders are refused
 */
function prepare(gl) {
    const shaders = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
        [gl.VERTEX_SHADER, VERTEX_SHADER],
        [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
        const shader = gl.createShader(type);
        if (!shader) return false;
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(shaders, shader);
    }
    gl.bindAttribLocation(shaders, 0, "place");
    gl.bindAttribLocation(shaders, 1, "tint");
    gl.linkProgram(shaders);
    if (!gl.getProgramParameter(shaders, gl.LINK_STATUS)) return false;
    gl.useProgram(shaders);

    const indices = Uint16Array.from(
        { length: MOST_QUADS * TRIANGLES.length },
        (_, index) => Math.floor(index / TRIANGLES.length) * CORNERS + TRIANGLES[index % TRIANGLES.length],
    );
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.vertexAttribPointer(0, 4, gl.FLOAT, false, VERTEX_WORDS * 4, 0);
    gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, VERTEX_WORDS * 4, (VERTEX_WORDS - 1) * 4);
    gl.enableVertexAttribArray(0);
    gl.enableVertexAttribArray(1);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    return true;
}

/** @implements {Backend} */
class WebglBackend {
    /** @type {Map<number, {image: Image, handle: WebGLTexture | null}>} */
    #textures = new Map();
    #vertices = new Float32Array(MOST_QUADS * CORNERS * VERTEX_WORDS);
    #vertexWords = new Uint32Array(this.#vertices.buffer);
    #gl;
    #program;
    #screen;
    #largestSide;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {WebGLRenderingContext} gl
     * @param {Program} program
     * @param {{width: number, height: number}} screen
     */
    constructor(canvas, gl, program, screen) {
        this.canvas = canvas;
        this.#gl = gl;
        this.#program = program;
        this.#screen = screen;
        this.#largestSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
        canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
        canvas.addEventListener("webglcontextrestored", () => {
            prepare(gl);
            for (const [texture, { image }] of this.#textures) this.makeTexture(texture, image);
        });
    }

    /** @type {Backend["clear"]} */
    clear(red, green, blue) {
        const gl = this.#gl;
        gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
        gl.clearColor(red / 255, green / 255, blue / 255, 1);
        gl.clear(gl.COLOR_BUFFER_BIT);
    }

    /** @type {Backend["makeTexture"]} */
    makeTexture(texture, image) {
        const gl = this.#gl;
        if (Math.max(image.width, image.height) > this.#largestSide) return false;
        const handle = gl.createTexture();
        this.#textures.set(texture, { image, handle });
        gl.bindTexture(gl.TEXTURE_2D, handle);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
        const { width, height } = image;
        const pixels = this.#rows(image, 0, height);
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        return true;
    }

    /** @type {Backend["updateTexture"]} */
    updateTexture(texture, top, bottom) {
        const gl = this.#gl;
        const image = this.#bind(texture);
        const pixels = this.#rows(image, top, bottom);
        const height = bottom - top;
        gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, top, image.width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }

    /** @type {Backend["destroyTexture"]} */
    destroyTexture(texture) {
        this.#gl.deleteTexture(this.#textures.get(texture)?.handle ?? null);
        this.#textures.delete(texture);
    }

    /** @type {Backend["drawQuads"]} */
    drawQuads(texture, address, count) {
        const gl = this.#gl;
        const image = this.#bind(texture);
        const floats = this.#program.HEAPF32;
        const words = new Uint32Array(floats.buffer);
        const vertices = this.#vertices;
        let at = 0;
        for (let quad = address / 4; count > 0; count--, quad += QUAD.size) {
            const from = quad + QUAD.source;
            const to = quad + QUAD.destination;
            const cosine = Math.cos(floats[quad + QUAD.rotation]);
            const sine = Math.sin(floats[quad + QUAD.rotation]);
            for (let corner = 0; corner < CORNERS; corner++, at += VERTEX_WORDS) {
                const right = corner & 1;
                const down = corner >> 1;
                const armX = (right - 0.5) * floats[to + 2];
                const armY = (down - 0.5) * floats[to + 3];
                const x = floats[to] + floats[to + 2] / 2 + armX * cosine - armY * sine;
                const y = floats[to + 1] + floats[to + 3] / 2 + armX * sine + armY * cosine;
                vertices[at] = (2 * x) / this.#screen.width - 1;
                vertices[at + 1] = 1 - (2 * y) / this.#screen.height;
                vertices[at + 2] = (floats[from] + right * floats[from + 2]) / image.width;
                vertices[at + 3] = (floats[from + 1] + down * floats[from + 3]) / image.height;
                this.#vertexWords[at + 4] = words[quad + QUAD.tint];
            }
        }
        gl.bufferData(gl.ARRAY_BUFFER, vertices.subarray(0, at), gl.STREAM_DRAW);
        gl.drawElements(gl.TRIANGLES, (at / VERTEX_WORDS / CORNERS) * TRIANGLES.length, gl.UNSIGNED_SHORT, 0);
    }

    /** @param {number} texture */
    #bind(texture) {
        const known = this.#textures.get(texture);
        if (!known) throw new Error("the texture has been destroyed");
        this.#gl.bindTexture(this.#gl.TEXTURE_2D, known.handle);
        return known.image;
    }

    /**
     * @param {Image} image
     * @param {number} top
     * @param {number} bottom
     */
    #rows({ address, width }, top, bottom) {
        return this.#program.HEAPU8.subarray(address + 4 * width * top, address + 4 * width * bottom);
    }
}

/**
 * @param {Program} program
 * @param {{width: number, height: number}} screen
 * @returns {Backend | null} null if the browser has no WebGL that will do
 */
export function createWebglBackend(program, screen) {
    const canvas = document.createElement("canvas");
    const gl = canvas.getContext("webgl", { alpha: false, antialias: false, depth: false });
    return gl && prepare(gl) ? new WebglBackend(canvas, gl, program, screen) : null;
}
