// The shapes of what the server sends. docs/protocol.md explains them.

/** @typedef {Record<string, any>} Spec Any of the spec's fields, by name. */
/** @typedef {{epoch: number, batch?: number, weights?: Record<string, number>} & Spec} Change */
/** @typedef {{spec: Spec, changes?: Change[], epoch?: number, batch?: number}} Run A moment of a run. */

/** @typedef {{name: string, low: number, high: number, categories: string[] | null, unit: string}} Span */
/** @typedef {{formula: string, used: boolean, wide?: boolean, slots?: number | null, filled?: number,
 *   picture: number[] | null}} Tile */
/** @typedef {{to: [number, number], parameter: number | null, feature?: number, from?: [number, number],
 *   bias?: true}} Edge */

/**
 * @typedef {object} Scene
 * @property {number} run
 * @property {number | null} opened_by
 * @property {Spec} spec
 * @property {{step: number, zero: number}} map
 * @property {{training: number, validation: number, test: number, available: number | null}} rows
 * @property {{name: string, formula?: string, kind: "number" | "category", usable: boolean}[]} columns
 * @property {Record<string, string[]>} categories
 * @property {{name: string, classes: (string | number)[] | null, centre: number, scale: number, unit: string}} target
 * @property {[number, number] | null} colours
 * @property {{axes: Span[], height: Span | null, held: Record<string, number | string>}} plane
 * @property {Record<string, number[]>} bin_edges
 * @property {boolean} stepped
 * @property {{at: number[][], target: number[], id: number[], training: number}} points
 * @property {Tile[]} tiles
 * @property {string[]} suggested
 * @property {{units: number, drawn: number}[]} layers
 * @property {Edge[]} edges
 * @property {number} parameters
 */

/**
 * @typedef {object} Frame
 * @property {number} frame
 * @property {number} done
 * @property {number} epoch
 * @property {number} batch
 * @property {"running" | "finished" | "stopped_early" | "diverged"} status
 * @property {boolean} playing
 * @property {[number, number, number | null]} end
 * @property {[number, number]} best
 * @property {number} from
 * @property {number} [goal]
 * @property {true} [rewound]
 * @property {true} [crowded]
 * @property {false} [ack]
 * @property {[number, number]} [focus]
 * @property {number[]} [dropped]
 * @property {Float64Array} losses
 * @property {Float32Array} weights
 * @property {Int16Array} map
 * @property {Int8Array} [thumbnails]
 */

/** @typedef {{loss: number, rows: number, accuracy?: number, r2?: number | null, rmse?: number}} Scores */
/** @typedef {{label: string, rewind_to?: number | null, fields: Spec}} Remedy */
/**
 * @typedef {object} Report
 * @property {number} epoch
 * @property {Scores} train
 * @property {Scores | null} validation
 * @property {{kind: string, title: string, message: string, remedies: Remedy[]}} diagnosis
 * @property {{penalty: number, weights: number, zeros: number, reach: number, histogram: number[]} | null} penalties
 */

/**
 * @typedef {object} Pin
 * @property {string} letter
 * @property {Run} run
 * @property {Spec} settings Every field, as at the pinned moment.
 * @property {number[]} losses
 * @property {string} picture The map, as a data URL.
 * @property {Report} report
 */

/**
 * @typedef {object} Boot What the template says about the spec and the datasets.
 * @property {Record<string, {title: string, help: string, default: any, type: string, items: string | null,
 *   stops: (number | null)[] | null, choices: Record<string, string>}>} fields
 * @property {string[]} live The fields that can change without a reset.
 * @property {Record<string, {title: string, description: string, inputs?: number}>} datasets
 * @property {{layers: number, units: number, epochs: number, drawn: number, megabytes: number}} limits
 */

export {};
