// The network diagram: built when its shape changes, and repainted from each frame.
import { Layer } from "../../lib/canvas.js";
import { signedColour } from "../../lib/colours.js";
import { byId, fill, h, pointerIn, setText, tooltip } from "../../lib/dom.js";
import { brief, count } from "../../lib/format.js";
import { gridOf, sliceOf } from "../../lib/frames.js";
import { paintThumbnail } from "../../lib/pixels.js";
import { curvesOf, paintPrediction } from "../map/drawing.js";
import { state, tell, watch } from "../store.js";
import { addTab } from "../tabs.js";
import { className } from "../wording.js";
import { drawEdges, edgeAt, thickness } from "./edges.js";
import { featureRow, ownFormulas } from "./features.js";
import { unitsControl } from "./layers.js";
import { edgePaths, layOut } from "./layout.js";
import { spotlightOn, spotlights } from "./spotlight.js";
import { edgeName, openWeights, unitName } from "./weights.js";

/** @import { Scene } from "../types.js" */
/** @import { Layout } from "./layout.js" */
/** @typedef {{button: HTMLElement, canvas: HTMLCanvasElement, bias: HTMLElement}} Node */

const THUMBNAIL_TOP = 127;
const SCROLLBAR = 12; // Pixels.
// While a large network trains, its thumbnails take turns and its edges skip frames. They move too slowly for it to show.
const THUMBNAILS_PER_FRAME = 16;
const EDGES_PER_FRAME = 64;

const [frameElement, diagram] = [byId("diagram-frame"), byId("diagram")];
const wires = new Layer(diagram, () => paintEdges(true));
const showTip = tooltip(diagram);
/** @type {Node[][]} By layer and unit. */
let nodes = [];
/** @type {(Path2D | null)[]} */
let paths = [];
/** @type {ReturnType<typeof featureRow>[]} */
let rows = [];
let room = { width: 0, height: 0 };
let shapeBuilt = "";
let drawn = { widths: new Int8Array(), dropped: "", skipped: 0 };
let turn = 0;

/** @template {HTMLElement} Placed @param {Placed} element @param {number} x @param {number} y */
function put(element, x, y) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  return element;
}

/** @param {Scene} scene @param {[number, number]} place @returns {Node} */
function unitNode(scene, place) {
  const label = unitName(scene, place);
  const [canvas, bias] = [h("canvas"), h("span", { class: "bias", "aria-hidden": "true" })];
  const hidden = place[0] < scene.layers.length - 1;
  const attributes = { class: "node", "aria-label": label, "aria-haspopup": "dialog", "data-key": label };
  const button = h("button", { ...attributes, ...(hidden ? spotlights({ label }, place) : {}) }, canvas, bias);
  button.onclick = () => state.scene && openWeights(state.scene, place, button);
  return { button, canvas, bias };
}

/** @param {Scene} scene @param {Layout} layout */
function build(scene, layout) {
  const { node, units, features, firstWide } = layout;
  const title = (/** @type {string} */ text, /** @type {number} */ x) => put(h("span", { class: "column-title" }, text), x + node / 2, 2);
  const note = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
    put(h("span", { class: "beneath" }, text), x + node / 2, y);

  nodes = units.map((column, layer) => column.map((_, unit) => unitNode(scene, [layer, unit])));
  const columns = units.flatMap((column, layer) => {
    const [{ x }, { units: size }, isOutput] = [column[0], scene.layers[layer], layer === units.length - 1];
    const heading = isOutput ? "Output" : state.hidden.has("hidden") ? `Layer ${layer + 1}` : "";
    const names = isOutput && size > 1 ? column.map(({ y }, unit) => put(h("span", { class: "output-name" }, className(scene, unit)), x + node + 5, y)) : [];
    return [
      heading ? title(heading, x) : put(unitsControl(layer, size), x + node / 2, 2),
      ...column.map(({ y }, unit) => put(nodes[layer][unit].button, x, y)),
      ...names,
      size > column.length && note(`${count(size - column.length)} more`, x, column[column.length - 1].y + node + 4),
    ];
  });
  rows = features.map((row) => featureRow(row, units.length > 1));
  const wide = firstWide >= 0 && note("Wide", features[0].x, features[firstWide].y - 19);
  fill(diagram, wires.canvas, title("Features", features[0].x), ...rows.map(({ element }) => element), wide, ...columns);
  diagram.classList.toggle("cramped", layout.spacing < 120);
  diagram.classList.toggle("long-names", layout.longNames);
  diagram.style.cssText = `--node: ${node}px; width: ${layout.width}px; height: ${layout.height}px`;
}

/** New rows for the same network need only new pictures, which is far quicker than new elements. */
function show() {
  const { scene, hidden } = state;
  if (!scene || room.height <= 0) {
    [nodes, shapeBuilt] = [[], ""];
    return;
  }
  const arrange = (/** @type {number} */ width) => layOut(scene, ownFormulas(scene), { ...room, width }, hidden.has("features"));
  let layout = arrange(room.width);
  if (layout.height > room.height + 1) layout = arrange(room.width - SCROLLBAR);
  const parts = [layout, scene.layers, scene.target.classes, hidden.has("hidden")];
  const shape = JSON.stringify(parts, (key, value) => (key === "picture" ? Boolean(value) : value));
  if (shape !== shapeBuilt) build(scene, layout);
  shapeBuilt = shape;
  paths = edgePaths(scene, layout);
  layout.features.forEach(({ tile }, index) => rows[index].showPicture(tile.picture));
  setText(byId("model-size"), `${count(scene.parameters)} parameters`);
  paintNodes(true);
  paintEdges(true);
}

function paintNodes(afresh = false) {
  const { scene, frame, thumbnails } = state;
  if (!scene || !frame || !nodes.length) return;
  const hidden = nodes.slice(0, -1).flat();
  const turns = afresh || !frame.playing ? 1 : Math.ceil(hidden.length / THUMBNAILS_PER_FRAME);
  turn = (turn + 1) % (turns || 1);
  hidden.forEach(({ button, canvas }, index) => {
    const due = Math.floor((index * turns) / hidden.length) === turn;
    if (thumbnails && due) paintThumbnail(canvas, sliceOf(thumbnails, index), THUMBNAIL_TOP);
    button.classList.toggle("dropped", frame.dropped?.includes(index) ?? false);
  });
  if (frame.focus) return;
  const [grid, { height }] = [gridOf(frame, "map"), scene.plane];
  nodes[nodes.length - 1].forEach(({ canvas }, unit) => {
    if (!height) return paintPrediction(canvas, scene, grid, { size: 40, strength: 0.9, only: grid.outputs > 1 ? unit : undefined });
    const values = curvesOf(scene, grid)[unit].values.map((value) => value - (height.low + height.high) / 2);
    paintThumbnail(canvas, { ...grid, values }, (height.high - height.low) / 2);
  });
}

function paintEdges(afresh = false) {
  const { scene, frame } = state;
  if (!scene || !frame || !nodes.length) return;
  if (!afresh && frame.playing && ++drawn.skipped < paths.length / EDGES_PER_FRAME) return;
  const [widths, dropped] = [Int8Array.from(frame.weights, thickness), String(frame.dropped)];
  const moved = (/** @type {number} */ index) => afresh || widths[index] !== drawn.widths[index];
  scene.edges.forEach(({ bias, to }, index) => {
    if (!bias || !moved(index)) return;
    const [dot, value] = [nodes[to[0]][to[1]].bias, frame.weights[index]];
    dot.style.background = value ? signedColour(Math.sign(value) * (0.45 + Math.abs(value))) : "";
    setText(dot, value ? (value < 0 ? "−" : "+") : "");
  });
  if (dropped !== drawn.dropped || paths.some((path, index) => path && moved(index))) {
    const isOff = (/** @type {[number, number] | undefined} */ place) => Boolean(place && nodes[place[0]][place[1]].button.matches(".dropped"));
    drawEdges(wires.clear(), scene.edges, paths, widths, ({ from, to }) => Boolean(frame.dropped) && (isOff(from) || isOff(to)));
  }
  drawn = { widths, dropped, skipped: 0 };
}

/** The edge or the bias under the pointer, as a position in the scene's edges, or -1. @param {MouseEvent} event */
function parameterAt(event) {
  if (event.target === wires.canvas) return edgeAt(wires.pen, paths, pointerIn(event, diagram));
  const over = (/** @type {[number, number]} */ [layer, unit]) => event.composedPath().includes(nodes[layer][unit].button);
  return state.scene?.edges.findIndex(({ bias, to }) => bias && over(to)) ?? -1;
}

diagram.onpointermove = (event) => {
  const { scene, frame } = state;
  const index = nodes.length ? parameterAt(event) : -1;
  wires.canvas.style.cursor = index < 0 ? "" : "pointer";
  if (!scene || !frame || index < 0) return showTip(null);
  const [edge, { x, y }] = [scene.edges[index], pointerIn(event, diagram)];
  showTip(`${edgeName(scene, edge)}: ${edge.parameter === null ? "typically ±" : ""}${brief(frame.weights[index])}`, x, y);
};
diagram.onpointerleave = () => showTip(null);
wires.canvas.onclick = (event) => {
  const { scene } = state;
  const index = parameterAt(event);
  if (!scene || index < 0) return;
  const { to, parameter, feature } = scene.edges[index];
  if (parameter === null) tell("open-feature", feature);
  else openWeights(scene, to, nodes[to[0]][to[1]].button, index);
};

addTab("model", { id: "network", label: "Network" });
new ResizeObserver(() => {
  room = { width: frameElement.offsetWidth - 1, height: frameElement.offsetHeight - 1 };
  show();
}).observe(frameElement, { box: "border-box" });
watch(["scene"], () => state.spotlight && spotlightOn(null));
watch(["scene", "theme", "hidden"], show);
watch(["frame"], () => {
  paintNodes();
  paintEdges();
});
