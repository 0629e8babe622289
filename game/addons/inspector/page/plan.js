// A stage's plan, worked out from each system's access and constraints by the scheduler's own rule: two
// systems keep their serial order if one is constrained to, or if they conflict; all others may overlap.

/**
 * @typedef {object} System
 * @property {string} name
 * @property {string} stage
 * @property {string[]} reads
 * @property {string[]} writes
 * @property {boolean} [exclusive]
 * @property {boolean} [calling_thread]
 * @property {boolean} [conditional]
 */

/**
 * @typedef {object} Step a system's place in the plan
 * @property {System} system
 * @property {number} wave systems of one wave never wait for each other
 * @property {Step[]} waits the steps that it waits for, but for those that these wait for themselves
 * @property {Set<Step>} earlier all that must be done before it starts
 * @property {Set<string>} after the systems that it is constrained to follow
 */

/**
 * Why two systems cannot run at once, in sentences; none if they can.
 * @param {System} first
 * @param {System} second
 */
export function conflicts(first, second) {
    const alone = [first, second].find(({ exclusive }) => exclusive);
    if (alone) return [`${alone.name} is exclusive`];
    /** @type {(writer: System, reader: System) => string[]} */
    const readings = (writer, reader) =>
        writer.writes
            .filter((key) => reader.reads.includes(key) && !reader.writes.includes(key))
            .map((key) => `${writer.name} writes ${key}, which ${reader.name} reads`);
    const shared = first.writes
        .filter((key) => second.writes.includes(key))
        .map((key) => `both write ${key}`);
    return [...new Set([...shared, ...readings(first, second), ...readings(second, first)])];
}

/**
 * Why one step waits for an earlier one, leaving aside those between them.
 * @param {Step} first
 * @param {Step} second
 */
export function reasons(first, second) {
    const ordered = second.after.has(first.system.name) ? ["ordered by after or before"] : [];
    return [...conflicts(first.system, second.system), ...ordered];
}

/**
 * @param {System[]} systems of one stage, in serial order
 * @param {[string, string][]} constraints
 */
export function planOf(systems, constraints) {
    /** @type {Step[]} */
    const steps = [];
    for (const system of systems) {
        const after = new Set(
            constraints.filter(([, second]) => second === system.name).map(([first]) => first),
        );
        /** @type {Step} */
        const step = { system, wave: 0, waits: [], earlier: new Set(), after };
        for (const other of [...steps].reverse()) {
            if (step.earlier.has(other) || reasons(other, step).length === 0) continue;
            step.waits.push(other);
            step.wave = Math.max(step.wave, other.wave + 1);
            for (const earlier of [other, ...other.earlier]) step.earlier.add(earlier);
        }
        steps.push(step);
    }
    return steps;
}
