// Small controls that the descent tabs share.
import { h } from "../../lib/dom.js";
import { edgeName, unitName } from "../network/weights.js";
import { state, watch } from "../store.js";

/** @param {string} control @param {string} label @param {string} title @param {(value: string) => unknown} pick
 * @param {...Node} options */
export function menu(control, label, title, pick, ...options) {
  const select = h("select", { class: "compact", "data-control": control, "aria-label": label, title }, ...options);
  select.onchange = () => pick(select.value);
  return select;
}

/** @param {Record<string, string>} labels By value. */
export const optionsOf = (labels) => Object.entries(labels).map(([value, label]) => new Option(label, value));

/** A menu of the parameters that the network diagram shows.
 * @param {string} control @param {string} label @param {(position: number) => unknown} pick */
export function parameterMenu(control, label, pick) {
  const select = menu(control, label, "Choose a weight or a bias", (value) => pick(+value));
  select.classList.add("parameter");
  watch(["scene"], () => {
    const { scene } = state;
    if (!scene) return;
    const edges = scene.edges.filter((edge) => edge.parameter !== null).sort((a, b) => a.to[0] - b.to[0] || a.to[1] - b.to[1]);
    const name = (/** @type {import("../types.js").Edge} */ edge) =>
      scene.parameters === 2 ? (edge.bias ? "b, the bias" : "w, the weight") : `${unitName(scene, edge.to)}: ${edgeName(scene, edge).replace(/^./, (first) => first.toLowerCase())}`;
    select.replaceChildren(...edges.map((edge) => new Option(name(edge), String(edge.parameter))));
  });
  return select;
}

/** Select a parameter, even one that the diagram leaves out. @param {HTMLSelectElement} select @param {number} position */
export function showParameter(select, position) {
  select.value = String(position);
  if (select.selectedIndex < 0) select.add(new Option(`Parameter ${position}`, String(position), false, true));
}

/** A choice made for a larger model may not exist in this one. @param {number} position */
export const exists = (position) => position < (state.scene?.parameters ?? 0);
