// Inside a one-hot feature: its weights as a grid and as a ranked list, live while it trains.
import { fill, h } from "../../lib/dom.js";
import { count, counted, pretty } from "../../lib/format.js";
import { followInTab } from "../follow.js";
import { unitName } from "../network/weights.js";
import { state, watch } from "../store.js";
import { select, signed, signedBar } from "./controls.js";
import { choiceName, slotGrid } from "./slot-grid.js";

/** @import { Scene } from "../types.js" */
/** @import { Slots } from "./types.js" */

let wanted = "";
let unit = 0;
let reload = () => {};

const oneHot = () => (state.scene?.tiles ?? []).filter(({ slots }) => slots).map(({ formula }) => formula);
const widest = () => state.scene?.tiles.filter(({ slots }) => slots).sort((a, b) => (b.slots ?? 0) - (a.slots ?? 0))[0]?.formula;
const chosen = () => (oneHot().includes(wanted) ? wanted : widest());

/** @param {number | string} feature Its place among the model's features, or its formula. */
export function choose(feature) {
  wanted = typeof feature === "number" ? (state.scene?.tiles[feature]?.formula ?? "") : feature;
  reload();
}

/** @param {Slots} answer @param {string} sign The unit of the weights. */
function rankedTable({ ranked, labels, slots }, sign) {
  const reach = Math.abs(ranked[0].weight ?? 0);
  const lines = ranked.map(({ options, weight, rows }) =>
    h(
      "tr",
      { class: rows ? null : "empty" },
      h("th", { scope: "row" }, options.map(choiceName).join(" × ")),
      h("td", {}, count(rows)),
      h("td", {}, h("div", {}, weight === null ? "empty" : signed(weight, weight ? sign : ""), signedBar((weight ?? 0) / reach))),
    ),
  );
  const heads = [labels.join(" × "), "Rows", "Weight"].map((text) => h("th", { scope: "col" }, text));
  const rest = slots > ranked.length && h("small", {}, `The first ${ranked.length} of ${count(slots)}, by size of weight.`);
  return [h("table", { class: "data" }, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...lines)), rest];
}

/** @param {Slots} answer */
const tally = ({ slots, filled, zeros }) => [
  h("span", {}, h("b", {}, counted(slots, "slot"))),
  h("span", {}, h("i", { class: "swatch filled" }), `${count(filled)} filled`),
  h("span", { title: "No training row falls in these, so they have no weight" }, h("i", { class: "swatch hatched" }), `${count(slots - filled)} empty`),
  h("span", { id: "slot-zeros", title: "An L1 penalty drives weights to exactly zero" }, h("i", { class: "swatch zero" }), `${count(zeros)} at exactly zero`),
];

/** @param {HTMLElement} view */
export function mount(view) {
  const [pickers, summary] = [h("div", { class: "tools" }), h("p", { class: "slot-tally", id: "slot-tally" })];
  const picture = h("div", { class: "slot-grid", role: "img", hidden: true });
  const list = h("div", { class: "slot-list", role: "region", "aria-label": "Slots, by size of weight", tabindex: 0 });
  fill(view, pickers, summary, h("div", { class: "slot-body" }, picture, list));
  const drawGrid = slotGrid(picture);

  function showPickers() {
    const { scene } = state;
    const tile = scene?.tiles.find(({ formula }) => formula === chosen());
    if (!scene || !tile) return;
    const layer = tile.wide ? scene.layers.length - 1 : 0;
    const units = Array.from({ length: scene.layers[layer].units }, (_, index) => unitName(scene, [layer, index]));
    if (unit >= units.length) unit = 0;
    const chooseUnit = (/** @type {string} */ value) => {
      unit = +value;
      refresh();
    };
    fill(
      pickers,
      select({ "aria-label": "Feature", "data-key": "feature" }, oneHot().map((formula) => [formula, pretty(formula)]), tile.formula, choose),
      units.length > 1 && h("small", {}, "into"),
      units.length > 1 && select({ "aria-label": "Weights into", "data-key": "unit" }, units.map((name, at) => [String(at), name]), String(unit), chooseUnit),
    );
  }

  /** @param {Slots | null} answer */
  function show(answer) {
    const scene = /** @type {Scene} */ (state.scene);
    const sign = answer?.layer === scene.layers.length - 1 ? scene.target.unit : "";
    fill(summary, ...(answer ? tally(answer) : []));
    fill(list, ...(answer ? rankedTable(answer, sign) : []));
    if (answer) picture.hidden = !answer.grid;
    drawGrid(answer, sign);
  }

  watch(["scene"], showPickers);
  const refresh = followInTab("slots", "slots", () => (chosen() ? { formula: chosen(), unit } : null), show);
  reload = () => {
    showPickers();
    refresh();
  };
}
