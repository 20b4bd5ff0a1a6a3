// The prediction map: colour at the back, then axes and points, then whatever moves over them.
import { Layer } from "../../lib/canvas.js";
import { colour } from "../../lib/colours.js";
import { byId, h, setText } from "../../lib/dom.js";
import { gridOf } from "../../lib/frames.js";
import { paintSigned } from "../../lib/pixels.js";
import { FEATURE_TOP } from "../network/spotlight.js";
import { state, update, watch } from "../store.js";
import { addTab } from "../tabs.js";
import { describeMap } from "./account.js";
import { WASH, curvesOf, drawCurves, drawFrame, drawPoints, marksOf, paintPrediction, plotOf } from "./drawing.js";
import "./legend.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Plot } from "./drawing.js" */

const UNIT_TOP = 32767; // A hidden unit's values run to this.
const BELOW = 30; // Room for the labels of the horizontal axis.
const MOST_PIXELS = 300; // Along a side. The browser smooths the rest of the way.

const element = byId("map");
const heat = element.appendChild(h("canvas", { class: "heat", role: "img", "aria-label": "Prediction map" }));
const still = new Layer(element);
const moving = new Layer(element, () => {
  drawStill();
  redrawMap();
});
let movingIsBlank = true;

/** Where the data is on the screen. Null until there is a scene. @type {Plot | null} */
export let plot = null;
/** Other views draw over the map by adding to this. Each returns whether it drew.
 * @type {((pen: Pen, plot: Plot) => boolean)[]} */
export const overlays = [];

function drawStill() {
  const pen = still.clear();
  const { scene } = state;
  plot = null;
  if (!scene || still.height < 2 * BELOW) return;
  const up = scene.plane.height ?? scene.plane.axes[1];
  const longest = Math.max(...marksOf(up, 55, still.height - BELOW).map(([, label]) => label.length));
  const margin = Math.min(76, 20 + 7.6 * longest);
  const above = scene.plane.height ? 8 : 2; // An outlier may sit at the very top of the target's axis.
  let [width, height] = [still.width - margin, still.height - BELOW - above];
  if (!scene.plane.height) width = height = Math.min(width, height);
  const [left, top] = [(still.width + margin - width) / 2, above + (still.height - BELOW - above - height) / 2].map(Math.round);
  plot = plotOf(scene, { left, top, width, height });
  Object.assign(heat.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  drawFrame(pen, scene, plot, margin);
  drawPoints(pen, scene, plot);
}

/** What a spotlight shows in place of the prediction, if its numbers have arrived. */
function spotlit() {
  const { spotlight, frame } = state;
  if (frame?.focus) return { grid: gridOf(frame, "map"), reach: UNIT_TOP };
  return spotlight?.picture ? { grid: spotlight.picture, reach: FEATURE_TOP } : null;
}

export function redrawMap() {
  const { scene, frame, hard } = state;
  if (!scene || !frame || !plot) return;
  const [where, other] = [plot, spotlit()];
  const pen = movingIsBlank && moving.canvas.width === still.canvas.width && moving.canvas.height === still.canvas.height ? moving.pen : moving.clear();
  const size = Math.round(Math.min(where.box.width, hard || scene.stepped ? 1.6 * MOST_PIXELS : MOST_PIXELS));
  if (scene.plane.height) {
    const { low, high } = where.up;
    const stretched = other && Array.from(other.grid.values, (value) => (low + high + (0.9 * (high - low) * value) / other.reach) / 2);
    heat.width = 1; // This clears it.
    drawCurves(pen, where, stretched ? [{ values: stretched, tint: colour.positive }] : curvesOf(scene, gridOf(frame, "map")));
  } else if (other) paintSigned(heat, other.grid, { size, reach: other.reach, strength: WASH });
  else paintPrediction(heat, scene, gridOf(frame, "map"), { size, hard });
  movingIsBlank = !overlays.map((draw) => !other && draw(pen, where)).includes(true) && !scene.plane.height;
  byId("map-title").hidden = !other || !state.spotlight;
  if (state.spotlight) setText(byId("map-title"), state.spotlight.label);
}

/** Draw the prediction and its points, without axes, on a square canvas. @param {HTMLCanvasElement} canvas @param {number} size */
export function photograph(canvas, size) {
  const { scene, frame } = state;
  const pen = Object.assign(canvas, { width: 2 * size, height: 2 * size }).getContext("2d");
  if (!scene || !frame || !pen) return canvas;
  const whole = plotOf(scene, { left: 0, top: 0, width: size, height: size });
  pen.scale(2, 2);
  pen.beginPath();
  pen.roundRect(0, 0, size, size, 8);
  pen.clip();
  pen.fillStyle = colour.sunken;
  pen.fill();
  if (!scene.plane.height) {
    const wash = h("canvas");
    paintPrediction(wash, scene, gridOf(frame, "map"), { size, hard: state.hard });
    pen.drawImage(wash, 0, 0);
  }
  drawPoints(pen, scene, whole);
  if (scene.plane.height) drawCurves(pen, whole, curvesOf(scene, gridOf(frame, "map")));
  return canvas;
}

addTab("prediction", { id: "map", label: "Prediction" });
byId("hard").onclick = () => update({ hard: !state.hard });
watch(["hard", "scene"], () => {
  byId("hard").ariaPressed = String(state.hard);
  byId("hard").hidden = Boolean(state.scene?.colours || state.scene?.plane.height);
});
watch(["scene", "theme"], drawStill);
watch(["frame", "hard", "spotlight", "theme"], redrawMap);
watch(["report"], () => state.scene && state.frame && !state.frame.focus && (heat.ariaLabel = describeMap(state.scene, state.frame)));
