// A run as a link: the spec and the epoch in its query, and anything bulky after the #.
import { Refusal } from "./api.js";

/** @import { Boot, Run, Spec } from "../playground/types.js" */
/** @typedef {Boot["fields"]} Fields */

const BULKY = ["drawn", "erased", "changes"];
export const MOMENT = ["epoch", "batch"];

/** The query and fragment that open a run. @param {Fields} fields @param {Run} run @param {URLSearchParams} [more] */
export function writeLink(fields, { spec, changes = [], epoch = 0, batch = 0 }, more) {
  const [query, fragment] = [new URLSearchParams(more), new URLSearchParams()];
  for (const [name, value] of Object.entries({ ...spec, changes })) {
    if (BULKY.includes(name)) {
      if (value.length) fragment.set(name, JSON.stringify(value));
    } else if (fields[name].items === "string" && value.length) {
      for (const formula of value) query.append(name, String(formula));
    } else query.set(name, String(value));
  }
  if (epoch) query.set("epoch", String(epoch));
  if (batch) query.set("batch", String(batch));
  const readable = (/** @type {URLSearchParams} */ part) => String(part).replaceAll("%2C", ",");
  return (query.size ? `?${readable(query)}` : "") + (fragment.size ? `#${readable(fragment)}` : "");
}

/** Values stay text where they can: the server reads them, and names any that are wrong.
 * @param {Fields} fields @param {URL} address @returns {Run} */
export function readLink(fields, { searchParams: query, hash }) {
  /** @type {Spec} */
  const spec = {};
  const typed = (/** @type {string} */ text) => (text.trim() && Number.isFinite(+text) ? +text : text);
  for (const [name, { type, items }] of Object.entries(fields)) {
    const text = query.get(name);
    if (text === null) continue;
    if (items === "string") spec[name] = query.getAll(name).filter(Boolean);
    else if (type === "array") spec[name] = text.split(",").filter(Boolean).map(typed);
    else if (type === "boolean") spec[name] = { true: true, false: false }[text] ?? text;
    else spec[name] = type === "string" ? text : typed(text);
  }
  const fragment = new URLSearchParams(hash.slice(1));
  for (const name of BULKY.filter((name) => fragment.has(name))) {
    try {
      spec[name] = JSON.parse(fragment.get(name) ?? "");
    } catch {
      throw new Refusal({ field: name, cause: "This part is damaged, or has been cut short." });
    }
  }
  const { changes, ...rest } = spec;
  const [epoch, batch] = MOMENT.map((name) => /** @type {number} */ (typed(query.get(name) ?? "0")));
  return { spec: rest, changes, epoch, batch };
}
