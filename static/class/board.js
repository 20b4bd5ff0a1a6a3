// A challenge's board, for the teacher and for students.
import { all, fill, h } from "../lib/dom.js";
import { count, counted, loss, percent } from "../lib/format.js";

/** @import { Scores } from "../playground/types.js" */
/** @import { Challenge, Standing } from "./types.js" */

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Challenge} challenge */
export function rulesInWords({ constraints: limits }) {
  const most = (/** @type {number | null} */ limit, /** @type {string} */ thing) =>
    limit === null ? [] : [limit ? `at most ${counted(limit, thing)}` : `no ${thing}`];
  const rules = [
    ...most(limits.max_layers, "hidden layer"),
    ...most(limits.max_parameters, "parameter"),
    ...most(limits.max_features, "feature"),
    ...most(limits.max_epochs, "epoch"),
  ];
  return `get the lowest loss${rules.length ? ` with ${new Intl.ListFormat("en").format(rules)}` : ""}.`;
}

/** @param {Scores | null} scores @param {string} kind */
const figure = (scores, kind) =>
  h("td", { class: kind }, h("b", {}, loss(scores?.loss)), scores?.accuracy !== undefined && h("small", {}, ` ${percent(scores.accuracy)}`));

/** @param {Standing} standing */
function movement({ rank, validation_rank: was }) {
  const by = was - rank;
  return h("td", { class: by > 0 ? "rose" : "muted" }, by ? `${by > 0 ? "▲ up" : "▼ down"} ${Math.abs(by)}` : "same");
}

/** @param {Challenge} challenge */
function explanation({ closed, sealed, test_rows: rows, constraints }) {
  const caveat = sealed ? "" : " This table could not be sealed: its test rows can be found elsewhere, so this one is on trust.";
  if (closed) return `Ranked by loss on ${count(rows)} test rows that no model was trained or tuned on. Choosing by validation loss also rewards luck on those rows, and luck does not carry over.${caveat}`;
  return `Ranked by each student's lowest validation loss, from up to ${constraints.max_entries} entries. The final order comes from ${count(rows)} ${sealed ? "sealed " : ""}test rows.${caveat}`;
}

/** Fill `element` with the board. Rows slide from where they were.
 * @param {HTMLElement} element @param {Challenge} challenge @param {Standing[]} standings
 * @param {{own?: string, nameOf?: (id: string) => string}} options */
export function boardTable(element, challenge, standings, { own, nameOf }) {
  const { closed } = challenge;
  const before = new Map(all("[data-student]", element).map((row) => [row.dataset.student, row.offsetTop]));
  const row = (/** @type {Standing} */ standing) =>
    h(
      "tr",
      { "data-student": standing.id, class: standing.id === own ? "own" : null },
      h("td", {}, standing.rank),
      h("th", { scope: "row" }, h("bdi", {}, nameOf?.(standing.id) ?? standing.name), standing.id === own && " (you)"),
      h("td", { class: "detail" }, standing.hidden.join("-") || "linear"),
      ...[standing.parameters, standing.entries].map((value) => h("td", { class: "detail" }, count(value))),
      figure(standing.validation, "validation"),
      closed ? figure(standing.test, "test") : h("td", { class: "muted" }, "Sealed"),
      closed && movement(standing),
    );
  const names = ["Rank", "Name", "Hidden units", "Parameters", "Entries", "Validation loss", "Test loss", ...(closed ? ["Moved"] : [])];
  const head = h("tr", {}, ...names.map((name, at) => h("th", { scope: "col", class: at > 1 && at < 5 ? "detail" : null }, name)));
  const table = h("table", { class: "data" }, h("thead", {}, head), h("tbody", {}, ...standings.map(row)));
  fill(element, h("p", { class: "muted" }, explanation(challenge)), standings.length ? table : h("p", {}, "Nobody has entered yet."));
  const moves = all("[data-student]", element).map((row) => ({ row, by: (before.get(row.dataset.student) ?? row.offsetTop) - row.offsetTop }));
  for (const { row, by } of stillness.matches ? [] : moves) {
    if (by) row.animate({ transform: [`translateY(${by}px)`, "none"] }, { duration: closed ? 1400 : 300, easing: "ease-in-out" });
  }
}
