// What each stage of One step says, with the trainer's numbers filled in.
import { h } from "../../lib/dom.js";
import { brief, count } from "../../lib/format.js";
import { state } from "../store.js";
import { className } from "../wording.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Scene } from "../types.js" */

const MOST_TERMS = 4;
/** @type {Record<string, [string, string]>} What each optimizer multiplies by the rate, and how it gets that. */
const DIRECTIONS = {
  momentum: ["velocity", "Momentum's velocity is 0.9 × the last one, plus"],
  rmsprop: ["direction", "RMSProp's direction divides by the gradient's recent size. It starts from"],
  adam: ["direction", "Adam's direction is the recent mean gradient over its recent size, counting"],
};

/** In brackets if it is negative. @param {number} value */
const term = (value, digits = 3) => (value < 0 ? `(${brief(value, digits)})` : brief(value, digits));
/** @param {string} text @param {string} result */
const sum = (text, result) => h("p", { class: "sum" }, `${text} = `, h("b", {}, result));
/** @param {...Child} text */
const say = (...text) => h("p", {}, ...text);
/** @param {any} step */
const symbolOf = ({ chain }) => (chain.name === "b" || chain.name.startsWith("bias of") ? "b" : "w");

/** @param {any} step @param {Scene} scene */
function batch(step, scene) {
  const rows = step.batch_size === scene.rows.training ? `all ${count(step.batch_size)}` : `${count(step.batch_size)} of the ${count(scene.rows.training)}`;
  const scaled = state.start.standardize ? " Numbers here are standardized, as the trainer sees them." : "";
  return [say(`Step ${count(step.number)} looks at ${rows} training rows, ringed on the map. Follow one of them, with the double ring, through the model.${scaled}`)];
}

/** @param {any} step @param {Scene} scene */
function forward(step, scene) {
  const dropped = step.layers.flatMap((/** @type {any} */ layer) => layer.dropped).length;
  const dropout = dropped ? ` Dropout has silenced ${dropped} (dashed) and scaled up the rest.` : "";
  const how = scene.layers.length > 1 ? "Each unit adds up weight × input, adds its bias, and bends the sum." : "The output adds up weight × input, and adds its bias.";
  const { classes } = scene.target;
  const result = classes ? `As a probability, the output gives ${className(scene, step.target)}, the right answer, ${brief(step.prediction)}.` : `The prediction is ${brief(step.prediction, 4)}.`;
  return [say(how + dropout), say(result)];
}

/** @param {any} step @param {Scene} scene */
function loss(step, scene) {
  const miss = `${brief(step.prediction, 4)} − ${term(step.target, 4)}`;
  const name = state.start.loss;
  let formula = name === "mse" ? `(prediction − target)² = (${miss})²` : `|prediction − target| = |${miss}|`;
  if (scene.target.classes) formula = name === "log" ? `−ln(probability of the right class) = −ln(${brief(step.prediction, 4)})` : `${name === "mse" ? "squared" : "absolute"} miss in the probabilities`;
  return [sum(`loss = ${formula}`, brief(step.loss, 4)), say(`That is for this row. The mean over the batch is ${brief(step.batch_loss, 4)}, and the step will try to lower it.`)];
}

/** @param {any} step */
function outputError({ prediction, target }) {
  const { loss, task } = state.start;
  if (task === "classification") return `output's error = ${loss === "log" ? "its probability − (1 if its class is right, else 0)" : "∂loss/∂output"}`;
  const miss = `(${brief(prediction)} − ${term(target)})`;
  return loss === "mse" ? `output's error = 2 × (prediction − target) = 2 × ${miss}` : `output's error = the sign of ${miss}`;
}

/** @param {any} step */
function backward(step) {
  const { source, slope, onward, error, product } = step.chain;
  const terms = onward.map((/** @type {number[]} */ [weight, next]) => `${term(weight, 2)}×${term(next, 2)}`);
  const carried = (terms.length > MOST_TERMS ? [...terms.slice(0, MOST_TERMS - 1), "…"] : terms).join(" + ");
  const origin =
    slope === null
      ? [say("A unit's error is how fast the loss grows with its weighted sum."), sum(outputError(step), brief(error))]
      : [say("This unit's error = its slope × the sum of (weight × error) over the units it feeds"), sum(`= ${term(slope)} × [${carried}]`, brief(error))];
  return [
    ...origin,
    sum(`∂loss/∂${symbolOf(step)} = input × error = ${term(source)} × ${term(error)}`, brief(product)),
    say(`That is for this row. The mean over the batch is the gradient: `, h("b", {}, brief(step.move.gradient, 4)), "."),
  ];
}

/** @param {any} step @param {Scene} scene */
function update(step, scene) {
  const { before, gradient, penalty, direction, pull, after } = step.move;
  const [symbol, [name, how] = [penalty ? "(gradient + L2's share)" : "gradient", ""]] = [symbolOf(step), DIRECTIONS[step.optimizer]];
  const felt = penalty ? `(${brief(gradient, 4)} + ${term(penalty, 4)})` : term(gradient, 4);
  const numbers = `${brief(before, 6)} − ${brief(step.rate, 4)} × ${how ? term(direction, 4) : felt}${pull ? ` − ${term(pull)}` : ""}`;
  const lines = [sum(`${symbol} ← ${symbol} − rate × ${name}${pull ? " − L1's pull" : ""} = ${numbers}`, brief(after, 6))];
  if (how) lines.push(say(`${how} this gradient, ${felt.replace(/^\((\S+)\)$/, "$1")}.`));
  const pair = (/** @type {number[]} */ [w, b]) => `w = ${brief(w, 5)}, b = ${brief(b, 5)}`;
  if (!step.one_at_a_time) return [...lines, say(`All ${count(scene.parameters)} parameters move at once, each by its own gradient.`)];
  const alike = pair(step.after) === pair(step.one_at_a_time) ? " They differ only when w moves and the batch's inputs do not average 0." : "";
  return [...lines, say("Both at once: ", h("b", {}, pair(step.after)), `. Moving w first, then b: ${pair(step.one_at_a_time)}.${alike}`)];
}

/** @type {Record<string, {label: string, words: (step: any, scene: Scene) => HTMLElement[]}>} */
export const STAGES = {
  batch: { label: "Batch", words: batch },
  forward: { label: "Forward", words: forward },
  loss: { label: "Loss", words: loss },
  backward: { label: "Backward", words: backward },
  update: { label: "Update", words: update },
};

