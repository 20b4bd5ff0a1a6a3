// What the views of tables read from the server. docs/features.md explains the topics.

/**
 * @typedef {object} TableScene The parts of a scene that only these views use.
 * @property {{name: string, formula?: string, kind: "number" | "category", usable: boolean, unit?: string}[]} columns
 * @property {string[][] | null} [lines] The cells of each tic-tac-toe line.
 * @property {{edges: number[][], cells: number[][]} | null} [empty]
 */

/** @typedef {string | [number, number]} Choice A category, or a bin's edges. */
/** @typedef {{up: Choice[][], across: Choice[][], slots: number[], weights: number[], rows: number[]}} SlotGrid */
/**
 * @typedef {object} Slots
 * @property {string[]} labels
 * @property {number} slots
 * @property {number} filled
 * @property {number} zeros
 * @property {number} layer
 * @property {number} units
 * @property {number} unit
 * @property {{options: Choice[], weight: number | null, rows: number}[]} ranked
 * @property {SlotGrid | null} grid
 */

/**
 * @typedef {object} Upload
 * @property {string} id
 * @property {string} name
 * @property {string} created_at
 * @property {number} rows
 * @property {{name: string, kind: string, missing: number, usable: boolean}[]} columns
 * @property {string} target
 * @property {string} task
 * @property {string[]} notes
 * @property {string[][]} preview
 * @property {number} header_row
 * @property {string[]} sheets
 * @property {string | null} sheet
 * @property {Record<string, any>} options
 */

export {};
