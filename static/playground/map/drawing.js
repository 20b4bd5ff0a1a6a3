// How a scene and a frame are drawn as a map: its axes, its points, and the prediction as colour or as a curve.
import { clipTo, rule, scale, ticks, write } from "../../lib/canvas.js";
import { classColour, colour, signedColour } from "../../lib/colours.js";
import { amount, pretty } from "../../lib/format.js";
import { paintClasses, paintSigned } from "../../lib/pixels.js";

/** @import { Box, Pen } from "../../lib/canvas.js" */
/** @import { Grid } from "../../lib/pixels.js" */
/** @import { Scene, Span } from "../types.js" */
/** @import { TableScene } from "../tables/types.js" */
/** @typedef {{box: Box, x: ReturnType<typeof scale>, y: ReturnType<typeof scale>, across: Span, up: Span}} Plot */

export const WASH = 0.55; // The map is paler than its points, so that they stand out on their own colour.

/** @param {Scene} scene @param {Box} box @returns {Plot} */
export function plotOf({ plane }, box) {
  const [across, up] = [plane.axes[0], plane.height ?? plane.axes[1]];
  const x = scale(across.low, across.high, box.left, box.left + box.width);
  return { box, across, up, x, y: scale(up.low, up.high, box.top + box.height, box.top) };
}

/** @param {Span} span @param {number} room Pixels for each label. @param {number} length @returns {[number, string][]} */
export function marksOf({ low, high, categories, unit }, room, length) {
  const every = Math.ceil(((categories?.length ?? 0) * room) / length / 2);
  if (categories) return categories.flatMap((name, at) => (at % every ? [] : [[at, name]]));
  const digits = Math.max(3, 2 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low))));
  const values = ticks(low, high, length / (digits > 3 ? room * 1.3 : room));
  const plain = (/** @type {number} */ value) => unit + String(+value.toPrecision(digits)).replace("-", "−");
  return values.map((value) => [value, digits > 3 ? plain(value) : amount(value, unit)]);
}

/** The mark of a slot that no training row fills. @param {Pen} pen @param {Box} box @param {Path2D} region */
export function hatch(pen, { left, top, width, height }, region) {
  pen.save();
  pen.clip(region);
  pen.fillStyle = `${colour.card}b0`;
  pen.fill(region);
  for (let at = 0; at < width + height; at += 7) rule(pen, [left + at, top, left + at - height, top + height], `${colour.edge}a0`);
  pen.restore();
}

/** @param {Pen} pen @param {Scene & TableScene} scene @param {Pick<Plot, "box" | "x" | "y">} plot */
function hatchEmptyCells(pen, { empty }, { box, x, y }) {
  if (!empty) return;
  const xs = [box.left, ...empty.edges[0].slice(1, -1).map(x), box.left + box.width];
  const ys = [box.top + box.height, ...empty.edges[1].slice(1, -1).map(y), box.top];
  const region = new Path2D();
  for (const [across, up] of empty.cells) region.rect(xs[across], ys[up + 1], xs[across + 1] - xs[across], ys[up] - ys[up + 1]);
  hatch(pen, box, region);
}

/** @param {Pen} pen @param {Scene} scene @param {Plot} plot @param {number} margin The room left of the box. */
export function drawFrame(pen, scene, { box, x, y, across, up }, margin) {
  const [right, bottom] = [box.left + box.width, box.top + box.height];
  const muted = { colour: colour.muted };
  for (const [value, label] of marksOf(across, 60, box.width)) {
    if (scene.plane.height) rule(pen, [x(value), box.top, x(value), bottom], colour.line);
    const room = across.categories ? Math.max(30, box.width / across.categories.length) : Infinity;
    if (x(value) < right - 2 * label.length || across.categories) write(pen, label, x(value), bottom + 10, { ...muted, room });
  }
  for (const [value, label] of marksOf(up, 55, box.height)) {
    if (scene.plane.height) rule(pen, [box.left, y(value), right, y(value)], colour.line);
    write(pen, label, box.left - 5, Math.max(6, y(value)), { ...muted, align: "right", room: margin - 16 });
  }
  hatchEmptyCells(pen, scene, { box, x, y });
  // The outer bins reach to the ends of the axis, so only the edges between bins are drawn.
  const [acrossEdges, upEdges] = [across, up].map(({ name }) => scene.bin_edges[name]?.slice(1, -1) ?? []);
  const faint = colour.ink + (Math.max(acrossEdges.length, upEdges.length) > 30 ? "10" : "30");
  for (const edge of acrossEdges) rule(pen, [x(edge), box.top, x(edge), bottom], faint);
  for (const edge of upEdges) rule(pen, [box.left, y(edge), right, y(edge)], faint);
  const title = (/** @type {Span} */ span) => (/^x[12]$/.test(span.name) ? pretty(span.name) : span.name);
  write(pen, title(across), box.left + box.width / 2, bottom + 23, { ...muted, size: 12, room: box.width });
  pen.save();
  pen.translate(box.left - margin + 6, box.top + box.height / 2);
  pen.rotate(-Math.PI / 2);
  write(pen, title(up), 0, 0, { ...muted, size: 12, room: box.height });
  pen.restore();
}

/** Classes differ in shape as well as colour. Training points are solid, and validation points hollow.
 * @param {Pen} pen @param {number} x @param {number} y
 * @param {{radius: number, tint: string, shape?: number, hollow?: boolean, rim?: string}} style */
export function drawMarker(pen, x, y, { radius, tint, shape = 1, hollow = false, rim = colour.card }) {
  const [corners, turn, reach] = [[4, 0.5, 1.2], [0, 0, 1], [3, 0.75, 1.35], [4, 0, 1.25], [3, 0.25, 1.35]][shape % 5];
  const size = reach * (hollow ? radius - 0.6 : radius);
  pen.beginPath();
  if (!corners) pen.arc(x, y, size, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + (corners === 3 ? -turn : turn))) / corners;
    pen.lineTo(x + size * Math.cos(angle), y + size * Math.sin(angle));
  }
  pen.closePath();
  pen.fillStyle = hollow ? colour.card : tint;
  Object.assign(pen, { strokeStyle: hollow ? tint : rim, lineWidth: radius / (hollow ? 2.3 : 4.5), lineJoin: "round" });
  pen.fill();
  pen.stroke();
}

/** Rows that share a category would hide each other, so each is nudged by an amount fixed by its id.
 * @param {Span} span @param {number} id @param {number} stride */
const nudge = (span, id, stride) => (span.categories ? 0.7 * ((Math.abs(id * id * stride) % 1) - 0.5) : 0);

/** Where a point is drawn. @param {Scene} scene @param {Plot} plot @param {number} row */
export function placeOf({ points: { at, target, id }, target: { classes } }, { x, y, across, up }, row) {
  const height = at[1]?.[row] ?? target[row] / (classes ? classes.length - 1 : 1);
  return [x(at[0][row] + nudge(across, id[row], 0.618034)), y(height + nudge(up, id[row], 0.414214))];
}

/** @param {Pen} pen @param {Scene} scene @param {Plot} plot */
export function drawPoints(pen, scene, plot) {
  const { target: values, training } = scene.points;
  const radius = Math.max(scene.colours ? 2.1 : 1.7, Math.min(4.6, plot.box.width / 75, plot.box.width / (5.2 * Math.sqrt(values.length))));
  const crowded = radius < 2.6; // Then training rows go on top, and rims are faint: they would grey the colours.
  values.forEach((_, turn) => {
    const row = crowded ? values.length - 1 - turn : turn;
    const [value, hollow] = [values[row], row >= training];
    const [x, y] = placeOf(scene, plot, row);
    if (!scene.colours) drawMarker(pen, x, y, { radius, hollow, tint: classColour(value), shape: value });
    else if (scene.plane.height) drawMarker(pen, x, y, { radius, hollow, tint: hollow ? colour.validation : colour.ink });
    else {
      const tint = signedColour((value - scene.colours[0]) / scene.colours[1]);
      if (hollow) drawMarker(pen, x, y, { radius: radius + (crowded ? 0.3 : 0.6), tint: colour.ink + (crowded ? "28" : "50"), rim: "transparent" });
      drawMarker(pen, x, y, { radius, hollow, tint, rim: colour.ink + (crowded ? "58" : "70") });
    }
  });
}

/** The prediction over two axes. @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Grid} grid
 * @param {{size: number, strength?: number, hard?: boolean, only?: number}} options */
export function paintPrediction(canvas, scene, grid, { strength = WASH, ...options }) {
  const shared = { strength, smooth: !scene.stepped, ...options };
  if (scene.colours) paintSigned(canvas, grid, { ...shared, reach: scene.colours[1] / scene.map.step });
  else paintClasses(canvas, grid, { ...shared, step: scene.map.step });
}

/** The prediction along one axis: a number, or each class's probability.
 * @param {Scene} scene @param {Grid} grid @returns {{values: number[], tint: string}[]} */
export function curvesOf({ map, colours }, { values, outputs, columns }) {
  const line = (/** @type {number} */ output) =>
    Array.from({ length: columns }, (_, at) => values[output * columns + at] * map.step + map.zero);
  if (colours) return [{ values: line(0), tint: colour.action }];
  if (outputs === 1) return [{ values: line(0).map((logit) => 1 / (1 + Math.exp(-logit))), tint: classColour(1) }];
  const odds = Array.from({ length: outputs }, (_, output) => line(output).map(Math.exp));
  const total = odds[0].map((_, at) => odds.reduce((sum, each) => sum + each[at], 0));
  return odds.map((each, output) => ({ values: each.map((value, at) => value / total[at]), tint: classColour(output) }));
}

/** @param {Pen} pen @param {Plot} plot @param {{values: number[], tint: string}[]} curves */
export function drawCurves(pen, { box, y }, curves, width = 2.5) {
  pen.save();
  clipTo(pen, box);
  for (const { values, tint } of curves) {
    pen.beginPath();
    values.forEach((value, at) => pen.lineTo(box.left + ((at + 0.5) * box.width) / values.length, y(value)));
    Object.assign(pen, { strokeStyle: tint, lineWidth: width, lineJoin: "round" }).stroke();
  }
  pen.restore();
}
