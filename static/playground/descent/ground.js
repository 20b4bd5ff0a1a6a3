// The run's own loss surface and one-parameter curve, as figures with their captions.
import { rule } from "../../lib/canvas.js";
import { classColour, colour } from "../../lib/colours.js";
import { brief, count, loss, percent, pretty } from "../../lib/format.js";
import { drawMarker } from "../map/drawing.js";
import { allowed } from "../restrictions.js";
import { ask } from "../socket.js";
import { state } from "../store.js";
import { choices } from "./choices.js";
import { setByHand } from "./hand.js";
import { drawArrow, drawPath, drawPoint, pixelsOf } from "./marks.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Axes, Figure } from "./picture.js" */
/** @typedef {{figure: Figure, caption: string}} Shown */

const CELLS_WHILE_TRAINING = 36;

/** @type {{run: number | undefined, surface: any} | null} */
let kept = null;

/** A line's bowl does not change as the run trains, so its grid is fetched only when the frame moves.
 * @param {object} question */
export async function fetchSurface(question) {
  const run = state.scene?.run;
  const old = kept?.run === run ? kept?.surface : null;
  if (old?.plane === "line") {
    const fresh = await ask("surface", { ...question, grid: false });
    if (!fresh || String([fresh.labels, fresh.x, fresh.y]) === String([old.labels, old.x, old.y])) return fresh && { ...fresh, loss: old.loss };
  }
  const coarse = state.playing && old?.plane !== "line" && (old?.x.length ?? 0) >= CELLS_WHILE_TRAINING;
  const surface = await ask("surface", coarse ? { ...question, cells: CELLS_WHILE_TRAINING } : question);
  if (surface) kept = { run, surface };
  return surface;
}

/** With standardizing on, the trainer's parameters are not the w and b beside the map. @param {string} label */
const axisName = (label) => (/^[wb]$/.test(label) && state.start.standardize ? `${label}, standardized` : pretty(label));

/** @param {any} grid */
export const labelsOf = (grid) => grid.labels.map(axisName);

/** @param {any} grid @param {string} [paths] */
export function whatItIs(grid, paths = "the path") {
  if (grid.exact) return "The exact training loss; stronger colour is lower.";
  const share = grid.share === null ? "" : `, holding ${percent(grid.share)} of ${paths}`;
  return `A flat slice through ${count(state.scene?.parameters ?? 0)} dimensions${share}; stronger colour is lower loss.`;
}

/** @param {Pen} pen @param {Axes} axes @param {any} grid */
function drawLandmarks(pen, axes, grid) {
  for (const { at, label, loss: height } of grid.marks) {
    drawPoint(pen, axes, at, { label: `${label}: ${loss(height)}`, shape: 3, hollow: true, below: true });
  }
}

/** Every arrow has the same scale, which the batch size does not change.
 * @param {Pen} pen @param {Axes} axes @param {any} surface */
function drawCloud(pen, axes, { cloud, here }) {
  const [x, y] = pixelsOf(axes, here.at);
  const pixels = (/** @type {number[]} */ move) => [axes.x(here.at[0] + move[0]) - x, axes.y(here.at[1] + move[1]) - y];
  const gain = (0.3 * axes.box.height) / (Math.hypot(...pixels(cloud.single)) || 1);
  const tip = (/** @type {number[]} */ move) => pixels(move).map((length, axis) => [x, y][axis] + gain * length);
  for (const [across, up] of cloud.batches.map(tip)) drawMarker(pen, across, up, { radius: 3, tint: classColour(7), hollow: true });
  drawArrow(pen, [x, y, ...tip(cloud.full)], colour.ink);
}

/** @param {any} surface @returns {Shown} */
export function surfaceFigure(surface) {
  const { path, here, cloud } = surface;
  const solid = choices.view === "3d";
  const settable = surface.moves !== null && allowed("weights") && !solid;
  const sentences = [whatItIs(surface), ...surface.notes];
  if (cloud && !solid) {
    const batch = `Each ring is downhill for one batch of ${count(cloud.batch_size)}, and the arrow for all the rows.`;
    sentences.splice(0, surface.exact ? 1 : 0, `${batch} They stray by ${brief(cloud.scatter, 2)} from a gradient of ${brief(cloud.length, 2)}.`);
  } else if (path.length < 2 && !surface.notes.length) {
    sentences.push(allowed("train") ? "No steps yet: press Train to draw the path." : "No steps yet.");
  }
  if (surface.converged) sentences.push("Converged: the parameters have nearly stopped moving.");
  else if (settable && !cloud) sentences.push("Click to move there.");
  /** @type {Figure} */
  const figure = {
    ground: surface,
    labels: labelsOf(surface),
    solid,
    trails: [{ points: path, heights: surface.path_loss, tint: colour.ink }],
    paint(pen, axes) {
      drawPath(pen, axes, path, colour.ink, 1.4);
      drawLandmarks(pen, axes, surface);
      if (String(path[0]) !== String(here.at)) drawPoint(pen, axes, path[0], { label: "start", hollow: true, radius: 5 });
      if (cloud) drawCloud(pen, axes, surface);
      drawPoint(pen, axes, here.at, { label: `now: ${loss(here.loss)}` });
    },
  };
  if (settable) {
    /** @type {[number, number, number, number][]} */
    const moves = surface.moves;
    figure.pick = (x, y) => setByHand(Object.fromEntries(moves.map(([at, origin, perX, perY]) => [at, origin + x * perX + y * perY])));
  }
  return { figure, caption: sentences.join(" ") };
}

/** @param {any} curve @param {number} parameter @returns {Shown} */
export function curveFigure(curve, parameter) {
  const { here, next, slope } = curve;
  /** @type {Figure} */
  const figure = {
    ground: curve,
    labels: [axisName(curve.label), "training loss"],
    paint(pen, axes) {
      const reach = (curve.x.at(-1) - curve.x[0]) / 6;
      const ends = [-reach, reach].flatMap((run) => pixelsOf(axes, [here[0] + run, here[1] + run * slope]));
      rule(pen, ends, slope < 0 ? colour.negative : colour.positive, 2);
      drawArrow(pen, [...pixelsOf(axes, here), ...pixelsOf(axes, next)], colour.action);
      drawPoint(pen, axes, next, { label: "next", hollow: true, tint: colour.action, below: true });
      drawPoint(pen, axes, here, { label: "now" });
    },
    pick: allowed("weights") ? (x) => setByHand({ [parameter]: x }) : undefined,
  };
  const step = `The next batch moves it from ${brief(here[0], 4)} to ${brief(next[0], 4)}.`;
  return { figure, caption: `The tangent's slope is ${brief(slope)}, with every other parameter held still. ${step}` };
}
