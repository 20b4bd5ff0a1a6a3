// The shapes of /api/sweeps. docs/sweeps.md explains them.

/** @import { Spec } from "../playground/types.js" */
/** @typedef {{spec: Spec, vary: Record<string, unknown[]>, seeds: number}} SweepRequest */
/** @typedef {{id: string, title: string, lesson: string, request: SweepRequest}} Preset */
/** @typedef {{median: number | null, q1: number | null, q3: number | null}} Spread */
/** @typedef {{fields: Spec, status: string, epoch: number, train_loss: number | null, validation_loss: number | null,
 *   error: string | null}} Outcome */
/** @typedef {{train_loss: Spread, validation_loss: Spread, diverged: number, failed: number, typical: number | null,
 *   runs: Outcome[]}} Cell */
/** @typedef {SweepRequest & {id: string, status: string, error: string | null, done: number, total: number,
 *   axes: {label: string, labels: string[]}[], best: number | null, cells: Cell[]}} Sweep */

export {};
