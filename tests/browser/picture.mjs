// A screenshot, to be asked about in the game's own screen pixels.

export class Picture {
    /** `bytes` is RGBA, and `screen` is the game's size, which is shown as large as fits, in the middle. */
    constructor(bytes, size, screen) {
        Object.assign(this, { bytes, size, screen });
    }

    colorAt(x, y) {
        const place = placeInWindow(this.size, this.screen, x, y);
        const at = 4 * (Math.floor(place.y) * this.size.width + Math.floor(place.x));
        return [...this.bytes.subarray(at, at + 3)];
    }

    /** Whether one channel outweighs the others there: "red", "green" or "blue". */
    leansTo(name, x, y) {
        const color = this.colorAt(x, y);
        const [wanted] = color.splice(["red", "green", "blue"].indexOf(name), 1);
        return color.every((other) => wanted > other + 60);
    }

    /** The mean difference of a channel, and the share of channels that differ plainly. */
    differenceFrom(other) {
        let sum = 0;
        let plain = 0;
        for (let at = 0; at < this.bytes.length; at++) {
            const difference = Math.abs(this.bytes[at] - other.bytes[at]);
            sum += difference;
            plain += difference > 48;
        }
        const channels = (this.bytes.length / 4) * 3;
        return { mean: sum / channels, plain: plain / channels };
    }
}

export function placeInWindow(size, screen, x, y) {
    const scale = Math.min(size.width / screen.width, size.height / screen.height);
    return {
        x: size.width / 2 + (x - screen.width / 2) * scale,
        y: size.height / 2 + (y - screen.height / 2) * scale,
    };
}

/** Runs in the page, whose browser can read a PNG. Both are in base64. */
export async function decodePng(png) {
    const bytes = Uint8Array.from(atob(png), (text) => text.charCodeAt(0));
    const bitmap = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([context.getImageData(0, 0, bitmap.width, bitmap.height).data]));
    await new Promise((resolve) => reader.addEventListener("load", resolve));
    return reader.result.split(",")[1];
}
