// The diagram's edges: blue for a positive weight and orange for a negative one, wider the larger it is.
import { colour } from "../../lib/colours.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Edge } from "../types.js" */

/** In steps of a quarter pixel, signed, so that a change too small to see needs no redrawing. @param {number} weight */
export const thickness = (weight) => Math.sign(weight) * Math.round(2 + 18 * Math.tanh(Math.abs(weight) / 3.5));

/** @param {Pen} pen @param {Edge[]} edges @param {(Path2D | null)[]} paths @param {Int8Array} widths
 * @param {(edge: Edge) => boolean} isSilent */
export function drawEdges(pen, edges, paths, widths, isSilent) {
  const thinning = Math.min(1, 0.45 + 40 / edges.length); // In a crowd, thick lines would become a blot.
  paths.forEach((path, index) => {
    if (!path) return;
    const width = widths[index];
    const silent = width === 0 || isSilent(edges[index]);
    const bundle = edges[index].parameter === null; // It stands for many weights, of both signs.
    pen.strokeStyle = silent ? colour.edge : bundle ? colour.muted : width < 0 ? colour.negative : colour.positive;
    pen.lineWidth = silent ? 1 : Math.max(1, (Math.abs(width) * thinning) / 4);
    pen.globalAlpha = silent ? 0.8 : Math.min(0.85, 0.2 + Math.abs(width) / 14);
    pen.setLineDash(silent ? [2, 4] : []);
    pen.stroke(path);
  });
}

/** The topmost edge under a point, or -1. @param {Pen} pen @param {(Path2D | null)[]} paths @param {{x: number, y: number}} point */
export function edgeAt(pen, paths, { x, y }) {
  pen.setLineDash([]);
  for (const reach of [3, 10]) {
    pen.lineWidth = reach;
    const found = paths.findLastIndex((path) => path && pen.isPointInStroke(path, x * devicePixelRatio, y * devicePixelRatio));
    if (found >= 0) return found;
  }
  return -1;
}
