// Where the model goes wrong: predicted against actual values, or a confusion matrix.
import { Layer, rule, write } from "../../lib/canvas.js";
import { colour } from "../../lib/colours.js";
import { fill, h } from "../../lib/dom.js";
import { count, counted } from "../../lib/format.js";
import { followInTab } from "../follow.js";
import { drawFrame, drawMarker, plotOf } from "../map/drawing.js";
import { state, watch } from "../store.js";
import { className, scoreInWords } from "../wording.js";
import { select } from "./controls.js";

/** @import { Scene } from "../types.js" */
/** @typedef {Record<"training" | "validation", {actual: number[], predicted: (number | null)[]}>} Pairs */
/** @typedef {{classes: number[], training: number[][], validation: number[][] | null}} Confusion */

const [MARGIN, BELOW] = [58, 32];

/** Predictions off the scale are drawn at its edge. @param {Layer} layer @param {Scene} scene @param {Pairs} pairs */
function drawPairs(layer, scene, pairs) {
  const actual = [...pairs.training.actual, ...pairs.validation.actual];
  const [least, most] = [Math.min(...actual), Math.max(...actual)];
  const air = 0.06 * (most - least) || 1;
  const [low, high] = [least - air, most + air];
  const span = (/** @type {string} */ word) => ({ name: `${word} ${scene.target.name}`, low, high, categories: null, unit: scene.target.unit });
  const chart = { ...scene, plane: { axes: [span("actual")], height: span("predicted"), held: {} }, bin_edges: {}, empty: null };
  const plot = plotOf(chart, { left: MARGIN, top: 4, width: layer.width - MARGIN - 4, height: layer.height - BELOW - 4 });
  const { pen } = layer;
  drawFrame(pen, chart, plot, MARGIN);
  const radius = actual.length > 400 ? 2.1 : 3.2;
  for (const part of /** @type {const} */ (["training", "validation"])) {
    const style = part === "training" ? { radius, tint: `${colour.ink}a0`, rim: "transparent" } : { radius: radius + 0.4, tint: colour.validation, hollow: true };
    pairs[part].predicted.forEach((predicted, row) => {
      if (predicted !== null) drawMarker(pen, plot.x(pairs[part].actual[row]), plot.y(Math.max(low, Math.min(high, predicted))), style);
    });
  }
  rule(pen, [plot.x(low), plot.y(low), plot.x(high), plot.y(high)], colour.action, 1.5, [5, 4]);
  write(pen, "exactly right", plot.x(high) - 26, plot.y(high) + 8, { colour: colour.action, align: "right", halo: colour.card });
}

/** @param {Scene} scene @param {number[]} classes @param {number[][]} counts */
function matrix(scene, classes, counts) {
  const names = counts.map((_, at) => (at < classes.length ? className(scene, classes[at]) : "all others"));
  const lines = counts.map((line, actual) => {
    const total = line.reduce((sum, rows) => sum + rows);
    const cells = line.map((rows, predicted) => {
      const kind = actual !== predicted ? "wrong" : actual < classes.length ? "right" : null;
      const cell = h("td", { class: kind, title: `${counted(rows, "row")} of ${names[actual]}, predicted as ${names[predicted]}` }, count(rows));
      cell.style.setProperty("--share", String(rows && 0.2 + (0.8 * rows) / total));
      return cell;
    });
    return h("tr", {}, h("th", { scope: "row", title: names[actual] }, names[actual]), ...cells);
  });
  const heads = names.map((name) => h("th", { scope: "col", title: name }, name));
  const top = h("tr", {}, h("th", { rowspan: 2, class: "side-title" }, "Actual"), h("th", { colspan: names.length, scope: "colgroup" }, "Predicted"));
  return h("table", { class: names.length > 5 ? "many" : null }, h("thead", {}, top, h("tr", {}, ...heads)), h("tbody", {}, ...lines));
}

/** @param {HTMLElement} view */
export function mount(view) {
  /** @type {Pairs | Confusion | null} */
  let answer = null;
  const picture = h("div", { class: "pairs", role: "img", "aria-label": "Predicted against actual" });
  const table = h("div", { class: "confusion", role: "region", "aria-label": "Confusion matrix", tabindex: 0 });
  const part = select({ "aria-label": "Rows to count" }, [["validation", "Validation rows"], ["training", "Training rows"]], "validation", draw);
  const note = h("span");
  fill(view, picture, table, h("div", { class: "legend errors-key" }, part, note));
  const layer = new Layer(picture, draw);

  function draw() {
    const { scene, report } = state;
    if (!scene) return;
    layer.clear();
    picture.hidden = Boolean(scene.target.classes);
    table.hidden = part.hidden = !picture.hidden;
    part.options[0].disabled = !scene.rows.validation;
    if (!scene.rows.validation) part.value = "training";
    if (!answer) return [table, note].forEach((element) => fill(element));
    if ("classes" in answer) {
      fill(table, matrix(scene, answer.classes, (part.value === "validation" && answer.validation) || answer.training));
      return fill(note, "Outlined cells are right.");
    }
    if (layer.height > 2 * BELOW) drawPairs(layer, scene, answer);
    const [drawn, all] = [answer.training.actual.length + answer.validation.actual.length, scene.rows.training + scene.rows.validation];
    const sample = drawn < all && `(${count(drawn)} of ${count(all)} rows)`;
    fill(note, h("i", { class: "dot" }), "training", h("i", { class: "dot hollow" }), "validation ", sample);
    const fit = scoreInWords(report?.validation ?? report?.train, scene.target.unit);
    picture.ariaLabel = `Predicted ${scene.target.name} up, against actual across. Perfect predictions lie on the diagonal. ${fit}`;
  }

  watch(["theme"], draw);
  followInTab("errors", "errors", () => ({}), (fresh) => {
    answer = fresh;
    draw();
  });
}
