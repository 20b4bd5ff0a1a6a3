// Everything that the page can do to its run. Controls show a change at once, and take it back if it is refused.
import { Refusal } from "../lib/api.js";
import { connect, send } from "./socket.js";
import { boot, listen, state, update, watch } from "./store.js";

/** @import { Remedy, Run, Spec } from "./types.js" */

/** @type {Set<(spec: Spec) => Spec>} Edits to the spec that are on their way to the server, oldest first. */
const unconfirmed = new Set();
/** @type {{dataset: string, axes: string[], held: object} | null} */
let chosenView = null;

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Without the fields that are at their defaults. On a page, `epochs` has none. @param {Spec} spec @returns {Spec} */
export function trimmed(spec) {
  const isDefault = (/** @type {string} */ name) => name !== "epochs" && same(spec[name], boot.fields[name]?.default);
  return Object.fromEntries(Object.entries(spec).filter(([name, value]) => (value ?? null) !== null && !isDefault(name)));
}

/** The spec that a reset would start from. */
const nextSpec = () => [...unconfirmed].reduce((spec, edit) => edit(spec), { ...state.asked, ...state.current });

function showSettings() {
  const defaults = Object.fromEntries(Object.entries(boot.fields).map(([name, field]) => [name, field.default]));
  const next = nextSpec();
  /** @type {Spec} */
  const settings = { ...defaults, ...next, epochs: next.epochs ?? null };
  for (const name in settings) {
    if (name !== "epochs" && name !== "patience") settings[name] ??= state.start[name] ?? null;
  }
  if (!same(settings, state.settings)) update({ settings });
}

/** @param {(spec: Spec) => Spec} edit @param {Promise<unknown>} confirmation */
async function propose(edit, confirmation) {
  unconfirmed.add(edit);
  showSettings();
  try {
    await confirmation;
  } finally {
    unconfirmed.delete(edit);
    showSettings();
  }
}

/** Replace the run, and replay the new one up to its moment. @param {Run} run @param {boolean} [playing] */
export function openRun({ spec, changes = [], epoch = 0, batch = 0 }, playing = false) {
  update({ playing });
  const wanted = trimmed(spec);
  return propose(() => wanted, send("open", { spec: wanted, changes, epoch, batch, playing }));
}

/** Start again with some fields replaced. Null gives a field its default. @param {Spec} [fields] */
export const restart = (fields = {}, playing = state.playing) => openRun({ spec: { ...nextSpec(), ...fields } }, playing);

/** A notice stands far from its control, so "Input should be…" takes the setting's name. @param {unknown} error */
function nameTheSetting(error) {
  if (error instanceof Refusal) {
    const name = error.field.split(".").find((part) => part in boot.fields);
    if (name) error.message = error.message.replace(/^Input\b/, boot.fields[name].title);
  }
  throw error;
}

/** Change fields: on the way if that is possible, and otherwise from a new start. @param {Spec} fields */
export function change(fields) {
  if (!Object.keys(fields).every((name) => boot.live.includes(name))) return restart(fields).catch(nameTheSetting);
  return propose((spec) => ({ ...spec, ...fields }), send("adjust", { change: fields })).catch(nameTheSetting);
}

/** Set parameters by hand. @param {Record<number, number>} weights By position in the parameter vector. */
export const editWeights = (weights) => send("adjust", { change: { weights } });

/** Features, noise and size carry over between patterns of one kind, and nothing else about the data does.
 * @param {string} dataset @param {Spec} [fields] */
export function chooseDataset(dataset, fields = {}) {
  const inputs = boot.datasets[dataset]?.inputs;
  const alike = inputs && inputs === boot.datasets[state.settings.dataset]?.inputs;
  const dropped = ["target", "task", "loss", "drawn", "erased", ...(alike ? [] : ["features", "wide", "samples", "noise"])];
  return restart({ ...Object.fromEntries(dropped.map((name) => [name, null])), dataset, ...fields });
}

/** @param {string} type @param {object} [fields] */
function steer(type, fields) {
  update({ playing: type === "play" });
  return send(type, fields);
}

export const play = () => steer("play");
export const pause = () => steer("pause");
/** @param {string} by "epoch" or "batch" */
export const step = (by) => steer("step", { by });
/** @param {number} epoch */
export const seek = (epoch) => steer("seek", { epoch });

/** @param {number | null} speed Epochs a second. */
export function setSpeed(speed) {
  update({ speed });
  return send("speed", { epochs_per_second: speed });
}

/** Choose the map's axes, and where other columns are held. @param {string[]} axes @param {object} held */
export async function setView(axes, held) {
  await send("view", { axes, held });
  chosenView = { dataset: state.start.dataset, axes, held };
}

/** The names of the map's axes if they were chosen, and none if they are the usual ones. */
export const chosenAxes = () => (chosenView && state.scene?.plane.axes.map(({ name }) => name)) ?? [];

/** @param {Remedy} remedy */
export async function applyRemedy({ rewind_to: epoch, fields }) {
  if (epoch === null || epoch === undefined) return restart(fields, true);
  await Promise.all([seek(epoch), ...(Object.keys(fields).length ? [change(fields), play()] : [])]);
}

/** All that is needed to come back to the moment on show, or with `toEnd`, to the furthest that the run has got.
 * @returns {Required<Run>} */
export function runOnShow(toEnd = false) {
  const { frame } = state;
  let [epoch, batch] = [frame?.goal ?? frame?.epoch ?? 0, frame?.batch ?? 0];
  if (frame?.rewound && toEnd) [epoch, batch] = [frame.end[0], 0];
  if (frame?.status === "diverged") [epoch, batch] = [epoch + 1, 0]; // It shows the last epoch that ended well.
  const made = (/** @type {import("./types.js").Change} */ change) =>
    change.epoch < epoch || (change.epoch === epoch && (change.batch ?? 0) <= batch);
  return { spec: trimmed(state.asked), changes: state.changes.filter(made), epoch, batch };
}

function catchUp() {
  /** @type {object[]} */
  const commands = [
    { type: "speed", epochs_per_second: state.speed },
    { type: "visible", visible: !document.hidden },
  ];
  const { frame } = state;
  if (frame) commands.push({ type: "open", ...runOnShow(true), playing: frame.playing });
  if (chosenView) commands.push({ type: "view", axes: chosenView.axes, held: chosenView.held });
  if (frame?.rewound) commands.push({ type: "seek", epoch: frame.epoch });
  return commands;
}

export function startTalking() {
  listen("frame", () => chosenView && chosenView.dataset !== state.start.dataset && (chosenView = null));
  watch(["asked", "start", "current"], showSettings);
  document.addEventListener("visibilitychange", () => send("visible", { visible: !document.hidden }));
  connect(catchUp);
}
