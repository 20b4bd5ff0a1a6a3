// A sweep's results as a table and a sentence, with links to its runs.
import { byId, fill, h, setText } from "../lib/dom.js";
import { count, counted, loss } from "../lib/format.js";
import { writeLink } from "../lib/links.js";
import { openDialog } from "../lib/overlays.js";
import { boot } from "../playground/store.js";
import { withoutEnd } from "./form.js";

/** @import { Outcome, Spread, Sweep } from "./types.js" */

/** The playground at the moment that this run ended. @param {Sweep} sweep @param {Outcome} run */
export function linkTo(sweep, { fields, status, epoch }) {
  const spec = withoutEnd({ ...sweep.spec, ...fields });
  return `./${writeLink(boot.fields, { spec, epoch: epoch + Number(status === "diverged") })}`;
}

/** @param {Sweep} sweep @param {number} cell */
const labelsOf = ({ axes: [first, second] }, cell) =>
  second ? [first.labels[Math.floor(cell / second.labels.length)], second.labels[cell % second.labels.length]] : [first.labels[cell]];

/** @param {Sweep} sweep @param {number} cell */
const nameOf = (sweep, cell) => labelsOf(sweep, cell).map((label, axis) => `${sweep.axes[axis].label} = ${label}`).join(", ");

/** @param {(string | Node)[]} titles */
const head = (titles) => h("thead", {}, h("tr", {}, ...titles.map((title) => h("th", { scope: "col" }, title))));

/** @param {Sweep} sweep @param {number} cell */
function showRuns(sweep, cell) {
  const row = (/** @type {Outcome} */ run) =>
    h("tr", {},
      h("th", { scope: "row" }, run.error ? `Seed ${run.fields.seed}` : h("a", { href: linkTo(sweep, run) }, `Open seed ${run.fields.seed}`)),
      ...[run.error ?? run.status.replace("_", " "), loss(run.train_loss), loss(run.validation_loss)].map((text) => h("td", {}, text)),
    );
  const table = h("table", { class: "data" }, head(["Run", "Outcome", "Training", "Validation"]), h("tbody", {}, ...sweep.cells[cell].runs.map(row)));
  openDialog(nameOf(sweep, cell), {}, table);
}

/** @param {Spread} spread */
const figures = ({ median, q1, q3 }) => [h("b", {}, loss(median)), median !== null && h("small", {}, ` ${loss(q1)}–${loss(q3)}`)];

/** @param {Sweep} sweep @param {number} index */
function cellRow(sweep, index) {
  const { train_loss, validation_loss, diverged, failed, typical, runs } = sweep.cells[index];
  const [name, isBest] = [nameOf(sweep, index), index === sweep.best];
  const middle = typical === null || runs[typical].error ? null : runs[typical];
  const all = counted(runs.length, "run");
  return h(
    "tr",
    { class: isBest && "best" },
    ...labelsOf(sweep, index).map((label, axis) => h("th", { scope: "row" }, label, isBest && axis === 0 && " (best)")),
    h("td", {}, ...figures(train_loss)),
    h("td", { class: "validation" }, ...figures(validation_loss)),
    h("td", { class: diverged || failed ? "danger" : "muted" }, `${diverged}${failed ? `, and ${failed} failed` : ""}`),
    h("td", {}, runs.length > 0 && h("button", { class: "link", "data-key": `runs ${index}`, "aria-label": `${all}, ${name}`, onclick: () => showRuns(sweep, index) }, all)),
    h("td", {}, middle && h("a", { href: linkTo(sweep, middle), "data-key": `open ${index}`, "aria-label": `Open the middle run, ${name}` }, "Open")),
  );
}

/** @param {Sweep} sweep */
export function account(sweep) {
  const { best, cells, status, done } = sweep;
  const total = (/** @type {"diverged" | "failed"} */ kind) => cells.reduce((sum, cell) => sum + cell[kind], 0);
  const sentences = [sweep.error];
  if (best !== null) {
    const { validation_loss: { median }, train_loss } = cells[best];
    const figure = `a median ${median === null ? "training" : "validation"} loss of ${loss(median ?? train_loss.median)}`;
    sentences.push(`Best${status === "finished" ? "" : " so far"}: ${nameOf(sweep, best)}, with ${figure}.`);
  }
  if (total("diverged")) sentences.push(`Of ${count(done)} runs, ${count(total("diverged"))} diverged: the medians are of the rest.`);
  if (total("failed")) sentences.push(`Some could not start: ${count(total("failed"))} in all.`);
  return sentences.filter(Boolean).join(" ") || "No run has ended yet.";
}

/** @param {Sweep} sweep */
export function drawTable(sweep) {
  setText(byId("account"), account(sweep));
  const losses = ["Training", "Validation"].map((part) => h("span", {}, `${part} median`, h("small", {}, " and quartiles")));
  const titles = [...sweep.axes.map(({ label }) => label), ...losses, "Diverged", "Every seed", "Middle run"];
  fill(byId("cells"), head(titles), h("tbody", {}, ...sweep.cells.map((_, index) => cellRow(sweep, index))));
}
