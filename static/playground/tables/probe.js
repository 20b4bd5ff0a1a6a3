// Pointing at a table's map reads it: the prediction there, and the row under the pointer.
import { byId, pointerIn, tooltip } from "../../lib/dom.js";
import { amount } from "../../lib/format.js";
import { predictionAt } from "../map/reading.js";
import { placeOf } from "../map/drawing.js";
import { plot } from "../map/map.js";
import { state, watch } from "../store.js";
import { className } from "../wording.js";
import { isTable } from "./scene.js";

const REACH = 5; // Pixels.

const map = byId("map");
const showTip = tooltip(map);
/** @type {{x: number, y: number} | null} */
let pointer = null;

function read() {
  const { scene, frame } = state;
  if (!pointer || !plot || !scene || !frame || frame.focus || !isTable()) return showTip(null);
  const [{ x, y }, where] = [pointer, plot];
  const [across, up] = [(x - plot.box.left) / plot.box.width, 1 - (y - plot.box.top) / plot.box.height];
  if (Math.min(across, up) < 0 || Math.max(across, up) >= 1) return showTip(null);
  const { target: values, training } = scene.points;
  const distances = values.map((_, row) => Math.hypot(...placeOf(scene, where, row).map((at, side) => at - [x, y][side])));
  const row = distances.indexOf(Math.min(REACH, ...distances));
  const actual = () => (scene.colours ? amount(values[row], scene.target.unit) : className(scene, values[row]));
  const point = row < 0 ? "" : `\n${row < training ? "Training" : "Validation"} row: ${actual()}`;
  showTip(`Predicted here: ${predictionAt(scene, frame, up, across)}${point}`, x, y);
}

for (const type of /** @type {const} */ (["pointermove", "pointerleave"])) {
  map.addEventListener(type, (event) => {
    pointer = type === "pointermove" && !map.querySelector(".paper") ? pointerIn(event, map) : null;
    read();
  });
}
watch(["report", "scene"], read);
