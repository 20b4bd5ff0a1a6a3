// One student's run, large: map, curves, diagnosis and settings.
import { Layer } from "../lib/canvas.js";
import { colour, onThemeChange } from "../lib/colours.js";
import { drawAxes, labelEnds } from "../lib/curves.js";
import { fill, h, setText } from "../lib/dom.js";
import { count, loss } from "../lib/format.js";
import { openDialog } from "../lib/overlays.js";
import { drawFrame, drawPoints, plotOf } from "../playground/map/drawing.js";
import { reading } from "../playground/wording.js";
import { drawLosses, drawPrediction, pictureIn } from "./pictures.js";
import { boot, nameOf, on, watchStudents } from "./room.js";

/** @import { Picture } from "../class/types.js" */
/** @import { Report, Spec } from "../playground/types.js" */

const MARGIN = 52;
const SETTINGS = ["dataset", "features", "wide", "hidden", "activation", "optimizer", "learning_rate", "batch_size", "dropout", "l1", "l2"];

/** @type {Picture | null} */
let picture = null;
/** @type {string | null} */
let student = null;
const mapBox = h("div", { class: "large-map", role: "img", "aria-label": "Prediction map" });
const chartBox = h("div", { class: "large-chart", role: "img", "aria-label": "Loss curves" });
const [map, chart] = [new Layer(mapBox, draw), new Layer(chartBox, draw)];
const [verdict, settings] = [h("p", { class: "large-verdict" }), h("dl", { class: "large-settings" })];

function draw() {
  const [pen, chartPen] = [map.clear(), chart.clear()];
  if (!picture || !map.width || !chart.width) return;
  const { scene, losses } = picture;
  const side = Math.min(map.width - MARGIN, map.height - 32);
  const plot = plotOf(scene, { left: MARGIN, top: 2, width: side, height: side });
  if (!scene.plane.height) drawPrediction(pen, picture, plot, 256);
  drawFrame(pen, scene, plot, MARGIN);
  drawPoints(pen, scene, plot);
  if (scene.plane.height) drawPrediction(pen, picture, plot, 256);

  const axes = drawAxes(chartPen, { left: 46, top: 8, width: chart.width - 156, height: chart.height - 30 }, [losses], { log: false, time: "epoch" });
  drawLosses(chartPen, axes, losses);
  labelEnds(chartPen, axes, [
    { text: "Training loss", colour: colour.ink, loss: losses.at(-2) ?? NaN },
    { text: "Validation loss", colour: colour.validation, loss: losses.at(-1) ?? NaN },
  ]);
}

/** @param {string} name @param {any} value */
const inWords = (name, value) => (name === "dataset" && !(value in boot.datasets) ? "A table" : reading(name, value));

/** @param {Report} report @param {Spec} spec */
function describe({ epoch, train, validation, diagnosis }, spec) {
  chartBox.ariaLabel = `At epoch ${count(epoch)}, training loss is ${loss(train.loss)} and validation loss is ${loss(validation?.loss)}.`;
  fill(verdict, h("b", {}, `${diagnosis.title}.`), " ", diagnosis.message);
  const used = SETTINGS.filter((name) => spec[name] && (name !== "wide" || spec.wide.length));
  const rows = [["Epoch", count(epoch)], ["Training loss", loss(train.loss)], ["Validation loss", loss(validation?.loss)]];
  rows.push(...used.map((name) => [boot.fields[name].title, inWords(name, spec[name])]));
  fill(settings, ...rows.map(([term, value]) => h("div", {}, h("dt", {}, term), h("dd", {}, value))));
}

on("frame", (frame) => {
  const { large } = frame.pictures;
  if (student && frame.statuses[student] === null) verdict.prepend("They have just left. ");
  if (!large || large.id !== student || !(large.scene ?? picture)) return;
  picture = pictureIn(frame, "large", picture);
  describe(large.report, large.spec);
  draw();
});
onThemeChange(draw);

/** @param {string} id */
export function openLarge(id) {
  [student, picture] = [id, null];
  setText(verdict, "Their run appears here while their page is open.");
  fill(settings);
  draw();
  const dialog = openDialog(nameOf(id), { width: 1120 }, h("div", { class: "large" }, mapBox, h("div", {}, chartBox, verdict, settings)));
  dialog.addEventListener("close", () => watchStudents({ large: (student = null) }));
  watchStudents({ large: id });
}
