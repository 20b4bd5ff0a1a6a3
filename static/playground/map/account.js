// The map in words, for those who cannot see it.
import { count } from "../../lib/format.js";
import { predictionAt } from "./reading.js";

/** @import { Frame, Scene } from "../types.js" */

const ACROSS = /** @type {const} */ ([["left", 0.2], ["centre", 0.5], ["right", 0.8]]);
const UP = /** @type {const} */ ([["Top", 0.8], ["Middle", 0.5], ["Bottom", 0.2]]);

/** @param {Scene} scene @param {Frame} frame */
export function describeMap(scene, frame) {
  const line = (/** @type {number} */ up) => ACROSS.map(([name, across]) => `${name} ${predictionAt(scene, frame, up, across)}`).join(", ");
  const regions = scene.plane.height ? `From the ${line(0)}.` : UP.map(([name, up]) => `${name}: ${line(up)}.`).join(" ");
  const axes = scene.plane.axes.map(({ name }, index) => `${name} ${index ? "up" : "across"}`).join(" and ");
  const points = `${count(scene.rows.training)} training and ${count(scene.rows.validation)} validation rows`;
  return `Predicted ${scene.target.name}, with ${axes}, over ${points}. ${regions}`;
}
