// A loss surface as a picture. Plotly draws the ground; what moves over it is drawn on a canvas, which is far quicker.
import { Layer, clipTo, rule, scale } from "../../lib/canvas.js";
import { blend, colour } from "../../lib/colours.js";
import { h, pointerIn, tooltip } from "../../lib/dom.js";
import { brief, loss } from "../../lib/format.js";
import { PLOTLY_CONFIG, loadPlotly, plain, plotlyTemplate } from "../../lib/plotly.js";
import { state } from "../store.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @typedef {{x: ReturnType<typeof scale>, y: ReturnType<typeof scale>, box: import("../../lib/canvas.js").Box}} Axes */
/** @typedef {{points: number[][], heights: number[], tint: string}} Trail */
/**
 * @typedef {object} Figure
 * @property {{x: number[], y?: number[], loss: any[]}} ground A grid, or without `y` a curve.
 * @property {string[]} labels
 * @property {boolean} [solid] In three dimensions.
 * @property {Trail[]} [trails] For three dimensions.
 * @property {(pen: Pen, axes: Axes) => void} paint For two.
 * @property {(x: number, y: number) => unknown} [pick]
 */

const MARGIN = { l: 58, r: 10, t: 4, b: 36 };
const RINGS = 14;

/** @type {boolean | undefined} */
let hasWebGL;
export const canDrawSolid = () => (hasWebGL ??= h("canvas").getContext("webgl") !== null);

/** Heights from 0 to 1, stretched near the bottom, where the detail is. @param {number[][]} grid */
function shades(grid) {
  const sorted = Float64Array.from(grid.flat()).sort();
  const [low, high] = [sorted[0], sorted[Math.floor(0.98 * sorted.length)]];
  return grid.map((row) => row.map((value) => Math.min(1, (value - low) / (high - low || 1)) ** 0.38));
}

/** Opaque, since Plotly lays each ring over the last. @param {number} strength */
const wash = (strength) => `rgb(${blend(colour.card, colour.action, strength)})`;

/** @param {Figure["ground"]} ground */
function rangesOf({ x, y, loss }) {
  const [low, high] = y ? [y[0], y[y.length - 1]] : [Math.min(...loss), Math.max(...loss)];
  const margin = y ? 0 : 0.12 * (high - low || high || 1);
  return [[x[0], x[x.length - 1]], [low - margin, high + margin / 3]];
}

/** @param {Figure} figure @param {number} tallness Height over width. @returns {[object[], object]} */
function plotOf({ ground, labels, solid, trails = [] }, tallness) {
  const { x, y, loss } = ground;
  const [xaxis, yaxis] = rangesOf(ground).map((range, index) => ({
    range,
    title: { text: plain(labels[index]), standoff: 4 },
    automargin: false,
    zeroline: false,
    showgrid: !y || Boolean(solid),
    gridcolor: colour.line,
    nticks: 7,
  }));
  const layout = { template: plotlyTemplate(), showlegend: false, margin: MARGIN, xaxis, yaxis };
  if (!y) return [[{ x, y: loss, mode: "lines", line: { color: colour.muted, width: 2 } }], layout];
  const paint = { x, y, showscale: false, colorscale: [[0, wash(solid ? 1 : 0.66)], [1, wash(solid ? 0.1 : 0.02)]] };
  if (!solid) {
    const contours = { start: 0.5 / RINGS, end: 1, size: 1 / RINGS, coloring: "fill" };
    return [[{ ...paint, type: "contour", z: shades(loss), contours, line: { color: `${colour.ink}28`, width: 0.7 } }], layout];
  }
  // Tall corners are cut off, or they would flatten the part that matters.
  const sorted = Float64Array.from(loss.flat()).sort();
  const low = Math.min(sorted[0], ...trails.map((trail) => Math.min(...trail.heights)));
  const cut = Math.max(low + 3.5 * (sorted[sorted.length >> 2] - low), ...trails.map((trail) => 1.3 * trail.heights[0]));
  const high = Math.min(sorted[sorted.length - 1], cut > low ? cut : Infinity);
  const lines = trails.map(({ points, heights, tint }) => ({
    type: "scatter3d",
    x: points.map((point) => point[0]),
    y: points.map((point) => point[1]),
    z: heights.map((height) => height + 0.01 * (high - low)), // Just clear of the ground, which would hide it.
    line: { color: tint, width: 5 },
    marker: { color: tint, size: points.map((_, index) => (index === points.length - 1 ? 10 : 3)), line: { width: 0 } },
    hoverinfo: "skip",
  }));
  const zaxis = { title: { text: "loss" }, range: [low, high], gridcolor: colour.line, nticks: 5 };
  const back = Math.max(1, 0.6 + 0.9 * tallness); // In a narrow frame, the camera steps back to keep the axes in view.
  const camera = { eye: { x: -0.7 * back, y: -1.5 * back, z: 1.7 * back }, center: { x: 0, y: -0.12, z: -0.3 } };
  const few = { nticks: 5, tickfont: { size: 11 } };
  const scene = { xaxis: { ...xaxis, ...few }, yaxis: { ...yaxis, ...few }, zaxis, camera, aspectratio: { x: 1.45, y: 1.25, z: 0.75 } };
  const surface = { ...paint, type: "surface", z: loss, surfacecolor: shades(loss), opacity: 0.88, hovertemplate: "loss %{z:.4g}<extra></extra>" };
  return [[surface, ...lines], { ...layout, scene, uirevision: "kept", margin: { l: 0, r: 0, t: 0, b: 0 } }];
}

export class Picture {
  constructor() {
    this.ground = h("div", { class: "ground" });
    this.element = h("div", { class: "picture", role: "img", tabindex: 0, "aria-label": "Loss surface" }, this.ground);
    this.layer = new Layer(this.element, () => this.show(this.figure));
    /** @type {Figure | null} */
    this.figure = null;
    /** @type {unknown[]} What Plotly last drew. */
    this.drawn = [];
    /** @type {number[] | null} The keyboard's pointer, as shares of the way across and up. */
    this.cursor = null;
    this.listen();
  }

  /** @param {Figure | null} figure */
  async show(figure) {
    this.figure = figure;
    this.element.classList.toggle("pickable", Boolean(figure?.pick && !figure.solid));
    if (!figure || !this.layer.width) {
      this.ground.style.visibility = "hidden";
      return this.repaint();
    }
    const Plotly = await loadPlotly();
    if (this.figure !== figure) return;
    const { width, height } = this.layer;
    const parts = [figure.ground.loss, figure.solid && figure.trails, String(figure.labels), state.theme, width, height];
    if (parts.some((part, index) => part !== this.drawn[index])) {
      this.drawn = parts;
      const [traces, layout] = plotOf(figure, height / width);
      const config = { ...PLOTLY_CONFIG, responsive: false, staticPlot: !figure.solid };
      await Plotly.react(this.ground, traces, { ...layout, width, height }, config);
    }
    if (this.figure) this.ground.style.visibility = "";
    this.repaint();
  }

  /** @returns {Axes | null} */
  get axes() {
    if (!this.figure || this.figure.solid || this.ground.style.visibility) return null;
    const box = { left: MARGIN.l, top: MARGIN.t, width: this.layer.width - MARGIN.l - MARGIN.r, height: this.layer.height - MARGIN.t - MARGIN.b };
    const [across, up] = rangesOf(this.figure.ground);
    return { box, x: scale(across[0], across[1], box.left, box.left + box.width), y: scale(up[0], up[1], box.top + box.height, box.top) };
  }

  repaint() {
    const [pen, { axes, cursor }] = [this.layer.clear(), this];
    if (!axes) return;
    const { left, top, width, height } = axes.box;
    pen.save();
    clipTo(pen, axes.box);
    this.figure?.paint(pen, axes);
    if (cursor) {
      const [x, y] = [left + cursor[0] * width, top + (1 - cursor[1]) * height];
      rule(pen, [x, top, x, top + height], colour.ink, 1, [3, 3]);
      rule(pen, [left, y, left + width, y], colour.ink, 1, [3, 3]);
    }
    pen.restore();
  }

  /** The point under the pointer, if it is on the plot. @param {MouseEvent} event */
  pointAt(event) {
    const [{ x, y }, { axes }] = [pointerIn(event, this.element), this];
    if (!axes) return null;
    const { left, top, width, height } = axes.box;
    return x < left || x > left + width || y < top || y > top + height ? null : [axes.x.invert(x), axes.y.invert(y)];
  }

  listen() {
    const { element } = this;
    const showTip = tooltip(element);
    element.onclick = (event) => {
      const point = this.pointAt(event);
      return point && this.figure?.pick?.(point[0], point[1]);
    };
    element.onpointerleave = () => showTip(null);
    element.onpointermove = (event) => {
      const [point, ground] = [this.pointAt(event), this.figure?.ground];
      if (!point || !ground) return showTip(null);
      const nearest = (/** @type {number[]} */ axis, /** @type {number} */ value) => Math.round((value - axis[0]) / (axis[1] - axis[0]));
      const height = (ground.y ? ground.loss[nearest(ground.y, point[1])] : ground.loss)[nearest(ground.x, point[0])];
      const { x, y } = pointerIn(event, element);
      showTip(`${point.slice(0, ground.y ? 2 : 1).map((value) => brief(value)).join(", ")}\nloss about ${loss(height)}`, x, y);
    };
    element.onblur = () => {
      this.cursor = null;
      this.repaint();
    };
    element.onkeydown = (event) => {
      const { axes, figure } = this;
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], Enter: [0, 0] }[event.key];
      if (!move || !axes || !figure?.pick) return;
      event.preventDefault();
      const [across, up] = (this.cursor = (this.cursor ?? [0.5, 0.5]).map((share, axis) => Math.max(0, Math.min(1, share + move[axis] / 20))));
      this.repaint();
      const { left, top, width, height } = axes.box;
      return event.key === "Enter" && figure.pick(axes.x.invert(left + across * width), axes.y.invert(top + (1 - up) * height));
    };
  }
}
