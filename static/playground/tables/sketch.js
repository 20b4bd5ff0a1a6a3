// The points drawn and erased by hand. Edits show at once, and the run is reopened on them at the same epoch.
import { Refusal } from "../../lib/api.js";
import { openRun, runOnShow, same } from "../run.js";
import { state, tell, watch } from "../store.js";

/** @typedef {{values: Record<string, number | string>, part?: string}} Point */
/** @typedef {{drawn: Point[], erased: number[]}} Sketch */

/** @type {Sketch | null} Edits that the run does not have yet. */
let ahead = null;
/** @type {Sketch[]} */
let history = [];
let [sending, stroking, remembered] = [false, false, false];
let sheet = "";

/** @returns {Sketch} */
export const confirmed = () => ({ drawn: state.start.drawn ?? [], erased: state.start.erased ?? [] });
export const sketch = () => ahead ?? confirmed();
export const canUndo = () => history.length > 0;

async function send() {
  // A long run takes a while to replay. Starting again for every point would get nowhere, so wait for the stroke's end.
  if (sending || !ahead || (stroking && state.frame?.goal !== undefined)) return;
  const [sent, run] = [ahead, runOnShow()];
  sending = true;
  try {
    await openRun({ ...run, spec: { ...run.spec, ...sent } }, state.playing);
    if (ahead === sent) ahead = null;
  } catch (error) {
    ahead = null;
    if (same(history.at(-1), confirmed())) history.pop();
    const lastRow = error instanceof Refusal && error.field === "drawn" && error.message.includes("no training rows");
    throw lastRow ? new Refusal({ cause: "A model needs one training point at least. Draw another before erasing the last." }) : error;
  } finally {
    sending = false;
    tell("sketch-changed", sketch());
    send();
  }
}

/** @param {Sketch} next */
function show(next) {
  ahead = next;
  tell("sketch-changed", next);
  send();
}

/** All the edits of one stroke are undone together. @param {Partial<Sketch>} fields */
export function edit(fields) {
  if (!remembered) history.push(sketch());
  remembered = stroking;
  show({ ...sketch(), ...fields });
}

/** @param {boolean} down */
export function setStroking(down) {
  [stroking, remembered] = [down, false];
  send();
}

export function undo() {
  const earlier = history.pop();
  if (earlier) show(earlier);
}

watch(["start"], () => {
  const now = JSON.stringify(["dataset", "target", "task"].map((field) => state.start[field]));
  if (now !== sheet) [sheet, history, ahead] = [now, [], null];
});
