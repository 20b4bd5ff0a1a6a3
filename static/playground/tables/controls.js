// Small controls and figures that the views of tables share.
import { h } from "../../lib/dom.js";
import { amount } from "../../lib/format.js";

/** @param {Record<string, any>} attributes @param {[string, string][]} choices Values and their labels.
 * @param {string} chosen @param {(value: string) => unknown} choose */
export function select(attributes, choices, chosen, choose) {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { ...attributes, onchange: ({ target }) => choose(target.value) }, ...options);
}

/** @param {string[]} names @returns {[string, string][]} */
export const named = (names) => names.map((name) => [name, name]);

/** @param {number} value @param {string} [unit] */
export const signed = (value, unit = "") => (value > 0 ? "+" : "") + amount(Math.abs(value) < 1 ? +value.toPrecision(2) : value, unit);

/** A number with enough digits to tell it from one `gap` away. @param {number} value @param {number} gap */
export function precisely(value, gap, unit = "") {
  const digits = Math.min(10, Math.max(3, 1 + Math.ceil(Math.log10(Math.abs(value / gap) || 1))));
  if (digits === 3 || !gap) return amount(value, unit);
  return (value < 0 ? "−" : "") + unit + Math.abs(value).toLocaleString("en", { maximumSignificantDigits: digits, useGrouping: Math.abs(value) >= 1e4 });
}

/** A bar from the middle: left and orange for a negative share, right and blue for a positive one. @param {number} share */
export function signedBar(share) {
  const bar = h("span", { class: `signed-bar ${share < 0 ? "below" : "above"}` });
  bar.style.setProperty("--share", String(Math.min(1, Math.abs(share) || 0)));
  return bar;
}
