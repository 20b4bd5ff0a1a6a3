// A tic-tac-toe board to click, with the live prediction and the features that drive it.
import { fill, h, setText } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { followInTab } from "../follow.js";
import { allowed } from "../restrictions.js";
import { change } from "../run.js";
import { state, watch } from "../store.js";
import { className } from "../wording.js";
import { signed, signedBar } from "./controls.js";
import { tableScene } from "./scene.js";

/** @import { Scene } from "../types.js" */
/** @typedef {{probabilities: number[], winner: number, rival: number, drivers: {columns: string[], effect: number}[]}} Drivers */

const CELLS = [..."123"].flatMap((row) => [..."abc"].map((column) => column + row));
const MARKS = ["empty", "X", "O"];
const DRIVERS_SHOWN = 5;

/** @type {Record<string, string>} */
let marks = { ...Object.fromEntries(CELLS.map((cell) => [cell, "empty"])), a1: "X", b2: "X", c3: "X", b1: "O", c2: "O" };
let refresh = async () => {};

/** @param {Record<string, string>} given "X" or "O" by cell, such as a1. Other cells are empty. */
function setBoard(given) {
  marks = Object.fromEntries(CELLS.map((cell) => [cell, given[cell] ?? "empty"]));
  return refresh();
}

function missingLines() {
  const used = [...state.settings.features, ...state.settings.wide].map((formula) => formula.replaceAll(" ", ""));
  return (tableScene()?.lines ?? []).map((cells) => cells.join("*")).filter((formula) => !used.includes(formula));
}

/** @param {Scene} scene @param {Drivers} answer */
function chances(scene, { probabilities, winner }) {
  const line = (/** @type {number} */ index) => {
    const name = className(scene, index);
    const bar = h("progress", { value: probabilities[index], "aria-label": `Chance of ${name}` });
    return h("li", { class: index === winner ? "winner" : null }, h("span", {}, name), bar, h("span", {}, percent(probabilities[index])));
  };
  return h("ul", {}, ...probabilities.map((_, index) => line(index)));
}

/** @param {Scene} scene @param {Drivers} answer */
function reasons(scene, { drivers, winner, rival }) {
  const strongest = drivers.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect)).slice(0, DRIVERS_SHOWN);
  const reach = Math.abs(strongest[0].effect);
  if (!reach) return [h("p", { class: "muted" }, `No feature has an opinion yet.${allowed("train") ? " Press Train." : ""}`)];
  const lines = strongest.map(({ columns, effect }) =>
    h("tr", {}, h("th", { scope: "row" }, columns.join(" × ")), h("td", {}, columns.map((cell) => (marks[cell] === "empty" ? "–" : marks[cell])).join(" ")), h("td", {}, h("div", {}, signed(+effect.toFixed(2)), signedBar(effect / reach)))),
  );
  const about = { title: "How much of the lead, in logits, would be lost without each feature" };
  return [h("table", { class: "data" }, h("caption", about, `Why ${className(scene, winner)} rather than ${className(scene, rival)}`), h("tbody", {}, ...lines))];
}

/** @param {HTMLElement} view */
export function mount(view) {
  const turn = (/** @type {string} */ cell) => setBoard({ ...marks, [cell]: MARKS[(MARKS.indexOf(marks[cell]) + 1) % 3] });
  const squares = CELLS.map((cell) => h("button", { "data-cell": cell, title: "Press for X, again for O, and again to empty it", onclick: () => turn(cell) }));
  const [verdict, odds, why] = [h("h2", { id: "board-verdict" }), h("div"), h("div", { class: "reasons", id: "board-drivers" })];
  const addLines = async () => {
    await change({ features: [...state.settings.features, ...missingLines()] });
    squares[0].focus();
  };
  const about = "One cross for each row, column and diagonal, with a slot for every way to fill it";
  const lines = h("button", { class: "accent", "data-control": "line-crosses", title: about, onclick: addLines }, "Add the eight line crosses");
  fill(
    view,
    h("div", { class: "game" }, h("div", { class: "squares", role: "group", "aria-label": "Board" }, ...squares), h("div", { class: "chances" }, verdict, odds)),
    why,
    h("footer", { class: "tools" }, h("button", { onclick: () => setBoard({}) }, "Clear board"), lines),
  );

  /** @param {Drivers | null} answer */
  function show(answer) {
    const scene = /** @type {Scene} */ (state.scene);
    const driving = answer && answer.drivers[0].effect > 0 ? answer.drivers[0].columns : [];
    squares.forEach((square, at) => {
      const [cell, mark] = [CELLS[at], marks[CELLS[at]]];
      square.ariaLabel = `${cell}: ${mark}`;
      square.dataset.mark = mark;
      square.classList.toggle("driving", driving.includes(cell));
    });
    const even = answer?.probabilities.every((chance) => chance === answer.probabilities[0]);
    setText(verdict, !answer ? "" : even ? "No guess yet" : `Predicted winner: ${className(scene, answer.winner)}`);
    fill(odds, answer && chances(scene, even ? { ...answer, winner: -1 } : answer));
    fill(why, ...(answer ? reasons(scene, answer) : []));
  }

  show(null);
  watch(["settings"], () => (lines.hidden = !missingLines().length));
  refresh = followInTab("board", "drivers", () => (tableScene()?.lines ? { row: marks } : null), show);
}
