// Fit a line by hand: y = wx + b on the map, with its residuals, its handles and the least-squares line.
import { clipTo, rule, write } from "../../lib/canvas.js";
import { colour } from "../../lib/colours.js";
import { byId, h, pointerIn, setText } from "../../lib/dom.js";
import { brief, loss, pretty } from "../../lib/format.js";
import { follow } from "../follow.js";
import { overlays, plot, redrawMap } from "../map/map.js";
import { allowed } from "../restrictions.js";
import { openRun, restart, runOnShow } from "../run.js";
import { boot, state, watch } from "../store.js";
import { choices, choose, onChoice } from "./choices.js";
import { setByHand } from "./hand.js";

/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Plot } from "../map/drawing.js" */
/** @typedef {{w: number, b: number}} Fit */

const HANDLES = [0.2, 0.8]; // Shares of the way across the map.
const NUDGE = 0.02; // Of the map's height, for each press of an arrow key.

/** @type {{least_squares: Fit & {loss: number}, origin: number[], basis: number[][], outlier: object} | null} */
let line = null;

/** The line on show, in the data's own units. @returns {Fit | null} */
function fitOnShow() {
  const { scene, frame } = state;
  if (!line || !scene || !frame) return null;
  const { origin, basis } = line;
  const [first, second] = [0, 1].map((at) => frame.weights[scene.edges.findIndex((edge) => edge.parameter === at)] - origin[at]);
  const w = first / basis[0][0];
  return { w, b: (second - w * basis[0][1]) / basis[1][1] };
}

/** @param {Fit} fit */
function moveTo({ w, b }) {
  if (!line || !allowed("weights")) return;
  const { origin, basis } = line;
  return setByHand({ ...origin.map((start, at) => start + w * basis[0][at] + b * basis[1][at]) });
}

/** Lift one handle, turning about the other; or with no handle, the whole line.
 * @param {Fit} from @param {number} lift @param {number} [handle] */
function lifted({ w, b }, lift, handle) {
  if (handle === undefined || !plot) return { w, b: b + lift };
  const { low, high } = plot.across;
  const [held, pivot] = [handle, 1 - handle].map((index) => low + HANDLES[index] * (high - low));
  const tilt = lift / (held - pivot);
  return { w: w + tilt, b: b - tilt * pivot };
}

/** @param {HTMLElement} grip @param {number} [handle] */
function makeDraggable(grip, handle) {
  const height = (/** @type {PointerEvent} */ event) => plot?.y.invert(pointerIn(event, byId("map")).y) ?? 0;
  grip.onpointerdown = (down) => {
    const [from, start] = [fitOnShow(), height(down)];
    if (!from) return;
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = (move) => moveTo(lifted(from, height(move) - start, handle));
    grip.onlostpointercapture = () => (grip.onpointermove = null);
    down.stopPropagation();
  };
  grip.onkeydown = (event) => {
    const [from, direction] = [fitOnShow(), { ArrowUp: 1, ArrowDown: -1 }[event.key]];
    if (!from || !direction || !plot) return;
    event.preventDefault();
    return moveTo(lifted(from, direction * NUDGE * (plot.up.high - plot.up.low), event.shiftKey ? undefined : handle));
  };
  return grip;
}

const shaft = makeDraggable(h("div", { class: "shaft" }));
const handles = ["Left", "Right"].map((side, index) => {
  const title = "Drag, or press the up and down arrows, to tilt the line. With Shift, all of it moves.";
  return makeDraggable(h("button", { class: "handle", "aria-label": `${side} end of the line`, title }), index);
});
const grips = h("div", { class: "line-grips", "data-control": "line-handles", hidden: true }, shaft, ...handles);

const inputs = /** @type {const} */ (["w", "b"]).map((name) => {
  const title = name === "w" ? "The slope: how much the prediction rises for each unit of the input" : "The intercept: the prediction where the input is 0";
  const input = h("input", { type: "number", step: "any", id: `line-${name}`, title, "data-needs": "weights" });
  input.oninput = () => (input.dataset.typing = "yes");
  input.onchange = input.onblur = () => {
    const [fit, typed] = [fitOnShow(), input.dataset.typing && input.value !== ""];
    delete input.dataset.typing;
    return fit && typed ? moveTo({ ...fit, [name]: +input.value }) : showEquation();
  };
  return input;
});
const formula = h("span", { class: "formula-of-line" });
const equation = h(
  "div",
  { class: "equation", "data-control": "line-equation", hidden: true },
  formula,
  h("label", {}, "w", inputs[0]),
  h("label", {}, "b", inputs[1]),
);

/** The same moment of the run, with other fields. @param {object} fields */
function replayWith(fields) {
  const run = runOnShow();
  return openRun({ ...run, spec: { ...run.spec, ...fields } }, state.playing);
}

/** @param {string} control @param {string} label @param {string} title @param {() => unknown} onclick */
const tool = (control, label, title, onclick) => h("button", { class: "quiet", "data-control": control, title, onclick }, label);
const squares = tool("line-squares", "Squares", "Draw each miss as a square: squared error is their mean area", () =>
  choose({ squares: !choices.squares }),
);
const best = tool("line-best", "Least squares", "Show the line with the lowest squared error of all", () =>
  choose({ least_squares: !choices.least_squares }),
);
const outlier = tool("line-outlier", "Add an outlier", "Add a training row far from the rest, and see how much it pulls the line", () =>
  line && replayWith({ drawn: [...(state.start.drawn ?? []), line.outlier] }),
);
outlier.dataset.needs = "draw";
const scoring = h(
  "select",
  { class: "compact", "aria-label": "How misses are scored", title: boot.fields.loss.help, "data-control": "line-loss", "data-needs": "loss" },
  ...["mse", "mae"].map((name) => new Option(boot.fields.loss.choices[name], name)),
);
scoring.onchange = () => replayWith({ loss: scoring.value });
const straighten = tool("fit-line", "Fit a straight line", "Use no hidden layer and this one input, so that the model is y = wx + b", () => {
  const name = state.scene?.plane.axes[0].name ?? "";
  const quoted = state.scene?.suggested.includes(name) ? name : `\`${name.replaceAll("`", "``")}\``;
  return restart({ hidden: [], features: [quoted], wide: [] });
});
straighten.dataset.needs = "hidden";

function showEquation() {
  const fit = fitOnShow();
  if (!fit) return;
  [fit.w, fit.b].forEach((value, index) => {
    if (!inputs[index].dataset.typing) inputs[index].value = String(+value.toPrecision(4));
  });
}

function showControls() {
  const { scene } = state;
  for (const control of [equation, grips, squares, best, outlier, scoring]) control.hidden = !line;
  const oneNumber = scene?.plane.height && !scene.target.classes && !scene.plane.axes[0].categories;
  straighten.hidden = Boolean(line) || !oneNumber;
  squares.ariaPressed = String(choices.squares);
  best.ariaPressed = String(choices.least_squares);
  scoring.value = state.start.loss;
  if (scene) setText(formula, `${scene.target.name} = w × ${pretty(scene.plane.axes[0].name)} + b`);
  showEquation();
  redrawMap();
}

/** @param {Plot} plot @param {Fit} fit */
function placeGrips({ box, x, y }, { w, b }) {
  Object.assign(grips.style, { left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px`, height: `${box.height}px` });
  const level = (/** @type {number} */ share) => y(w * x.invert(box.left + share * box.width) + b) - box.top;
  const within = (/** @type {number} */ pixels, /** @type {number} */ margin) => Math.max(margin, Math.min(box.height - margin, pixels));
  handles.forEach((handle, index) => (handle.style.translate = `${HANDLES[index] * box.width}px ${within(level(HANDLES[index]), 12)}px`));
  shaft.style.transform = `translateY(${level(0)}px) skewY(${Math.atan2(level(1) - level(0), box.width)}rad)`;
}

/** @param {Pen} pen @param {Plot} plot */
function drawLine(pen, plot) {
  const [fit, { scene }] = [fitOnShow(), state];
  if (!fit || !line || !scene) return false;
  const { box, x, y, across } = plot;
  const { at, target, training } = scene.points;
  placeGrips(plot, fit);
  pen.save();
  clipTo(pen, box);
  // Beneath the line itself. The more misses there are, the fainter each is.
  pen.globalCompositeOperation = "destination-over";
  const misses = [new Path2D(), new Path2D()];
  pen.globalAlpha = Math.max(0.02, Math.min(0.16, 3 / training));
  for (let row = 0; row < training; row++) {
    const [left, seen, predicted] = [x(at[0][row]), y(target[row]), y(fit.w * at[0][row] + fit.b)];
    const [side, high] = [seen - predicted, seen > predicted];
    misses[+high].moveTo(left, seen);
    misses[+high].lineTo(left, predicted);
    pen.fillStyle = high ? colour.positive : colour.negative;
    if (choices.squares) pen.fillRect(left, predicted, Math.sign(fit.w || 1) * side, side);
  }
  Object.assign(pen, { globalAlpha: training > 300 ? 0.35 : 0.7, lineWidth: 1 });
  misses.forEach((path, high) => Object.assign(pen, { strokeStyle: high ? colour.positive : colour.negative }).stroke(path));
  Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: "source-over" });
  if (choices.least_squares) {
    const { w, b, loss: lowest } = line.least_squares;
    rule(pen, [box.left, y(w * across.low + b), box.left + box.width, y(w * across.high + b)], colour.ink, 1.5, [6, 4]);
    // In the lower corner that the line leaves empty.
    const [edge, align] = /** @type {[number, CanvasTextAlign]} */ (w < 0 ? [box.left + 4, "left"] : [box.left + box.width - 4, "right"]);
    Object.assign(pen, { shadowColor: colour.card, shadowBlur: 4 });
    [`Least squares (dashed): loss ${loss(lowest)}`, `w ${brief(w, 4)}, b ${brief(b, 4)}`].forEach((text, row) =>
      write(pen, text, edge, box.top + box.height - 23 + 14 * row, { colour: colour.ink, align }),
    );
  }
  pen.restore();
  return true;
}

byId("map").append(grips);
byId("map-above").append(equation);
byId("map-tools").prepend(straighten, squares, best, outlier, scoring);
overlays.push(drawLine);
onChoice(showControls);
watch(["frame"], showEquation);

/** A map of one input, with two parameters behind it. */
function mayBeLine() {
  const { scene } = state;
  return scene?.parameters === 2 && scene.plane.height && !Object.keys(scene.plane.held).length;
}
let asking = false;
follow("line", {
  about: () => (mayBeLine() ? {} : null),
  moment: () => [0],
  show(answer, question) {
    [line, asking] = [answer?.line ?? null, Boolean(question && !answer)];
    if (!asking) showControls(); // Between one line and the next, the controls stay where they are.
  },
});
watch(["scene"], () => asking || showControls());
