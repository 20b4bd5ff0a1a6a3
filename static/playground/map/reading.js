// The prediction at one place on the map, in words.
import { amount } from "../../lib/format.js";
import { gridOf } from "../../lib/frames.js";
import { className } from "../wording.js";

/** @import { Frame, Scene } from "../types.js" */

/** @param {Scene} scene @param {Frame} frame @param {number} up From 0 to under 1. @param {number} across */
export function predictionAt(scene, frame, up, across) {
  const { values, outputs, rows, columns } = gridOf(frame, "map");
  const cell = Math.floor(up * rows) * columns + Math.floor(across * columns);
  const each = Array.from({ length: outputs }, (_, output) => values[output * rows * columns + cell]);
  if (scene.colours) return amount(each[0] * scene.map.step + scene.map.zero, scene.target.unit);
  return className(scene, outputs > 1 ? each.indexOf(Math.max(...each)) : +(each[0] > 0));
}
