// What the server says about a step. Its texts are HTML, with any markup of the author's escaped.

/** @typedef {{run: Required<import("../types.js").Run>, view: {landscape?: string}}} Scene */
/** @typedef {{explanation: string, shown: boolean, right: number | null, why: string}} Outcome */

/**
 * @typedef {object} Step
 * @property {string} lesson
 * @property {string} lesson_title
 * @property {number} number
 * @property {{title: string, done: boolean}[]} steps
 * @property {{id: string, title: string} | null} following
 * @property {string} intro
 * @property {string | null} question
 * @property {string[]} options
 * @property {{html: string, at: string | null}[]} goals
 * @property {string[]} hints
 * @property {string} closing
 * @property {string[]} hidden
 * @property {{model: string, prediction: string}} tabs
 * @property {number} speed
 * @property {Scene} start
 * @property {Scene & {play: boolean, rewind: boolean, reveal: boolean}} solution
 * @property {number | null} answer
 * @property {Outcome | null} outcome
 */

/**
 * @typedef {object} Sitting One visit to a step.
 * @property {Step} step
 * @property {boolean[]} met
 * @property {string[]} readings Where each goal's score stands.
 * @property {number} hints How many are on show.
 * @property {boolean} shown Whether Show me was pressed.
 * @property {boolean} busy While the lesson itself is changing the run.
 * @property {string} note Why the run on show does not count.
 * @property {boolean} closing Whether the lesson's last page is on show.
 */

/** @typedef {{open: (id: string, number?: number) => unknown, answer: (choice: number) => unknown} &
 *   Record<"hint" | "showMe" | "again" | "close" | "forget" | "leave", () => unknown>} Actions */

export {};
