// What the map's colours and markers mean.
import { classColour, colour } from "../../lib/colours.js";
import { byId, fill, h } from "../../lib/dom.js";
import { amount } from "../../lib/format.js";
import { state, watch } from "../store.js";
import { className } from "../wording.js";
import { drawMarker } from "./drawing.js";

/** @param {string} name @param {{tint: string, shape?: number, hollow?: boolean}} style */
function entry(name, style) {
  const canvas = h("canvas", { width: 28, height: 28 });
  const pen = canvas.getContext("2d");
  if (pen) drawMarker(pen, 14, 14, { radius: 9.5, ...style });
  return [canvas, h("span", { class: "name", title: name }, name)];
}

/** @param {import("../types.js").Scene} scene */
function colourKey(scene) {
  const { colours, target, plane } = scene;
  if (!colours) return (target.classes ?? []).flatMap((_, index) => entry(className(scene, index), { tint: classColour(index), shape: index }));
  if (plane.height) return [h("b", { class: "accent", "aria-hidden": "true" }, "—"), "prediction"];
  const [low, high] = [-1, 1].map((side) => amount(+(colours[0] + side * colours[1]).toPrecision(2), target.unit));
  return [low, h("span", { class: "ramp", role: "img", "aria-label": `${target.name}, from orange to blue` }), high];
}

let shown = "";
watch(["scene", "theme"], () => {
  const { scene, theme } = state;
  const key = JSON.stringify([scene?.colours, scene?.target.name, scene?.target.classes, Boolean(scene?.plane.height), theme]);
  if (!scene || key === shown) return;
  shown = key;
  const curve = scene.plane.height && scene.colours;
  const training = entry("training", { tint: curve ? colour.ink : colour.muted });
  const validation = entry("validation", { tint: curve ? colour.validation : colour.muted, hollow: true });
  fill(byId("legend"), h("span", {}, ...colourKey(scene)), h("span", {}, ...training, ...validation));
});
