// A student's map and curves, from a wall frame.
import { scale, write } from "../lib/canvas.js";
import { colour } from "../lib/colours.js";
import { TRAINING, VALIDATION, drawCurve, drawGap, ringValidation } from "../lib/curves.js";
import { h } from "../lib/dom.js";
import { gridOf } from "../lib/frames.js";
import { curvesOf, drawCurves, paintPrediction } from "../playground/map/drawing.js";

/** @import { Box, Pen } from "../lib/canvas.js" */
/** @import { Axes } from "../lib/curves.js" */
/** @import { Picture } from "../class/types.js" */
/** @import { Plot } from "../playground/map/drawing.js" */

const SMALL_RINGS = { gap: 30, radius: 2.4 };

const wash = h("canvas");

/** @param {any} frame @param {string} name @param {Picture | null} before Its scene holds until another comes.
 * @returns {Picture} */
export function pictureIn(frame, name, before) {
  const scene = frame.pictures[name].scene ?? before?.scene;
  return { scene, grid: gridOf(frame, `map ${name}`), losses: frame[`losses ${name}`] };
}

/** @param {Pen} pen @param {Picture} picture @param {Plot} plot @param {number} size Pixels to compute along a side. */
export function drawPrediction(pen, { scene, grid }, plot, size) {
  const { left, top, width, height } = plot.box;
  if (scene.plane.height) return drawCurves(pen, plot, curvesOf(scene, grid));
  paintPrediction(wash, scene, grid, { size });
  pen.drawImage(wash, left, top, width, height);
}

/** @param {Pen} pen @param {Axes} axes @param {Float32Array} losses @param {{gap: number, radius: number}} [rings] */
export function drawLosses(pen, axes, losses, rings) {
  drawGap(pen, axes, losses);
  drawCurve(pen, axes, losses, VALIDATION, { colour: colour.validation });
  ringValidation(pen, axes, losses, rings);
  drawCurve(pen, axes, losses, TRAINING, { colour: colour.ink });
}

/** The curves with no more than a baseline, for a tile.
 * @param {Pen} pen @param {Box} box @param {Float32Array} losses @param {number} zoom How much the tile is enlarged. */
export function drawSparkline(pen, box, losses, zoom) {
  const highest = losses.reduce((most, value, at) => (at % 3 && value > most ? value : most), 0);
  const bottom = box.top + box.height - 13;
  const x = scale(0, Math.max(10, losses.at(-3) ?? 0), box.left, box.left + box.width);
  pen.fillStyle = colour.line;
  pen.fillRect(box.left, bottom, box.width, 1);
  write(pen, "loss by epoch", box.left, bottom + 8, { colour: colour.muted, align: "left", size: 10.5 / zoom });
  drawLosses(pen, { box, x, y: scale(0, Number.isFinite(highest) ? highest : 1, bottom, box.top + 3) }, losses, SMALL_RINGS);
}
