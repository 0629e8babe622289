// Numbers as people read them.

/** @param {number | string} number */
export function count(number) {
    return Number(number).toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export function counted(number, one, many = `${one}s`) {
    return `${count(number)} ${number === 1 ? one : many}`;
}

/**
 * @param {number} amount
 * @param {number} base
 * @param {string[]} units
 */
function scaled(amount, base, units) {
    let unit = 0;
    for (; amount >= base && unit < units.length - 1; unit++) amount /= base;
    return `${amount.toFixed(unit === 0 || amount >= 100 ? 0 : amount >= 10 ? 1 : 2)} ${units[unit]}`;
}

/** @param {number} size */
export function bytes(size) {
    return scaled(size, 1024, ["B", "KiB", "MiB", "GiB"]);
}

/** @param {number | string} nanoseconds */
export function duration(nanoseconds) {
    return scaled(Number(nanoseconds), 1000, ["ns", "µs", "ms", "s"]);
}

/**
 * A field's value in a few characters. An editor shows all of its digits.
 * @param {import("./api.js").Scalar | undefined} value
 */
export function brief(value) {
    if (typeof value !== "number" || Number.isInteger(value)) return String(value ?? "none");
    return String(Number(value.toPrecision(5)));
}
