// Loss curves on a canvas: the axes, and lines that cost the same however long the run.
import { rule, scale, ticks, write } from "./canvas.js";
import { colour } from "./colours.js";
import { brief, count } from "./format.js";

/** @import { Box, Pen } from "./canvas.js" */
/** @typedef {ArrayLike<number>} Losses Rows of time, training loss and validation loss (NaN if none), flattened. */
/** @typedef {{x: ReturnType<typeof scale>, y: (loss: number) => number, box: Box}} Axes */

export const TRAINING = 1;
export const VALIDATION = 2;
const RINGS = { gap: 56, radius: 3 }; // Pixels.

/** The lowest positive loss and the highest. @param {Losses[]} runs */
function extent(runs) {
  let [low, high] = [Infinity, 0];
  for (const losses of runs) {
    for (let at = 0; at < losses.length; at++) {
      if (at % 3 === 0 || !(losses[at] > 0)) continue;
      low = Math.min(low, losses[at]);
      high = Math.max(high, losses[at]);
    }
  }
  return high ? [Math.max(low, high * 1e-12), high] : [0.1, 1];
}

/** Draw gridlines and labels that fit `runs`. Leave 46 pixels left of the box, and 20 below it.
 * @param {Pen} pen @param {Box} box @param {Losses[]} runs @param {{log: boolean, time: string}} options
 * @returns {Axes} */
export function drawAxes(pen, box, runs, { log, time }) {
  const [right, bottom] = [box.left + box.width, box.top + box.height];
  const x = scale(0, Math.max(10, ...runs.map((losses) => losses[losses.length - 3] ?? 0)), box.left, right);
  const [low, high] = extent(runs);
  const wanted = Math.max(2, box.height / 32);
  const [floor, ceiling] = log ? [Math.log10(low) - 0.05, Math.log10(high) + 0.05] : [0, 1.08 * high];
  const height = scale(floor, ceiling, bottom, box.top);
  const y = log ? (/** @type {number} */ loss) => height(Math.max(floor, Math.log10(loss))) : height;
  let marks = ticks(0, ceiling, wanted);
  if (log && ceiling - floor < 1.3) marks = ticks(10 ** floor, 10 ** ceiling, wanted);
  else if (log) {
    const powers = ticks(floor, ceiling, Math.min(wanted, ceiling - floor < 2.5 ? 5 : ceiling - floor));
    marks = powers.map((power) => +(10 ** power).toPrecision(1));
  }
  for (const mark of marks) {
    const level = Math.round(y(mark)) + 0.5;
    rule(pen, [box.left, level, right, level], colour.line);
    write(pen, brief(mark), box.left - 7, level, { colour: colour.muted, align: "right" });
  }
  for (const mark of ticks(0, x.invert(right), Math.min(box.width / 100, x.invert(right)))) {
    const label = mark ? (mark < 1e4 ? count(mark) : brief(mark)) : `${time} 0`;
    write(pen, label, x(mark) - (mark ? 0 : 10), bottom + 12, { colour: colour.muted });
  }
  return { x, y, box };
}

/** One column of `losses` as x, y pairs: in each pixel, only the highest and lowest points.
 * @param {Axes} axes @param {Losses} losses @param {number} column */
function outline({ x, y }, losses, column) {
  /** @type {number[]} */
  const points = [];
  for (let first = 0; first < losses.length; ) {
    const pixel = Math.floor(x(losses[first]));
    let [lowest, highest, next] = [first, first, first + 3];
    for (; next < losses.length && x(losses[next]) < pixel + 1; next += 3) {
      if (losses[next + column] < losses[lowest + column]) lowest = next;
      if (losses[next + column] > losses[highest + column]) highest = next;
    }
    for (const at of lowest === highest ? [lowest] : [Math.min(lowest, highest), Math.max(lowest, highest)]) {
      points.push(x(losses[at]), y(losses[at + column]));
    }
    first = next;
  }
  return points;
}

/** @param {Pen} pen @param {Axes} axes @param {Losses} losses @param {number} column
 * @param {{colour: string, width?: number, dashes?: number[]}} style */
export function drawCurve(pen, axes, losses, column, { colour, width = 1.75, dashes = [] }) {
  if (!losses.length || Number.isNaN(losses[column])) return;
  const points = outline(axes, losses, column);
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: width, lineJoin: "bevel" });
  pen.setLineDash(dashes);
  pen.beginPath();
  if (losses.length === 3) pen.arc(points[0], points[1], 1.5, 0, 2 * Math.PI);
  else for (let at = 0; at < points.length; at += 2) pen.lineTo(points[at], points[at + 1]);
  pen.stroke();
  pen.setLineDash([]);
}

/** Hollow marks along the validation curve, as on the map: without red or green, its colour is much like training's.
 * @param {Pen} pen @param {Axes} axes @param {Losses} losses */
export function ringValidation(pen, axes, losses, { gap, radius } = RINGS) {
  if (Number.isNaN(losses[VALIDATION])) return;
  const points = outline(axes, losses, VALIDATION);
  const rings = new Path2D();
  let due = axes.box.left + gap / 2;
  for (let at = 2; at < points.length; at += 2) {
    const [x1, y1, x2, y2] = points.slice(at - 2, at + 2);
    for (; due < x2; due += gap) {
      const y = y1 + ((y2 - y1) * (due - x1)) / (x2 - x1);
      rings.moveTo(due + radius, y);
      rings.arc(due, y, radius, 0, 2 * Math.PI);
    }
  }
  Object.assign(pen, { strokeStyle: colour.validation, fillStyle: colour.card, lineWidth: radius / 2 });
  pen.fill(rings);
  pen.stroke(rings);
}

/** Shade between the training and validation curves. @param {Pen} pen @param {Axes} axes @param {Losses} losses */
export function drawGap(pen, axes, losses) {
  if (Number.isNaN(losses[VALIDATION])) return;
  const [there, back] = [outline(axes, losses, VALIDATION), outline(axes, losses, TRAINING)];
  pen.beginPath();
  for (let at = 0; at < there.length; at += 2) pen.lineTo(there[at], there[at + 1]);
  for (let at = back.length - 2; at >= 0; at -= 2) pen.lineTo(back[at], back[at + 1]);
  pen.fillStyle = `${colour.validation}1a`;
  pen.fill();
}

/** Name curves at their ends, nudged apart so that no two names collide.
 * @param {Pen} pen @param {Axes} axes @param {{text: string, colour: string, loss: number}[]} labels */
export function labelEnds(pen, { y, box }, labels) {
  let floor = box.top + box.height - 3;
  const lowestFirst = labels.filter(({ loss }) => !Number.isNaN(loss)).sort((a, b) => a.loss - b.loss);
  lowestFirst.forEach(({ text, colour, loss }, index) => {
    const level = Math.max(Math.min(y(loss), floor), box.top + 13 * (lowestFirst.length - 1 - index));
    write(pen, text, box.left + box.width + 7, level, { colour, align: "left", bold: true, size: 12 });
    floor = level - 13;
  });
}
