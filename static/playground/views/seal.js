// The sealed test set: asking to see it, and what to make of the answer.
import { byId, h, setText } from "../../lib/dom.js";
import { count, loss } from "../../lib/format.js";
import { confirmed, openDialog } from "../../lib/overlays.js";
import { pause } from "../run.js";
import { ask } from "../socket.js";
import { state, tell, watch } from "../store.js";
import { scoreInWords } from "../wording.js";

/** @import { Scores } from "../types.js" */
/** @typedef {Scores & {reveals: number, advice: string, train: Scores, validation: Scores | null}} Revealed */

/** @type {{model: string, result: Revealed} | null} */
let last = null;

/** A test figure belongs to one model. Once that moves on, the figure is sealed again. */
const modelOnShow = () => JSON.stringify([state.asked, state.changes, state.frame?.epoch, state.frame?.batch]);
const revealedNow = () => (last && last.model === modelOnShow() ? last.result : null);

/** @param {Revealed} result */
function showResult(result) {
  const row = (/** @type {string} */ part, /** @type {string} */ use, /** @type {Scores | null} */ scores) =>
    scores &&
    h(
      "tr",
      { class: scores === result ? "reported" : null },
      h("th", { scope: "row" }, part),
      ...[use, count(scores.rows), loss(scores.loss), scoreInWords(scores, state.scene?.target.unit)].map((cell) => h("td", {}, cell)),
    );
  const head = h("tr", {}, ...["Part", "Used to", "Rows", "Loss", "Score"].map((name) => h("th", { scope: "col" }, name)));
  const rows = [row("Training", "learn", result.train), row("Validation", "tune", result.validation), row("Test", "report", result)];
  const title = result.reveals === 1 ? "The test score" : `The test score: look number ${result.reveals}`;
  openDialog(title, {}, h("table", { class: "data" }, h("thead", {}, head), h("tbody", {}, ...rows)), h("p", {}, result.advice));
}

async function reveal() {
  await pause();
  const model = modelOnShow();
  const result = await ask("reveal");
  if (!result) return;
  last = { model, result };
  show();
  showResult(result);
  tell("revealed", result);
}

async function offer() {
  const known = revealedNow();
  if (known) return showResult(known);
  const kept = `${count(state.scene?.rows.test ?? 0)} test rows have been kept from the model, and from you.`;
  const cost = "They give an honest score just once: any choice that you make after seeing it is tuned to them. Each look is counted.";
  if (await confirmed("Break the seal?", `${kept} ${cost}`, "Reveal", "Keep tuning")) await reveal();
}

function show() {
  const result = revealedNow();
  const empty = state.scene?.rows.test === 0;
  setText(byId("test-loss"), result ? loss(result.loss) : empty ? "–" : "Sealed");
  byId("test-loss").classList.toggle("sealed", !result);
  byId("reveal").hidden = empty;
  setText(byId("reveal"), result ? scoreInWords(result, state.scene?.target.unit) : "Reveal when done");
}

byId("reveal").onclick = offer;
watch(["report", "playing"], show);
