// The spec's values, scores and classes, in words.
import { amount, brief, count, percent, pretty } from "../lib/format.js";
import { boot, state } from "./store.js";

/** @import { Scene, Scores, Spec } from "./types.js" */

/** @type {Record<string, (value: any) => string>} */
const READINGS = {
  noise: percent,
  train_share: percent,
  samples: count,
  batch_size: (size) => (size >= (state.scene?.rows.training ?? Infinity) ? "all" : count(size)),
  split: (shares) => shares.map((/** @type {number} */ share) => Math.round(100 * share)).join(" / "),
  hidden: (units) => units.join("-") || "none",
  features: (formulas) => formulas.map(pretty).join(", ") || "none",
  wide: (formulas) => formulas.map(pretty).join(", ") || "none",
  dataset: (name) => boot.datasets[name]?.title ?? "your own",
  drawn: (rows) => count(rows.length),
  erased: (rows) => count(rows.length),
  seed: String,
  data_seed: String,
  standardize: (on) => (on ? "on" : "off"),
};

/** A field's value, as its control shows it. @param {string} name @param {any} value @returns {string} */
export function reading(name, value) {
  if (name in READINGS && value !== null) return READINGS[name](value);
  if (typeof value === "string") return boot.fields[name].choices[value] ?? value;
  return value ? brief(value, 4).replace("−", "-") : "off";
}

/** Such as "dropout 0.2, learning rate 0.1". @param {Spec} fields */
export function inWords(fields) {
  const title = (/** @type {string} */ name) => boot.fields[name].title.replace(/^.(?!\d)/, (first) => first.toLowerCase());
  const names = Object.keys(fields).filter((name) => name in boot.fields);
  return names.map((name) => `${title(name)} ${reading(name, fields[name])}`).join(", ");
}

/** What a loss comes to in everyday terms. @param {Scores | null | undefined} scores @param {string} [unit] */
export function scoreInWords(scores, unit = "") {
  if (!scores) return "";
  if (scores.accuracy !== undefined) return `${percent(scores.accuracy)} correct`;
  const fit = typeof scores.r2 === "number" && scores.r2 > -10 ? `R² ${scores.r2.toFixed(2).replace("-", "−")}` : "";
  const miss = `±${amount(+(scores.rmse ?? 0).toPrecision(2), unit)}`;
  return fit && unit ? `${fit}, ${miss}` : fit || miss;
}

/** @param {Scene} scene @param {number} index */
export function className({ target }, index) {
  const label = target.classes?.[index];
  return typeof label === "number" ? `class ${label}` : String(label);
}
