// Plays the kit's mixer through Web Audio. Each frame mixes a little ahead, and queues that behind the rest.

/** @import { Program } from "./program.js" */

/** How far ahead it mixes, in seconds. The lead grows with each gap, and then shrinks slowly. */
const SHORTEST_LEAD = 0.06;
const LONGEST_LEAD = 0.25;
const LEAD_GROWTH = 1.5;
const LEAD_DECAY = 0.999;

/** That one call can mix, as in platform.c. */
const MOST_FRAMES = 16384;

/**
 * A browser allows sound only once the player has pressed something, so it is silent until then.
 * @param {Program} program
 * @param {number} rate samples a second
 * @param {AbortSignal} signal ends the sound
 * @returns {() => void} to call after each frame
 */
export function openSpeaker(program, rate, signal) {
    /** @type {AudioContext | undefined} */
    let context;
    let queuedUntil = 0; // in frames, so that buffers join exactly
    let lead = SHORTEST_LEAD;

    const wake = () => {
        context ??= new AudioContext({ sampleRate: rate });
        if (context.state !== "running") context.resume().catch(() => {});
    };
    if ("AudioContext" in window) {
        for (const type of ["keydown", "mousedown", "touchend"]) addEventListener(type, wake, { signal });
    }
    signal.addEventListener("abort", () => context?.close());

    return () => {
        if (context?.state !== "running") return;
        const now = Math.ceil(context.currentTime * rate);
        if (queuedUntil < now) {
            if (queuedUntil > 0) lead = Math.min(lead * LEAD_GROWTH, LONGEST_LEAD);
            queuedUntil = now + Math.ceil(context.baseLatency * rate);
        }
        lead = Math.max(lead * LEAD_DECAY, SHORTEST_LEAD);
        const frames = Math.min(now + Math.ceil(lead * rate) - queuedUntil, MOST_FRAMES);
        if (frames <= 0) return;

        const first = program._kit_web_mix(frames) / 4;
        const mixed = program.HEAPF32;
        const buffer = context.createBuffer(2, frames, rate);
        for (const side of [0, 1]) {
            const samples = buffer.getChannelData(side);
            for (let frame = 0; frame < frames; frame++) samples[frame] = mixed[first + 2 * frame + side];
        }
        const source = new AudioBufferSourceNode(context, { buffer });
        source.connect(context.destination);
        source.start(queuedUntil / rate);
        queuedUntil += frames;
    };
}
