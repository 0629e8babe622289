// The game's routes, and the shapes that several views share. docs/inspector.md describes them all.

/** @typedef {string | number | boolean | null} Scalar */
/** @typedef {Record<string, string | number | string[] | undefined>} Query */

/**
 * @typedef {object} Status
 * @property {number} format
 * @property {string | null} title
 * @property {number} tick
 * @property {number} step_ns
 * @property {number} entities
 * @property {boolean} paused
 * @property {boolean} recording
 * @property {boolean} read_only
 * @property {number} oldest
 * @property {number} newest
 * @property {number} history_bytes 0 while no history is kept
 * @property {boolean} history_optional
 */

/** @typedef {{entity: string, name: string | null, components: string[], children: number}} Summary */

/**
 * @typedef {object} Component
 * @property {string} name
 * @property {number} size
 * @property {number} entities
 * @property {boolean} [managed]
 * @property {boolean} [derived]
 * @property {boolean} [hooks]
 * @property {boolean} [link]
 */

/**
 * @typedef {object} Value
 * @property {string} kind
 * @property {string} type
 * @property {string} [name]
 * @property {Scalar} [value]
 * @property {Value[]} [fields]
 * @property {Value[]} [items]
 * @property {number} [count]
 * @property {number} [size]
 * @property {string[]} [options]
 * @property {Summary} [target]
 * @property {boolean} [transient]
 * @property {boolean} [cut]
 * @property {boolean} [enabled]
 */

/** The game's answer to a request that it will not carry out. */
export class Refusal extends Error {
    /**
     * @param {number} status
     * @param {string} message
     */
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** The game could not be reached. */
export class Silence extends Error {}

/** @param {Query} query */
export function encode(query) {
    const parameters = new URLSearchParams();
    for (const [name, values] of Object.entries(query))
        for (const value of [values ?? []].flat()) parameters.append(name, String(value));
    const text = parameters.toString();
    return text && `?${text}`;
}

/**
 * @param {string} method
 * @param {string} route
 * @param {Query} [query]
 * @param {string} [body]
 */
export async function send(method, route, query = {}, body = undefined) {
    const response = await fetch(`api/${route}${encode(query)}`, { method, body }).catch(() => {
        throw new Silence();
    });
    if (response.ok) return response;
    const answer = await response.json().catch(() => ({ error: response.statusText }));
    throw new Refusal(response.status, answer.error);
}

/**
 * @param {string} route
 * @param {Query} [query]
 * @returns {Promise<any>} for the caller to declare
 */
export async function get(route, query) {
    return (await send("GET", route, query)).json();
}
