// The Loss surface tab: its toolbar, and which of the surface, the curve, a race or a landscape it shows.
import { fill, h, setText } from "../../lib/dom.js";
import { loadPlotly } from "../../lib/plotly.js";
import { follow, momentOnShow } from "../follow.js";
import { state, update, watch } from "../store.js";
import { choices, choose, onChoice } from "./choices.js";
import { exists, menu, optionsOf, parameterMenu, showParameter } from "./controls.js";
import { curveFigure, fetchSurface, surfaceFigure } from "./ground.js";
import { Playback } from "./marks.js";
import { Picture, canDrawSolid } from "./picture.js";
import { LANDSCAPES, dropMany, practiceFigure } from "./practice.js";
import { raceViews } from "./race.js";

const PLANES = { line: "w and b", path: "Along the path", parameters: "Two parameters", seeds: "Three seeds" };
const VIEWS = { contour: "Contours", "3d": "3-D", curve: "One parameter" };
const RACES = { "": "Race…", learning_rate: "Race learning rates", batch_size: "Race batch sizes", optimizer: "Race optimizers", standardize: "Race scaling on, off" };
const LINGER_MS = 300; // An old picture may stay this long while its successor is on the way.

/** Which question the tab is asking, if it is showing. */
function mode() {
  if (state.tabs.model !== "surface") return null;
  return choices.landscape ? "practice" : choices.race ? "race" : choices.view === "curve" ? "curve" : "surface";
}

const parameter = () => (exists(choices.parameter) ? choices.parameter : 0);
const pair = () => (choices.parameters.every(exists) ? choices.parameters : [0, 1]);

/** A plane that does not suit this model, or a race, gives way to the usual one. */
function planeWanted() {
  const { plane } = choices;
  if (plane === "parameters") return { plane, parameters: pair() };
  return { plane: plane === "line" || (plane === "seeds" && choices.race) ? "auto" : plane };
}

/** @param {number} axis @param {number} position */
function chooseAxis(axis, position) {
  const old = pair();
  choose({ parameters: position === old[1 - axis] ? old.toReversed() : old.with(axis, position) });
}

const controls = {
  plane: menu(
    "surface-plane",
    "Surface",
    "Choose a plane through this model's parameters, or a landscape to practise on",
    (name) => choose(name in LANDSCAPES ? { landscape: name, starts: [] } : { landscape: null, plane: name }),
    h("optgroup", { label: "This model" }, ...optionsOf(PLANES)),
    h("optgroup", { label: "Practice landscapes" }, ...optionsOf(LANDSCAPES)),
  ),
  view: menu("surface-view", "View", "See the loss from above, in three dimensions, or against one parameter", (view) => choose({ view: /** @type {any} */ (view) }), ...optionsOf(VIEWS)),
  race: menu(
    "race",
    "Race",
    "Train up to four variants from the same start, side by side",
    (vary) => choose({ race: vary ? { vary } : null, axis: vary === "batch_size" ? "examples" : "steps" }),
    ...optionsOf(RACES),
  ),
  axis: menu("race-axis", "Compare by", "Compare after the same number of steps, or of examples seen", (axis) => choose({ axis: /** @type {any} */ (axis) }), ...optionsOf({ steps: "by steps", examples: "by examples seen" })),
  cloud: h("button", { class: "quiet", "data-control": "gradient-cloud", title: "Show which way is downhill for many mini-batches, around the way for all the rows", onclick: () => choose({ cloud: !choices.cloud }) }, "Batch gradients"),
  many: h("button", { class: "quiet accent", "data-control": "drop-starts", title: "Drop 49 starts, all over the landscape", onclick: dropMany }, "Drop many"),
  clear: h("button", { class: "quiet", "data-control": "drop-starts", title: "Take all the starts away", onclick: () => choose({ starts: [] }) }, "Clear"),
  one: parameterMenu("surface-parameters", "Parameter", (position) => choose({ parameter: position })),
  across: parameterMenu("surface-parameters", "Parameter across", (position) => chooseAxis(0, position)),
  up: parameterMenu("surface-parameters", "Parameter up", (position) => chooseAxis(1, position)),
};
const picture = new Picture();
const key = h("ul", { class: "race-key", id: "race-key", "aria-label": "Runners" });
const caption = h("p", { class: "caption", id: "surface-caption" });
const playback = new Playback(() => {
  picture.repaint();
  if (chart) update({ otherChart: (pen, box) => chart?.(pen, box) });
});

/** @type {typeof state.otherChart} */
let chart = null;
/** @type {{answer: any, question: any, topic: string} | null} */
let latest = null;
/** @type {number | undefined} */
let lingering;
let planeOnShow = "path";
/** @type {any} The last starts that were watched to their end. */
let watched = null;
let settled = 0;

function showControls() {
  const now = mode();
  const isPair = state.scene?.parameters === 2;
  const [line] = controls.plane.options;
  if (latest?.answer.plane) planeOnShow = latest.answer.plane;
  line.hidden = !isPair || state.start.task !== "regression";
  controls.plane.value = choices.landscape ?? (planeWanted().plane === "auto" ? (planeOnShow === "line" ? "line" : isPair ? "parameters" : "path") : choices.plane);
  const curveless = now === "practice" || now === "race";
  controls.view.options[2].hidden = curveless;
  controls.view.value = curveless && choices.view === "curve" ? "contour" : choices.view;
  controls.race.options[0].text = choices.race ? "End the race" : RACES[""];
  controls.race.value = choices.race ? (choices.race.vary ?? "learning_rate") : "";
  controls.axis.value = choices.axis;
  controls.cloud.ariaPressed = String(choices.cloud);
  const paired = choices.plane === "parameters" && !isPair && (now === "surface" || now === "race");
  const shown = { plane: now !== "curve", race: now === "surface" || now === "race", axis: now === "race", cloud: now === "surface" && choices.view === "contour", many: now === "practice", clear: now === "practice", one: now === "curve", across: paired, up: paired };
  for (const [name, wanted] of Object.entries(shown)) controls[/** @type {keyof typeof shown} */ (name)].hidden = !wanted;
  showParameter(controls.one, parameter());
  [controls.across, controls.up].forEach((select, axis) => showParameter(select, pair()[axis]));
}

/** @param {{figure?: import("./picture.js").Figure, caption: string, key?: HTMLElement[], chart?: typeof chart}} shown */
function present(shown) {
  clearTimeout(lingering);
  lingering = undefined;
  if (shown.figure?.solid && !canDrawSolid()) {
    shown = { ...shown, figure: { ...shown.figure, solid: false }, caption: `Shown from above, as 3-D needs WebGL and this browser has none. ${shown.caption}` };
  }
  setText(caption, shown.caption);
  const keys = shown.figure?.pick ? " Use the arrow keys and Enter to choose a point." : "";
  picture.element.ariaLabel = `Loss surface. ${shown.caption}${keys}`;
  fill(key, ...(shown.key ?? []));
  key.hidden = !shown.key;
  if (chart || shown.chart) update({ otherChart: (chart = shown.chart ?? null) });
  return picture.show(shown.figure ?? null);
}

function draw() {
  showControls();
  if (!latest || latest.topic !== mode()) return;
  const { answer, question, topic } = latest;
  if (topic === "race") return present(raceViews(answer, playback));
  if (topic === "practice") return present(practiceFigure(answer, question, playback, settled));
  return present(topic === "curve" ? curveFigure(answer, question.parameter) : surfaceFigure(answer));
}

/** @param {string} topic @param {() => object} about @param {Partial<Parameters<typeof follow>[1]>} options
 * @param {(question: any) => void} [arrived] */
function offer(topic, about, options, arrived) {
  const refresh = follow(topic, {
    ...options,
    slow: true,
    about: () => (mode() === topic ? about() : null),
    refuse: ({ message }) => {
      latest = null;
      return present({ caption: message });
    },
    show(answer, question) {
      if (answer) arrived?.(question);
      if (answer || latest?.topic === topic) latest = answer && { answer, question, topic };
      if (answer) return draw();
      if (!mode()) return present({ caption: "" });
      if (question) lingering ??= setTimeout(present, LINGER_MS, { caption: "Working it out…" });
    },
  });
  onChoice(refresh);
}

/** @param {HTMLElement} view */
export function mount(view) {
  const { plane, view: how, race, axis, cloud, many, clear, one, across, up } = controls;
  view.append(h("div", { class: "tools descent-tools" }, plane, how, one, race, axis, cloud, many, clear, across, up), picture.element, key, caption);
  key.hidden = true;
  const rest = () => (planeOnShow === "line" && choices.view !== "3d" ? 90 : 500);
  // Pausing is part of the moment, as it brings a finer grid.
  const moment = () => [...momentOnShow(), state.playing];
  offer("surface", () => ({ ...planeWanted(), cloud: choices.cloud }), { fetch: fetchSurface, rest, moment });
  offer("curve", () => ({ parameter: parameter() }), { rest: () => 150 });
  offer("race", () => ({ ...choices.race, ...planeWanted() }), { moment: () => [state.changes, state.current] }, () => playback.start());
  const descent = () => ({ landscape: choices.landscape, starts: choices.starts, optimizer: state.settings.optimizer, learning_rate: state.settings.learning_rate });
  offer("practice", descent, { moment: () => [0] }, (request) => {
    const added = JSON.stringify({ ...request, starts: request.starts.slice(0, -1) }) === JSON.stringify(watched);
    [settled, watched] = [added ? request.starts.length - 1 : 0, request];
    playback.start();
  });
  onChoice(draw);
  watch(["scene", "tabs", "theme", "locked", "hidden"], draw);
  // Training is watched on the loss chart, which a race has borrowed.
  let wasPlaying = state.playing;
  watch(["playing"], () => {
    if (state.playing && !wasPlaying && choices.race) choose({ race: null });
    wasPlaying = state.playing;
  });
  return loadPlotly();
}
