// Pinned runs: their key under the chart's title, and their maps side by side in the Compare tab.
import { byId, fill, h } from "../../lib/dom.js";
import { count, loss } from "../../lib/format.js";
import { notify } from "../../lib/overlays.js";
import { recall, remember } from "../../lib/storage.js";
import { photograph } from "../map/map.js";
import { openRun, runOnShow, same } from "../run.js";
import { state, update, watch } from "../store.js";
import { addTab, showTab } from "../tabs.js";
import { inWords } from "../wording.js";
import { pinColour, sharesAxis } from "./chart.js";

/** @import { Pin, Report, Spec } from "../types.js" */

const LETTERS = [..."ABCD"];
const PICTURE_SIZE = 240;
const settingsNow = () => /** @type {Spec} */ ({ ...state.start, ...state.current, epochs: null });

/** @param {Pin[]} pins */
function keep(pins) {
  update({ pins });
  remember("pins", pins);
}

function pinRun() {
  const { report, frame, losses, pins } = state;
  const letter = LETTERS.find((letter) => !pins.some((pin) => pin.letter === letter));
  if (!report || !frame) return;
  if (!letter) return notify("Four runs are pinned. Remove one to pin another.", { label: "Compare", run: compare });
  const picture = photograph(h("canvas"), PICTURE_SIZE).toDataURL();
  const sofar = [...losses].filter((_, at) => losses[at - (at % 3)] <= frame.epoch);
  keep([...pins, { letter, run: runOnShow(), settings: settingsNow(), losses: sofar, picture, report }]);
  notify(`Pinned as ${letter}. Change a setting, press Reset, and train again.`, { label: "See maps", run: compare });
}

const compare = () => showTab("model", "compare");

/** The fields that are not the same in every run on show. @param {Spec} settings */
function differences(settings) {
  const everyone = [settingsNow(), ...state.pins.map((pin) => pin.settings)];
  const varies = (/** @type {string} */ name) => everyone.some((other) => !same(other[name], settings[name]));
  // These go along with another field, and would only repeat it.
  const implied = [...(varies("dataset") ? ["target", "task", "loss", "features"] : []), ...(varies("seed") ? ["data_seed"] : [])];
  return inWords(Object.fromEntries(Object.entries(settings).filter(([name]) => varies(name) && !implied.includes(name))));
}

/** @param {Pin} pin */
function label(pin) {
  const badge = h("span", { class: "pin-letter" }, pin.letter);
  badge.style.setProperty("--pin", pinColour(pin));
  const changed = pin.run.changes?.length ? ", changed on the way" : "";
  return [badge, (differences(pin.settings) || `epoch ${count(pin.report.epoch)}`) + changed];
}

/** @param {Report} report */
const figures = ({ epoch, train, validation }) => [
  h("span", {}, `Training ${loss(train.loss)}`),
  h("b", { class: "validation-figure" }, `Validation ${loss(validation?.loss)}`),
  h("span", { class: "muted" }, `Epoch ${count(epoch)}`),
];

/** @param {Pin} pin */
function card(pin) {
  const remove = () => keep(state.pins.filter((other) => other !== pin));
  const name = (/** @type {string} */ verb) => ({ "aria-label": `${verb} ${pin.letter}`, "data-key": verb + pin.letter });
  return h(
    "article",
    {},
    h("img", { src: pin.picture, alt: `The map of run ${pin.letter}` }),
    h("h2", {}, ...label(pin)),
    ...figures(pin.report),
    h("div", { class: "tools" },
      h("button", { ...name("Reopen"), onclick: () => openRun(pin.run) }, "Reopen"),
      h("button", { ...name("Remove"), class: "quiet", onclick: remove }, "✕")),
  );
}

/** @param {HTMLElement} view */
function mountComparison(view) {
  const [grid, now] = [h("div", { class: "pinned" }), h("article")];
  const canvas = h("canvas", { role: "img", "aria-label": "The map of the present run" });
  view.append(grid);
  watch(["pins", "start", "current", "theme"], () => fill(grid, ...state.pins.map(card), now));
  watch(["report", "tabs", "pins", "theme"], () => {
    if (view.hidden || !state.report) return;
    const title = ["Now", differences(settingsNow())].filter(Boolean).join(": ");
    fill(now, photograph(canvas, PICTURE_SIZE), h("h2", {}, title), ...figures(state.report));
  });
}

// JSON has no NaN, which stands for a missing validation loss.
const revive = (/** @type {Pin} */ pin) => ({ ...pin, losses: pin.losses.map((value) => value ?? NaN) });
update({ pins: (recall("pins") ?? []).map(revive) });

byId("pin").onclick = pinRun;
addTab("model", { id: "compare", label: "Compare", when: () => state.pins.length > 0, mount: mountComparison });
watch(["pins", "start", "current", "theme", "otherChart"], () => {
  const key = byId("chart-key");
  key.hidden = !state.pins.length || !state.scene || state.otherChart !== null;
  if (key.hidden) return;
  const entries = state.pins.map((pin) => h("li", {}, ...label(pin), !sharesAxis(pin) && " (not drawn: its loss is on another scale)"));
  fill(key, ...entries, h("li", { class: "muted" }, "dashed: training"));
});
