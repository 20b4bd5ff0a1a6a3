// What the views of tables share: staying live, and a few small controls.
import { Refusal } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { amount, count } from "../../lib/format.js";
import { ask } from "../socket.js";
import { state, watch } from "../store.js";

/**
 * Keep a tab's view fed with answers about the moment on show: one question at a time, and none while it is hidden.
 * @param {string} tab @param {string} topic @param {() => object | null} about Null when there is nothing to ask.
 * @param {(answer: any) => void} show Gets null when the last answer no longer holds.
 * @returns {() => Promise<void>} Asks again.
 */
export function follow(tab, topic, about, show) {
  let [asking, due] = [false, false];
  /** @type {number | undefined} */
  let shownRun;
  const showing = () => Object.values(state.tabs).includes(tab);
  async function refresh() {
    const replaying = state.frame?.goal !== undefined; // A question would hold up the commands behind it.
    if (shownRun !== undefined && (shownRun !== state.scene?.run || replaying || !showing())) {
      shownRun = undefined;
      show(null);
    }
    due = asking;
    const [question, run] = [showing() && !replaying && about(), state.scene?.run];
    if (asking || !question) return;
    asking = true;
    try {
      const answer = await ask(topic, question);
      // An answer can overtake the first frame of the run that it is about.
      if (answer && run === state.scene?.run && state.settings.dataset === state.start.dataset) {
        shownRun = run;
        show(answer);
      }
    } catch (error) {
      if (!(error instanceof Refusal) || state.settings.dataset === state.start.dataset) throw error;
    } finally {
      asking = false;
      if (due) refresh();
    }
  }
  watch(["report", "tabs", "scene"], refresh);
  return refresh;
}

/** @param {Record<string, any>} attributes @param {[string, string][]} choices Values and their labels.
 * @param {string} chosen @param {(value: string) => unknown} choose */
export function select(attributes, choices, chosen, choose) {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { ...attributes, onchange: ({ target }) => choose(target.value) }, ...options);
}

/** @param {string[]} names @returns {[string, string][]} */
export const named = (names) => names.map((name) => [name, name]);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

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
