// The shapes of what the server says about a class. docs/classroom.md explains them.

/** @import { Run, Scores } from "../playground/types.js" */
/** @typedef {Required<Run>} Work */
/** @typedef {Record<"max_layers" | "max_parameters" | "max_features" | "max_epochs", number | null> & {max_entries: number}} Constraints */
/** @typedef {{number: number, title: string, constraints: Constraints, test_rows: number, sealed: boolean, closed: boolean}} Challenge */
/** @typedef {{id: string, name: string, rank: number, validation_rank: number, entries: number, hidden: number[],
 *   parameters: number, epoch: number, validation: Scores, test: Scores | null}} Standing */

/**
 * @typedef {object} News The `class` message on the playground's socket.
 * @property {"student" | "teacher"} role
 * @property {string} code
 * @property {string} title
 * @property {boolean} paused
 * @property {boolean} following
 * @property {Challenge | null} challenge
 * @property {string[]} tables For the teacher. The rest are for a student.
 * @property {string} name
 * @property {string[]} locked
 * @property {{id: string, round: number} | null} lesson
 * @property {number} setups
 * @property {Standing[]} board
 * @property {number} entrants
 * @property {Standing | null} standing
 */

/** @typedef {{code: string, name: string, students: number, joining: boolean, paused: boolean, following: boolean,
 *   locked: string[], setup: Work, lesson: string | null, challenge: Challenge | null, board: Standing[]}} ClassView */
/** @typedef {{epoch?: number, losses?: [number, number | null], playing?: boolean, kind?: string, title?: string,
 *   since?: number}} Status Empty until the student's page has drawn a run. */
/** @typedef {{scene: import("../playground/types.js").Scene, grid: import("../lib/pixels.js").Grid, losses: Float32Array}} Picture */

export {};
