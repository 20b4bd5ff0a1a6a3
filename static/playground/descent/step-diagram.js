// The network with one example's numbers in it: values going forward, errors coming back, and each layer's gradient.
import { brief, pretty } from "../../lib/format.js";

/** @import { Edge, Scene } from "../types.js" */

const MOST_FEATURES = 8;
const FEW_EDGES = 12; // Up to this many, there is room to write on each.
const [LEFT, TOP, FOOT, NODE_WIDTH, COLUMN] = [64, 18, 20, 54, 66];
const DECADES = 4; // A gradient this many powers of ten below the largest gets an empty bar.

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Short enough for a node. @param {number} value */
const figure = (value) => (value && Math.abs(value) < 0.001 ? value.toExponential(0).replaceAll("-", "−") : brief(value, Math.abs(value) < 0.1 ? 2 : 3));
/** @param {number} value */
const signOf = (value) => (value < 0 ? "negative" : value > 0 ? "positive" : "zero");

/** The edges that stand for one parameter each, in the order of the vector. @param {Scene} scene */
export const listedOf = (scene) => scene.edges.flatMap(({ parameter }) => (parameter === null ? [] : [parameter])).sort((a, b) => a - b);

/** @param {Scene} scene @param {any} step @param {{stage: string, parameter: number, width: number, height: number}} view */
export function drawStep(scene, step, { stage, parameter, width: room, height }) {
  const features = scene.tiles.filter((tile) => tile.used).slice(0, MOST_FEATURES);
  const sizes = [features.length, ...scene.layers.map((layer) => layer.drawn)];
  const width = Math.max(room, LEFT + NODE_WIDTH + 6 + COLUMN * (sizes.length - 1));
  const pitch = Math.min(64, (height - TOP - FOOT) / Math.max(...sizes));
  const xOf = (/** @type {number} */ column) => LEFT + NODE_WIDTH / 2 + (column * (width - LEFT - NODE_WIDTH - 6)) / (sizes.length - 1);
  const yOf = (/** @type {number} */ column, /** @type {number} */ row) => (TOP + height - FOOT) / 2 + (row - (sizes[column] - 1) / 2) * pitch;
  const backwards = stage === "backward" || stage === "update";
  const delay = (/** @type {number} */ column) => `--turn: ${(stage === "backward" ? sizes.length - 1 - column : column) / sizes.length}`;

  const index = new Map(listedOf(scene).map((position, at) => [position, at]));
  /** @type {number[]} */
  const amounts = stage === "backward" ? step.gradient : stage === "update" ? step.after.map((/** @type {number} */ value, /** @type {number} */ at) => value - step.before[at]) : step.before;
  const largest = Math.max(...amounts.map(Math.abs)) || 1;
  const chosen = scene.edges.find((edge) => edge.parameter === parameter);

  /** @type {Element[]} */
  const tags = [];
  const roomy = scene.edges.length <= FEW_EDGES && pitch >= 40 && xOf(1) - xOf(0) > 170;

  /** A parameter's value, gradient or move, as the stage calls for. @param {Edge} edge @param {number} x @param {number} y */
  function tag(edge, x, y) {
    const at = index.get(edge.parameter ?? -1);
    if (!roomy || at === undefined) return [];
    const [name, value] = [edge.bias ? "b" : "w", figure(step.before[at])];
    const text = { backward: `${edge.bias ? "b " : ""}grad ${figure(step.gradient[at])}`, update: `${name} → ${brief(step.after[at], 4)}` }[stage];
    return [svg("text", { x, y, class: "tag" }, text ?? `${name} ${value}`)];
  }

  /** @param {Edge} edge */
  function wire(edge) {
    const [column, row] = edge.from ? [edge.from[0] + 1, edge.from[1]] : [0, edge.feature ?? Infinity];
    if (edge.bias) tags.push(...tag(edge, xOf(edge.to[0] + 1) - 14, yOf(edge.to[0] + 1, edge.to[1]) + 19));
    if (row >= sizes[column]) return [];
    const [x1, y1, x2, y2] = [xOf(column) + NODE_WIDTH / 2, yOf(column, row), xOf(edge.to[0] + 1) - NODE_WIDTH / 2, yOf(edge.to[0] + 1, edge.to[1])];
    const d = `M${x1} ${y1}C${(x1 + x2) / 2} ${y1} ${(x1 + x2) / 2} ${y2} ${x2} ${y2}`;
    // A crossing edge is labelled early, clear of the one that it crosses.
    const crowded = sizes[column] > 1 && sizes[column + 1] > 1;
    const along = crowded ? (y1 === y2 ? [0.5, 0] : [0.24, 0.24]) : [0.5, 0.5];
    tags.push(...tag(edge, x1 + along[0] * (x2 - x1), y1 + along[1] * (y2 - y1) - (y1 !== y2 ? 0 : crowded && row ? -11 : 11)));
    const amount = amounts[index.get(edge.parameter ?? -1) ?? -1] ?? 0;
    const thickness = 0.6 + (3.2 * Math.abs(amount)) / largest;
    const picked = backwards && edge === chosen;
    return [
      ...(picked ? [svg("path", { d, class: "halo", "stroke-width": thickness + 7 })] : []),
      svg("path", { d, class: `wire ${signOf(amount)} ${picked ? "picked" : ""}`, "stroke-width": thickness, style: delay(column + 0.5) }),
      ...(edge.parameter === null ? [] : [svg("path", { d, class: "reach", "data-parameter": edge.parameter })]),
    ];
  }

  /** @param {number} column @param {number} row */
  function node(column, row) {
    const layer = step.layers[column - 1];
    const value = layer ? (stage === "batch" ? null : (backwards ? layer.errors : layer.values)[row]) : step.inputs[row];
    const bias = scene.edges.find((edge) => edge.bias && String(edge.to) === String([column - 1, row]));
    const kinds = ["node", signOf(value ?? 0), layer?.dropped.includes(row) && stage !== "batch" && "dropped", backwards && bias && bias === chosen && "picked"];
    const tall = Math.min(22, pitch - 2);
    return svg(
      "g",
      { class: kinds.filter(Boolean).join(" "), transform: `translate(${xOf(column)} ${yOf(column, row)})`, style: delay(column), "data-parameter": bias?.parameter ?? "" },
      svg("rect", { x: -NODE_WIDTH / 2, y: -tall / 2, width: NODE_WIDTH, height: tall, rx: 6 }),
      svg("text", { class: layer ? "flowing" : "" }, value === null ? "" : figure(value)),
    );
  }

  /** @type {number[]} */
  const gradients = step.layers.map((/** @type {any} */ layer) => layer.gradient_size);
  const bars = gradients.flatMap((size, depth) => {
    const [middle, full] = [(xOf(depth) + xOf(depth + 1)) / 2, Math.min(90, xOf(1) - xOf(0) - 14)];
    const share = Math.max(0, 1 + Math.log10(size / Math.max(...gradients)) / DECADES) || 0;
    const bar = { x: middle - full / 2, y: height - 5, height: 4, rx: 2 };
    return [svg("rect", { ...bar, width: full, class: "gauge" }), svg("rect", { ...bar, width: full * share, class: "level" }), svg("text", { x: middle, y: height - 13, class: "gradient-size" }, brief(size, 2))];
  });
  const last = sizes.length - 1;
  const headings = sizes.map((_, column) => {
    const more = (column ? scene.layers[column - 1].units : step.inputs.length) - sizes[column];
    const name = column ? (column === last ? "Output" : `Layer ${column}`) : "Inputs";
    const kind = column && backwards && xOf(1) - xOf(0) > 120 ? (column === last ? " error" : " errors") : "";
    return svg("text", { x: xOf(column) - (kind && column === last ? 6 : 0), y: 9, class: "note" }, name + kind + (more ? ` +${more}` : ""));
  });
  const short = (/** @type {string} */ text) => (text.length > 8 ? `${text.slice(0, 7)}…` : text);
  const names = features.map((tile, row) => svg("text", { x: LEFT - 5, y: yOf(0, row), class: "note end" }, short(pretty(tile.formula))));
  const showing = { batch: "", forward: "values", loss: "values", backward: "errors", update: "errors" }[stage];
  return svg(
    "svg",
    { width, height, class: stage, role: "img", "aria-label": `The model, with its ${showing || "inputs"} for one row. Gradient size by layer, from the first: ${gradients.map((size) => brief(size, 2)).join(", ")}.` },
    ...scene.edges.flatMap(wire),
    ...sizes.flatMap((size, column) => Array.from({ length: size }, (_, row) => node(column, row))),
    ...tags,
    ...headings,
    ...names,
    svg("text", { x: 0, y: height - 9, class: "note start" }, "Gradient size"),
    ...bars,
  );
}
