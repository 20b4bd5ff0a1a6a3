// What is drawn over a surface: paths, labelled points and arrows, and the clock that plays them out.
import { rule, write } from "../../lib/canvas.js";
import { colour } from "../../lib/colours.js";
import { drawMarker } from "../map/drawing.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Axes } from "./picture.js" */

const FAR = 1e5; // Pixels. A canvas gives up on lines that run much further.
const PLAY_MS = 3000;

/** @type {WeakMap<Axes, {left: number, width: number, level: number}[]>} Each repaint has axes of its own. */
const labelled = new WeakMap();

/** @param {Axes} axes @param {number[]} point */
export function pixelsOf({ x, y }, point) {
  const pixels = [x(point[0]), y(point[1])];
  const shrink = Math.max(1, ...pixels.map((value) => Math.abs(value) / FAR));
  return pixels.map((value) => value / shrink);
}

/** A line with a bead at each point that has room for one. With `bend`, each step is an arc.
 * @param {Pen} pen @param {Axes} axes @param {number[][]} points @param {string} tint */
export function drawPath(pen, axes, points, tint, width = 1.6, bend = 0) {
  const [line, beads] = [new Path2D(), new Path2D()];
  let last = [Infinity, 0];
  for (const [x, y] of points.map((point) => pixelsOf(axes, point))) {
    if (bend && last[0] < Infinity) line.quadraticCurveTo((x + last[0]) / 2 + bend * (y - last[1]), (y + last[1]) / 2 - bend * (x - last[0]), x, y);
    else line.lineTo(x, y);
    if (Math.hypot(x - last[0], y - last[1]) > 6) {
      beads.moveTo(x, y);
      beads.arc(x, y, 1.4 * width, 0, 2 * Math.PI);
    }
    last = [x, y];
  }
  Object.assign(pen, { strokeStyle: tint, fillStyle: tint, lineWidth: width, lineJoin: "round" });
  pen.stroke(line);
  pen.fill(beads);
}

/** The corner of a point where its label stays on the plot, and clear of the labels before it.
 * @param {Axes} axes @param {number} x @param {number} y @param {number} width @param {boolean} below */
function placeLabel(axes, x, y, width, below) {
  const [{ box }, others] = [axes, labelled.get(axes) ?? []];
  const corners = [false, true].flatMap((flipped) =>
    (below ? [13, -12] : [-12, 13]).map((drop) => {
      const across = x + (flipped ? -7 : 7);
      return { flipped, across, level: y + drop, left: flipped ? across - width : across, width };
    }),
  );
  const inside = corners.filter(
    ({ left, level }) => left >= box.left && left + width <= box.left + box.width && level > box.top + 8 && level < box.top + box.height - 8,
  );
  const clear = inside.find(({ left, level }) =>
    others.every((other) => Math.abs(other.level - level) > 14 || left > other.left + other.width || other.left > left + width),
  );
  const place = clear ?? inside[0] ?? corners[0];
  labelled.set(axes, [...others, place]);
  return place;
}

/** @param {Pen} pen @param {Axes} axes @param {number[]} point
 * @param {{label?: string, tint?: string, shape?: number, hollow?: boolean, radius?: number, below?: boolean}} style */
export function drawPoint(pen, axes, point, { label, tint = colour.ink, radius = 5.5, below = false, ...style }) {
  const [x, y] = pixelsOf(axes, point);
  drawMarker(pen, x, y, { radius, tint, ...style });
  if (!label) return;
  const { across, level, flipped } = placeLabel(axes, x, y, 6.5 * label.length, below);
  write(pen, label, across, level, { colour: tint, align: flipped ? "right" : "left", bold: true, halo: `${colour.card}cc` });
}

/** @param {Pen} pen @param {number[]} ends x1, y1, x2, y2 @param {string} tint */
export function drawArrow(pen, ends, tint) {
  const [x1, y1, x2, y2] = ends;
  const angle = Math.atan2(y2 - y1, x2 - x1);
  if (Math.hypot(x2 - x1, y2 - y1) < 4) return;
  rule(pen, ends, tint, 2);
  for (const turn of [-0.45, 0.45]) rule(pen, [x2, y2, x2 - 9 * Math.cos(angle + turn), y2 - 9 * Math.sin(angle + turn)], tint, 2);
}

/** Plays from 0 to 1, slowly at first, since the first steps are the longest. */
export class Playback {
  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
    this.share = 1;
    this.request = 0;
  }

  start() {
    const began = performance.now();
    const length = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1e-9 : PLAY_MS;
    const tick = () => {
      this.share = Math.min(1, (performance.now() - began) / length) ** 2.5;
      this.draw();
      if (this.share < 1) this.request = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(this.request);
    this.share = 0;
    this.request = requestAnimationFrame(tick);
  }
}

/** How many of some rising `times` have come by `time`. @param {number[]} times @param {number} time */
export const reached = (times, time) => times.findLastIndex((each) => each <= time) + 1;
