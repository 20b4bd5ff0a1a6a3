// The map in words, for those who cannot see it.
import { amount, count } from "../../lib/format.js";
import { gridOf } from "../../lib/frames.js";
import { className } from "../wording.js";

/** @import { Frame, Scene } from "../types.js" */

const ACROSS = /** @type {const} */ ([["left", 0.2], ["centre", 0.5], ["right", 0.8]]);
const UP = /** @type {const} */ ([["Top", 0.8], ["Middle", 0.5], ["Bottom", 0.2]]);

/** @param {Scene} scene @param {Frame} frame */
export function describeMap(scene, frame) {
  const { values, outputs, rows, columns } = gridOf(frame, "map");
  const predicted = (/** @type {number} */ up, /** @type {number} */ across) => {
    const cell = Math.floor(up * rows) * columns + Math.floor(across * columns);
    const each = Array.from({ length: outputs }, (_, output) => values[output * rows * columns + cell]);
    if (scene.colours) return amount(each[0] * scene.map.step + scene.map.zero, scene.target.unit);
    return className(scene, outputs > 1 ? each.indexOf(Math.max(...each)) : +(each[0] > 0));
  };
  const line = (/** @type {number} */ up) => ACROSS.map(([name, across]) => `${name} ${predicted(up, across)}`).join(", ");
  const regions = rows === 1 ? `From the ${line(0)}.` : UP.map(([name, up]) => `${name}: ${line(up)}.`).join(" ");
  const axes = scene.plane.axes.map(({ name }, index) => `${name} ${index ? "up" : "across"}`).join(" and ");
  const points = `${count(scene.rows.training)} training and ${count(scene.rows.validation)} validation rows`;
  return `Predicted ${scene.target.name}, with ${axes}, over ${points}. ${regions}`;
}
