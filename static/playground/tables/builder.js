// The cross builder: pick columns and bins, see the slots that they make, and add the formula.
import { Refusal } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, counted } from "../../lib/format.js";
import { openDialog } from "../../lib/overlays.js";
import { placeFeature } from "../network/features.js";
import { ask } from "../socket.js";
import { select } from "./controls.js";
import { isTable, tableScene } from "./scene.js";

/** @import { Scene } from "../types.js" */
/** @import { TableScene } from "./types.js" */

/** @type {[string, string][]} */
const CUTS = [["width", "equal widths"], ["quantile", "equal counts"], ["none", "as a number"]];

/** One column's line. `factor` gives its part of the formula, if it is ticked.
 * @param {TableScene["columns"][number]} column @param {() => void} changed */
function columnRow({ name, formula = name, kind }, changed) {
  const tick = h("input", { type: "checkbox", onchange: changed });
  const touch = () => {
    tick.checked = true;
    bins.hidden = word.hidden = cut.value === "none";
    changed();
  };
  const first = isTable() ? "width" : "none";
  const hidden = first === "none";
  const bins = h("input", { type: "number", min: 1, value: 10, hidden, "aria-label": `Bins of ${name}`, oninput: touch });
  const word = h("small", { hidden }, "bins of");
  const cut = select({ "aria-label": `How to use ${name}` }, CUTS, first, touch);
  const controls = kind === "number" ? [bins, word, cut] : [h("small", {}, "a slot for each category")];
  const factor = () => {
    if (!tick.checked) return [];
    if (kind !== "number" || cut.value === "none") return [formula];
    return [`bin(${formula},${bins.value || 0}${cut.value === "quantile" ? ",quantile" : ""})`];
  };
  return { factor, element: h("li", {}, h("label", {}, tick, h("span", { title: name }, name)), ...controls) };
}

/** @param {{one_hot: boolean, slots: number, filled: number, lone: number, strays: number}} answer @param {Scene["rows"]} rows */
function account({ one_hot: oneHot, slots, filled, lone, strays }, rows) {
  if (!oneHot) return [h("p", {}, h("b", {}, "One number"), " for each row, and no slots.")];
  const remarks = [
    filled < slots ? `The other ${count(slots - filled)} can learn nothing.` : "None is empty.",
    lone && `${counted(lone, "slot")} would learn from a single row.`,
    strays && `Empty slots get ${count(strays)} of the ${count(rows.validation)} validation rows.`,
  ];
  return [
    h("p", {}, h("b", {}, counted(slots, "slot")), ", ", h("b", {}, `${count(filled)} filled`), ` by the ${counted(rows.training, "training row")}.`),
    h("progress", { max: slots, value: filled, "aria-label": "Slots filled" }),
    h("small", {}, remarks.filter(Boolean).join(" ")),
  ];
}

export function openBuilder() {
  const scene = tableScene();
  if (!scene) return;
  const columns = scene.columns.filter(({ name }) => name !== scene.target.name).sort((a, b) => +b.usable - +a.usable);
  const rows = columns.map((column) => columnRow(column, preview));
  const formula = () => rows.flatMap(({ factor }) => factor()).join("*");
  const [written, outcome] = [h("code"), h("div", { role: "status" })];
  const buttons = [
    h("button", { hidden: scene.layers.length < 2, "data-control": "wide", title: "Wire it straight to the output", onclick: () => add("wide") }, "Add as wide"),
    h("button", { class: "primary", onclick: () => add("features") }, "Add feature"),
  ];
  let ready = false;
  const setReady = (/** @type {boolean} */ now) => {
    ready = now;
    for (const button of buttons) button.ariaDisabled = String(!now);
  };
  const refuse = (/** @type {unknown} */ error) => {
    if (!(error instanceof Refusal)) throw error;
    setReady(false);
    fill(outcome, h("p", { class: "fault" }, error.message));
  };

  async function preview() {
    const asked = (written.textContent = formula());
    setReady(Boolean(asked));
    fill(outcome, h("p", { class: "muted" }, asked ? "Counting the slots…" : "Tick two or more columns to cross them, or one to cut it into bins."));
    if (!asked || !scene) return;
    try {
      const answer = await ask("cross", { formula: asked });
      if (answer && asked === formula()) fill(outcome, ...account(answer, scene.rows));
    } catch (error) {
      if (asked === formula()) refuse(error);
    }
  }

  /** @param {"features" | "wide"} place */
  async function add(place) {
    if (!ready) return;
    try {
      await placeFeature(formula(), place);
      dialog.close();
    } catch (error) {
      refuse(error);
    }
  }

  const dialog = openDialog(
    "Build a cross",
    { class: "builder", width: 540 },
    h("p", { class: "muted" }, "A cross has a slot for every combination of its bins and categories, and each slot learns its own weight."),
    h("ul", { "aria-label": "Columns" }, ...rows.map(({ element }) => element)),
    h("div", { class: "outcome" }, written, outcome),
    h("footer", {}, ...buttons),
  );
  preview();
}
