// The form for a sweep of one's own. Values are typed as text, and the server names any that are wrong.
import { byId, fill, h, inputById, setText } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { writeLink } from "../lib/links.js";
import { boot } from "../playground/store.js";
import { inWords, reading } from "../playground/wording.js";

/** @import { Spec } from "../playground/types.js" */
/** @import { SweepRequest } from "./types.js" */

const NOT_OFFERED = ["target", "task", "split", "drawn", "erased", "seed", "data_seed"];
const MOST_SUGGESTED = 8;
/** @type {Record<string, unknown[]>} For fields with neither stops nor choices. */
const SUGGESTED = {
  dataset: ["xor", "circle", "spiral", "moons"],
  hidden: [[], [2], [4], [8], [8, 8], [16, 16]],
  epochs: [10, 30, 100, 300, 1000],
  standardize: [true, false],
};

const axes = [0, 1].map((index) => ({ field: inputById(`field-${index}`), values: inputById(`values-${index}`), hint: byId(`hint-${index}`) }));
const [seeds, epochs] = [inputById("seeds"), inputById("epochs")];
/** @type {Spec} What the runs have in common. */
let base = {};

/** @param {string} name */
const isFormulas = (name) => boot.fields[name].items === "string";

/** @param {string} name @param {unknown[]} values */
function writeValues(name, values) {
  const write = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.join(isFormulas(name) ? ", " : "-") : String(value ?? "")) || "none";
  return values.map(write).join(isFormulas(name) ? "; " : ", ");
}

/** @param {string} name @param {string} text @returns {unknown[]} */
function readValues(name, text) {
  const split = (/** @type {string} */ whole, /** @type {RegExp} */ gap) => whole.split(gap).map((part) => part.trim()).filter(Boolean);
  const scalar = (/** @type {string} */ word) => (Number.isFinite(+word) ? +word : word === "none" ? null : word);
  if (boot.fields[name].type !== "array") return split(text, /[\s,;]+/).map(scalar);
  const [between, within] = isFormulas(name) ? [/[;\n]/, /,(?![^(]*\))/] : [/[\s,;]+/, /-/];
  return split(text, between).map((list) => (list === "none" ? [] : split(list, within).map(isFormulas(name) ? String : scalar)));
}

/** @param {string} name */
function suggest(name) {
  const { stops, choices } = boot.fields[name];
  if (isFormulas(name)) {
    const formulas = base[name] ?? (name === "wide" ? [] : ["x1", "x2"]);
    return [formulas, formulas.length > 2 ? formulas.slice(0, -1) : [...formulas, formulas.length ? `${formulas[0]}^2` : "x1*x2"]];
  }
  const values = SUGGESTED[name] ?? stops ?? Object.keys(choices);
  return values.filter((_, index) => index % Math.ceil(values.length / MOST_SUGGESTED) === 0);
}

/** @returns {SweepRequest} */
export function readForm() {
  const varied = axes.filter(({ field }) => field.value).map(({ field, values }) => [field.value, readValues(field.value, values.value)]);
  return { spec: { ...base, epochs: +epochs.value }, vary: Object.fromEntries(varied), seeds: +seeds.value };
}

/** What every run has in common, in words. @param {SweepRequest} request */
export function describeBase({ spec, vary }) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    !(name in vary) && !["dataset", "epochs"].includes(name) && value !== null && JSON.stringify(value) !== JSON.stringify(boot.fields[name].default);
  const data = "dataset" in vary ? "" : `${reading("dataset", spec.dataset ?? boot.fields.dataset.default)} data`;
  return [data, inWords(Object.fromEntries(Object.entries(spec).filter(differs))) || "default settings"].filter(Boolean).join(", ");
}

function refresh() {
  const [first, second] = axes;
  if (second.field.value === first.field.value) second.field.value = "";
  for (const option of second.field.querySelectorAll("option")) option.disabled = option.value === first.field.value;
  for (const { field: { value: name }, values, hint } of axes) {
    values.hidden = values.disabled = hint.hidden = !name;
    values.ariaInvalid = null;
    const notation = name === "hidden" ? " Write 8-4 for two layers." : name && isFormulas(name) ? " Put ; between sets." : "";
    if (name) setText(hint, boot.fields[name].help + notation);
  }
  const request = readForm();
  epochs.disabled = "epochs" in request.vary;
  const runs = Object.values(request.vary).reduce((size, values) => size * values.length, request.seeds);
  setText(byId("size"), counted(runs, "run"));
  setText(byId("base"), `Starts from ${describeBase(request)}.`);
  setText(byId("fault"), "");
}

/** @param {Partial<SweepRequest> & {spec: Spec}} request */
export function fillForm({ spec, vary, seeds: seedCount = 10 }) {
  base = spec;
  const varied = Object.entries(vary ?? { learning_rate: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3] }).filter(([name]) => !NOT_OFFERED.includes(name));
  axes.forEach(({ field, values }, index) => {
    const [name, tried] = varied[index] ?? (index ? ["", []] : ["l2", suggest("l2")]);
    [field.value, values.value] = [name, name && writeValues(name, tried)];
  });
  [seeds.value, epochs.value] = [seedCount, spec.epochs ?? boot.fields.epochs.default].map(String);
  byId("base-link").setAttribute("href", `./${writeLink(boot.fields, { spec: withoutEnd(spec) })}`);
  refresh();
}

/** A spec for the playground, where a run goes on until it is paused. @param {Spec} spec */
export const withoutEnd = (spec) => Object.fromEntries(Object.entries(spec).filter(([name, value]) => name !== "epochs" && value !== null));

/** @param {import("../lib/api.js").Refusal} refusal */
export function showFault({ field, message }) {
  setText(byId("fault"), message);
  byId("fault").scrollIntoView({ block: "nearest" });
  const culprit = axes.find((axis) => field === `vary.${axis.field.value}`)?.values;
  if (culprit) Object.assign(culprit, { ariaInvalid: "true" }).focus();
}

axes.forEach(({ field, values }, index) => {
  const offered = Object.entries(boot.fields).filter(([name]) => !NOT_OFFERED.includes(name));
  fill(field, index > 0 && h("option", { value: "" }, "nothing else"), ...offered.map(([value, { title }]) => h("option", { value }, title)));
  field.oninput = () => (values.value = field.value && writeValues(field.value, suggest(field.value)));
});
byId("own").oninput = refresh;
