// Reading and setting, by hand, the bias of one unit and the weights that lead into it.
import { h } from "../../lib/dom.js";
import { pretty } from "../../lib/format.js";
import { allowed } from "../restrictions.js";
import { editWeights } from "../run.js";
import { state, watch } from "../store.js";
import { className } from "../wording.js";

/** @import { Edge, Scene } from "../types.js" */

const panel = document.body.appendChild(h("div", { popover: "", class: "menu weights", role: "dialog", "aria-label": "Weights" }));
/** @type {Map<number, HTMLInputElement>} By position in the scene's edges. */
let inputs = new Map();

/** @param {Scene} scene @param {[number, number]} place */
export function unitName(scene, [layer, unit]) {
  if (layer < scene.layers.length - 1) return `Layer ${layer + 1}, unit ${unit + 1}`;
  return scene.layers[layer].units > 1 ? `Output for ${className(scene, unit)}` : "Output";
}

/** @param {Scene} scene @param {Edge} edge */
export function edgeName(scene, { from, feature }) {
  if (feature !== undefined) return `Weight from ${pretty(scene.tiles[feature].formula)}`;
  return from ? `Weight from unit ${from[1] + 1}` : "Bias";
}

function showValues() {
  if (!panel.matches(":popover-open")) return;
  for (const [edge, input] of inputs) {
    if (!input.dataset.typing) input.value = String(+(state.frame?.weights[edge] ?? 0).toPrecision(4));
  }
}

/** @param {Scene} scene @param {[number, number]} place @param {HTMLElement} node @param {number} [chosenEdge] */
export function openWeights(scene, place, node, chosenEdge) {
  inputs = new Map();
  const rows = scene.edges.flatMap((edge, index) => {
    const { parameter } = edge;
    if (String(edge.to) !== String(place) || parameter === null) return [];
    const input = h("input", { type: "number", step: "any", readonly: !allowed("weights") });
    input.oninput = () => (input.dataset.typing = "yes");
    input.onblur = () => delete input.dataset.typing;
    input.onchange = () => {
      delete input.dataset.typing;
      return input.value === "" ? showValues() : editWeights({ [parameter]: +input.value });
    };
    inputs.set(index, input);
    return [h("label", {}, edgeName(scene, edge), input)];
  });
  panel.hidePopover();
  panel.replaceChildren(h("h2", {}, unitName(scene, place)), ...rows);
  panel.showPopover({ source: node });
  showValues();
  const first = inputs.get(chosenEdge ?? NaN) ?? [...inputs.values()][0];
  first.focus();
  first.select();
}

watch(["frame"], showValues);
watch(["scene"], () => panel.hidePopover());
