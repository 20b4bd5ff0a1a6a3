// Painting and erasing points on the map, by pointer or by keyboard.
import { rule } from "../../lib/canvas.js";
import { classColour, colour, signedColour } from "../../lib/colours.js";
import { all, byId, fill, h, pointerIn, setSlider, setText } from "../../lib/dom.js";
import { amount, count, counted } from "../../lib/format.js";
import { notify } from "../../lib/overlays.js";
import { drawMarker, placeOf } from "../map/drawing.js";
import { overlays, plot, redrawMap } from "../map/map.js";
import { allowed } from "../restrictions.js";
import { boot, listen, state, watch } from "../store.js";
import { showTab } from "../tabs.js";
import { firstPoints } from "./own-data.js";
import { precisely, select } from "./controls.js";
import { canDrawOn } from "./scene.js";
import { canUndo, confirmed, edit, setStroking, sketch, undo } from "./sketch.js";

/** @import { Plot } from "../map/drawing.js" */
/** @import { Scene } from "../types.js" */
/** @import { Point } from "./sketch.js" */

const MOST_POINTS = boot.limits.drawn;
const [SPACING, ERASER] = [13, 14]; // Pixels between painted points, and the eraser's radius.
const VALUE_STEPS = 20;
const BRUSH_BUTTONS = 3; // More classes than this are chosen from a menu.
const KEYS = "Arrow keys move the brush, Space paints, Delete erases, and Control+Z undoes.";

let drawing = false;
let erasing = false;
/** @type {number | string} The class or the value being painted. */
let paint = 1;
/** @type {{x: number, y: number} | null} */
let brush = null;
/** @type {{x: number, y: number, points: number} | null} The last point of the stroke under way. */
let stroke = null;
let sheet = "";

const paper = h("div", { class: "paper", tabindex: 0, role: "application", "aria-label": `Drawing on the map. ${KEYS}` });
const tools = h("div", { class: "tools draw-tools", role: "group", "aria-label": "Drawing tools" });
const spoken = h("span", { class: "unseen", role: "status" });

/** @param {Scene} scene @param {Plot} where @param {Point} point */
const pixelOf = ({ plane, target }, where, { values }) => [where.x(+values[plane.axes[0].name]), where.y(+values[plane.axes[1]?.name ?? target.name])];

/** @param {Scene} scene @param {Plot} where @param {{x: number, y: number}} at */
function valuesAt({ plane, target }, where, { x, y }) {
  const [across, up] = [where.x.invert(x), where.y.invert(y)].map((value, side) => {
    const { low, high } = side ? where.up : where.across;
    return +value.toFixed(Math.max(0, Math.min(20, 3 - Math.floor(Math.log10(high - low)))));
  });
  return { [target.name]: paint, [plane.axes[0].name]: across, [plane.axes[1]?.name ?? target.name]: up };
}

/** @param {{x: number, y: number}} at */
function erase({ x, y }) {
  const [{ scene }, where, { drawn, erased }] = [state, plot, sketch()];
  if (!scene || !where) return;
  const near = (/** @type {number[]} */ [left, top]) => Math.hypot(left - x, top - y) <= ERASER;
  const kept = drawn.filter((point) => !near(pixelOf(scene, where, point)));
  const rubbed = scene.points.id.filter((id, row) => id >= 0 && near(placeOf(scene, where, row)) && !erased.includes(id));
  if (rubbed.length || kept.length < drawn.length) edit({ drawn: kept, erased: [...erased, ...rubbed] });
}

/** A stroke's first point trains. The rest are shared with validation, in the split's proportions.
 * @param {{x: number, y: number}} at @param {number} place In its stroke. */
function addPoint(at, place) {
  const [{ scene }, { drawn }] = [state, sketch()];
  if (!scene || !plot) return;
  const { left, top, width, height } = plot.box;
  if (at.x < left || at.x > left + width || at.y < top || at.y > top + height) return;
  if (drawn.length >= MOST_POINTS) return notify(`A drawing holds ${count(MOST_POINTS)} points at most. Erase some to make room.`);
  const [train, validation] = scene.spec.split;
  const owed = (/** @type {number} */ points) => Math.floor((points * validation) / (train + validation) + 1e-9);
  edit({ drawn: [...drawn, { values: valuesAt(scene, plot, at), part: owed(place + 1) > owed(place) ? "validation" : "train" }] });
}

paper.onpointerdown = (event) => {
  if (event.button || !event.isPrimary) return;
  paper.setPointerCapture(event.pointerId);
  brush = pointerIn(event, paper);
  stroke = { ...brush, points: 1 };
  setStroking(true);
  if (erasing) erase(brush);
  else addPoint(brush, 0);
};
paper.onpointermove = (event) => {
  if (!event.isPrimary) return;
  const at = (brush = pointerIn(event, paper));
  // Walk up to the pointer, so that a quick stroke has no gaps.
  for (let gap; stroke && (gap = Math.hypot(at.x - stroke.x, at.y - stroke.y)) >= SPACING; stroke.points++) {
    stroke.x += ((at.x - stroke.x) * SPACING) / gap;
    stroke.y += ((at.y - stroke.y) * SPACING) / gap;
    if (erasing) erase(stroke);
    else addPoint(stroke, stroke.points);
  }
  if (stroke && erasing) erase(at);
  redrawMap();
};
paper.onlostpointercapture = () => {
  stroke = null;
  setStroking(false);
};
paper.onpointerleave = paper.onblur = () => {
  brush = null;
  redrawMap();
};

/** Move the brush by fortieths of the map, from its middle if it has no place yet. @param {number} across @param {number} down */
function moveBrush(across, down) {
  if (!plot) return null;
  const { left, top, width, height } = plot.box;
  const within = (/** @type {number} */ value, /** @type {number} */ from, /** @type {number} */ size) => Math.max(from, Math.min(from + size, value));
  const { x, y } = brush ?? { x: left + width / 2, y: top + height / 2 };
  brush = { x: within(x + (across * width) / 40, left, width), y: within(y + (down * height) / 40, top, height) };
  const said = (/** @type {import("../types.js").Span} */ span, /** @type {number} */ value) => `${span.name} ${precisely(value, (span.high - span.low) / 40)}`;
  setText(spoken, `${said(plot.across, plot.x.invert(brush.x))}, ${said(plot.up, plot.y.invert(brush.y))}`);
  redrawMap();
  return brush;
}

paper.onfocus = () => paper.matches(":focus-visible") && moveBrush(0, 0);
paper.onkeydown = (event) => {
  const { key, shiftKey, ctrlKey, metaKey } = event;
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  if (move) moveBrush(move[0] * (shiftKey ? 5 : 1), move[1] * (shiftKey ? 5 : 1));
  else if (key === "z" && (ctrlKey || metaKey)) undo();
  else if (key === "Escape") finish();
  else if ([" ", "Enter", "Delete", "Backspace"].includes(key)) {
    const at = moveBrush(0, 0);
    if (at && (erasing || key === "Delete" || key === "Backspace")) erase(at);
    else if (at) addPoint(at, 0);
  } else return;
  event.preventDefault();
};

/** @param {Scene} scene @param {number | string} value */
function markerOf({ colours, target, plane }, value) {
  if (colours) return { tint: plane.height ? colour.ink : signedColour((+value - colours[0]) / colours[1]), rim: colour.muted };
  const index = target.classes?.includes(value) ? target.classes.indexOf(value) : +value;
  return { tint: classColour(index), shape: index };
}

// Points that the run has yet to hear of, and the brush.
overlays.push((pen, where) => {
  const { scene } = state;
  if (!drawing || !scene) return false;
  const unsent = sketch().drawn === confirmed().drawn ? [] : sketch().drawn;
  const known = new Set(unsent.length ? confirmed().drawn.map((point) => String(pixelOf(scene, where, point))) : []);
  for (const point of unsent) {
    const [x, y] = pixelOf(scene, where, point);
    if (!known.has(String([x, y]))) drawMarker(pen, x, y, { radius: 4, hollow: point.part === "validation", ...markerOf(scene, point.values[scene.target.name]) });
  }
  if (!brush) return true;
  const { x, y } = brush;
  Object.assign(pen, { strokeStyle: colour.ink, lineWidth: 1.5 }).beginPath();
  pen.arc(x, y, erasing ? ERASER : 8, 0, 2 * Math.PI);
  pen.stroke();
  if (erasing) rule(pen, [x - 5, y, x + 5, y], colour.ink, 1.5);
  else drawMarker(pen, x, y, { radius: 4, ...markerOf(scene, paint) });
  return true;
});

/** @param {number | string | null} value Null is the eraser. */
function pickUp(value) {
  erasing = value === null;
  paint = value ?? paint;
  showPressed();
}

function showPressed() {
  for (const button of all("[data-brush]", tools)) button.ariaPressed = String(button.dataset.brush === (erasing ? "eraser" : state.scene?.colours ? "paint" : `class ${paint}`));
  for (const button of all('[data-key="undo"]', tools)) button.ariaDisabled = String(!canUndo());
}

/** @param {Scene} scene */
function classBrushes(scene) {
  const classes = scene.spec.dataset === "blank" ? [...new Set([0, 1, 2, ...(scene.target.classes ?? [])])] : (scene.target.classes ?? []);
  const name = (/** @type {number | string} */ label) => (typeof label === "number" ? `class ${label}` : label);
  paint = classes.includes(paint) ? paint : classes[0];
  if (classes.length > BRUSH_BUTTONS) {
    const menu = select({ "aria-label": "Class to paint" }, classes.map((label, at) => [String(at), name(label)]), String(classes.indexOf(paint)), (at) => pickUp(classes[+at]));
    menu.onclick = () => pickUp(paint);
    return [menu];
  }
  return classes.map((label) => {
    const canvas = h("canvas", { width: 32, height: 32 });
    drawMarker(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), 16, 16, { radius: 12, ...markerOf(scene, label) });
    const title = `Paint ${name(label)}`;
    return h("button", { class: "quiet", title, "aria-label": title, "data-brush": `class ${label}`, onclick: () => pickUp(label) }, canvas);
  });
}

/** @param {Scene} scene @param {[number, number]} colours */
function valueBrushes(scene, [middle, reach]) {
  const button = h("button", { class: "quiet", "data-brush": "paint", title: "Add points", onclick: () => pickUp(paint) }, "Paint");
  if (scene.plane.height) return [button];
  const slider = h("input", { type: "range", "aria-label": `Value of ${scene.target.name} to paint`, title: "The value to paint" });
  const slide = (/** @type {number} */ step) => {
    setSlider(slider, step, VALUE_STEPS);
    pickUp(+(middle + reach * ((2 * step) / VALUE_STEPS - 1)).toPrecision(3));
    setText(button, (slider.ariaValueText = amount(+paint, scene.target.unit)));
    button.ariaLabel = `Paint ${button.textContent}`;
  };
  slider.oninput = () => slide(+slider.value);
  slide(VALUE_STEPS);
  return [slider, button];
}

/** @param {Scene} scene */
function showTools(scene) {
  const clear = () => edit({ drawn: scene.spec.dataset === "blank" ? firstPoints(scene.spec.task) : [], erased: [] });
  const tool = (/** @type {string} */ label, /** @type {object} */ attributes) => h("button", { class: "quiet", ...attributes }, label);
  fill(
    tools,
    ...(scene.colours ? valueBrushes(scene, scene.colours) : classBrushes(scene)),
    tool("Erase", { "data-brush": "eraser", title: "Rub out points, drawn or not", onclick: () => pickUp(null) }),
    tool("Undo", { "data-key": "undo", title: "Take back the last stroke", onclick: undo }),
    tool("Clear", { title: "Take back everything that you drew or erased", onclick: clear }),
    tool("Done", { class: "quiet accent", title: "Stop drawing, and keep the points", onclick: finish }),
    spoken,
  );
  showPressed();
}

function finish() {
  setDrawing(false);
  byId("draw").focus();
}

/** @param {boolean} on */
export function setDrawing(on) {
  drawing = on && canDrawOn(state.scene);
  byId("map-tools").classList.toggle("drawing", drawing);
  if (drawing && state.scene) {
    erasing = false;
    showTab("prediction", "map");
    showTools(state.scene);
    byId("map").append(paper);
    byId("map-tools").append(tools);
    paper.focus();
    if (paper.matches(":focus-visible")) notify(KEYS);
  } else [paper, tools].forEach((element) => element.remove());
  redrawMap();
}

listen("sketch-changed", ({ drawn, erased }) => {
  setText(spoken, `${counted(drawn.length, "point")} drawn, ${count(erased.length)} erased`);
  showPressed();
  requestAnimationFrame(redrawMap);
});
watch(["scene", "hidden", "locked", "theme"], () => {
  const { scene, theme } = state;
  const now = JSON.stringify([scene?.spec.dataset, scene?.spec.target, scene?.spec.task, theme]);
  if (drawing && !(canDrawOn(scene) && allowed("draw"))) setDrawing(false);
  else if (drawing && scene && now !== sheet) showTools(scene);
  sheet = now;
});
