// For a table: what to predict, which columns the map shows, and the values at which it holds the others.
import { byId, fill, h } from "../../lib/dom.js";
import { restart, setView } from "../run.js";
import { boot, state, watch } from "../store.js";
import { showTab } from "../tabs.js";
import { named, select } from "./controls.js";
import { isTable, tableScene } from "./scene.js";

const about = "Choose what to predict, the map's axes, and where other columns are held";
const button = h("button", { class: "quiet opens", id: "columns", popovertarget: "columns-menu", "data-control": "columns", title: about }, "Columns");
const menu = h("div", { popover: "", class: "menu columns-menu", id: "columns-menu", role: "dialog", "aria-label": "Columns" });
const heldLine = h("p", { class: "held", id: "held" });
byId("prediction-tools").append(button, menu);

/** A refused choice goes back to what it was. @param {Promise<unknown>} change */
const attempt = (change) =>
  change.catch((error) => {
    showMenu();
    throw error;
  });

/** @param {string[]} axes @param {object} held */
function look(axes, held) {
  showTab("prediction", "map");
  return attempt(setView(axes, held));
}

/** Features, drawn points and the row count all belong to the old target. @param {string} target */
const predict = (target) =>
  attempt(restart({ target, task: null, loss: null, features: null, wide: null, drawn: null, erased: null, samples: null }));

/** @param {number | string} value */
const rounded = (value) => (typeof value === "number" ? +value.toPrecision(6) : value);

function showMenu() {
  const scene = tableScene();
  if (!scene) return;
  const { target, plane, columns, categories } = scene;
  const axes = plane.axes.map(({ name }) => name);
  const inputs = named(columns.map(({ name }) => name).filter((name) => name !== target.name));
  const row = (/** @type {string} */ label, /** @type {HTMLElement} */ control, /** @type {string} */ name, help = label) => {
    control.dataset.key = `${name} ${label}`;
    control.ariaLabel = label;
    return h("label", { "data-control": name, title: help }, h("span", {}, label), control);
  };
  /** Choosing the other axis's column swaps the two. @param {number} side */
  const chooseAxis = (side) => (/** @type {string} */ name) => {
    const next = axes.map((other) => (other === name ? axes[side] : other));
    next[side] = name;
    return look(next.filter(Boolean), plane.held);
  };
  const held = Object.entries(plane.held).map(([name, value]) => {
    const hold = (/** @type {string | number | null} */ at) => look(axes, { ...plane.held, [name]: at });
    const number = () => h("input", { type: "number", step: "any", value: rounded(value), onchange: ({ target }) => hold(target.value === "" ? null : +target.value) });
    return row(name, typeof value === "string" ? select({}, named([...new Set([...categories[name], value])]), value, hold) : number(), "held");
  });
  const isNumber = columns.some(({ name, kind }) => name === target.name && kind === "number");
  const tasks = Object.entries(boot.fields.task.choices);
  fill(
    menu,
    row("Predict", select({}, named(columns.map(({ name }) => name)), target.name, predict), "target", boot.fields.target.help),
    isNumber && row("Task", select({}, tasks, scene.spec.task, (task) => attempt(restart({ task, loss: null }))), "task", boot.fields.task.help),
    h("h2", {}, "The map"),
    row("Across", select({}, inputs, axes[0], chooseAxis(0)), "axes", "The column along the bottom of the map"),
    row("Up", select({}, [...inputs, ["", "(the prediction)"]], axes[1] ?? "", chooseAxis(1)), "axes", "The column up the side, or the prediction as a curve"),
    held.length > 0 && h("h2", {}, "Other features are held at"),
    ...held,
    held.length > 0 && h("button", { class: "link", "data-key": "usual", "data-control": "held", onclick: () => look(axes, {}) }, "Back to typical values"),
  );
}

watch(["scene"], () => {
  button.hidden = !isTable();
  if (isTable()) showMenu();
  else menu.hidePopover();
  const held = Object.entries((isTable() && state.scene?.plane.held) || {});
  heldLine.textContent = `Holding ${held.map(([name, value]) => `${name} ${rounded(value)}`).join(", ")}`;
  heldLine.title = `${heldLine.textContent}. Each point has its own values, so it can differ from the colour behind it.`;
  if (held.length) byId("map-above").append(heldLine);
  else heldLine.remove();
});
