// Taking a lesson: setting the playground up for a step, and having the server check the learner's run.
import { Refusal, request } from "../../lib/api.js";
import { byId } from "../../lib/dom.js";
import { keepInAddress } from "../address.js";
import { choices, onChoice } from "../descent/choices.js";
import { restrict } from "../restrictions.js";
import { openRun, pause, runOnShow, seek, setSpeed } from "../run.js";
import { ask } from "../socket.js";
import { boot, listen, state, tell, update, watch } from "../store.js";
import { showPanel, showReadings } from "./panel.js";

/** @import { Sitting, Step } from "./types.js" */

const USUAL_SPEED = 60;
const DRAGGED = '#map, input[type="range"]';
const REST_MS = 200; // Between checks, so that a drag or a run does not flood the server.

/** @type {Sitting | null} */
let sitting = null;
let openings = 0;

/** @param {string} id */
const pathOf = (id) => `api/lessons/${encodeURIComponent(id)}`;

/** @param {boolean} [moveFocus] */
const draw = (moveFocus) => showPanel(sitting, actions, moveFocus);

/** @param {string} id */
async function firstNotDone(id) {
  /** @type {{id: string, steps: {done: boolean}[]}[]} */
  const lessons = await request("api/lessons");
  return 1 + Math.max(0, lessons.find((lesson) => lesson.id === id)?.steps.findIndex((step) => !step.done) ?? 0);
}

/** @param {string} id @param {number} [number] @param {boolean} [keepRun] */
export async function openStep(id, number, keepRun = false) {
  const mine = ++openings;
  /** @type {Step} */
  const step = await request(`${pathOf(id)}/steps/${number ?? (await firstNotDone(id))}`);
  if (mine !== openings) return;
  const now = (sitting = { step, met: [], readings: [], hints: 0, shown: false, busy: false, note: "", closing: false });
  keepInAddress("lesson", id);
  keepInAddress("step", String(step.number));
  restrict("lesson", { hidden: step.hidden });
  byId("more-settings").setAttribute("open", "");
  void setSpeed(step.speed);
  draw(Boolean(state.frame));
  await (keepRun ? arrange(step, step.start.view) : perform(now, () => setUp(step)));
}

/** @param {Step} step @param {object} view */
function arrange(step, view) {
  tell("show-descent", { reset: true, ...view });
  update({ tabs: step.tabs });
}

/** @param {Step} step */
async function setUp(step) {
  update({ tabs: { ...state.tabs, prediction: "map" } }); // The last step's view may not suit the new data.
  await openRun(step.start.run);
  arrange(step, step.start.view);
}

/** Nothing is judged while the lesson is moving the run. @param {Sitting} now @param {() => Promise<unknown>} work */
async function perform(now, work) {
  Object.assign(now, { busy: true, note: "" });
  try {
    await work();
  } finally {
    now.busy = false;
    checkSoon();
  }
}

/** @param {Step} step */
async function solve(step) {
  const { run, view, play, rewind, reveal } = step.solution;
  if (rewind) {
    await openRun(step.start.run);
    await seek(run.epoch);
  } else await openRun(play ? { ...run, epoch: 0, batch: 0 } : run, play);
  arrange(step, view);
  if (reveal) byId("reveal").click(); // It asks first, and breaking the seal stays the learner's choice.
}

export function dismiss() {
  if (!sitting) return;
  sitting = null;
  openings++;
  for (const name of ["lesson", "step"]) keepInAddress(name, null);
  restrict("lesson", {});
  byId("more-settings").removeAttribute("open");
  void setSpeed(USUAL_SPEED);
  draw();
}

/** While a teacher has paused the class or leads it, the run on show is not the learner's to work on. */
const isHeld = () => state.locked.has("train");

/** @param {(now: Sitting) => unknown} act */
const whileSitting = (act) => () => sitting && act(sitting);

/** @type {import("./types.js").Actions} */
const actions = {
  open: openStep,
  async answer(choice) {
    const now = sitting;
    if (!now) return;
    now.step = await request(`${pathOf(now.step.lesson)}/steps/${now.step.number}/answer`, { body: { choice } });
    draw(true);
    checkSoon();
  },
  hint: whileSitting((now) => (now.hints++, draw())),
  showMe: whileSitting((now) => ((now.shown = true), perform(now, () => solve(now.step)))),
  again: whileSitting((now) => {
    Object.assign(now, { met: [], shown: false, step: { ...now.step, outcome: null } });
    draw(true);
    return perform(now, () => setUp(now.step));
  }),
  close: whileSitting((now) => ((now.closing = true), draw(true))),
  forget: whileSitting(async ({ step }) => {
    await request(`${pathOf(step.lesson)}/progress`, { method: "DELETE" });
    await openStep(step.lesson, 1);
  }),
  /** The run stays, with every control back and no last epoch. */
  leave() {
    const run = runOnShow();
    dismiss();
    requestAnimationFrame(() => byId("train").focus());
    return openRun({ ...run, spec: { ...run.spec, epochs: null } });
  },
};

/** Runs are compared from the same start and for the same time, so a new setting starts the run again.
 * @param {Sitting} now */
function keepFair(now) {
  const { spec, changes } = now.step.start.run;
  const { frame } = state;
  if (!frame || now.busy || isHeld() || state.start.dataset !== spec.dataset) return;
  const changedOnTheWay = state.changes.some((change) => boot.live.some((name) => name in change));
  const endless = state.start.epochs !== spec.epochs && frame.epoch < spec.epochs && !frame.rewound;
  if (!changedOnTheWay && !endless) return;
  const wanted = Object.fromEntries(boot.live.map((name) => [name, state.settings[name]]));
  return perform(now, () => openRun({ spec: { ...state.asked, ...wanted, epochs: spec.epochs }, changes }, state.playing));
}

let [checking, due] = [false, false];

async function checkSoon() {
  due = true;
  if (checking) return;
  checking = true;
  try {
    while (due) {
      due = false;
      if (!sitting || !isWorthChecking(sitting)) continue;
      await check(sitting);
      await new Promise((resume) => setTimeout(resume, REST_MS));
    }
  } finally {
    checking = false;
  }
}

let pressing = false;
/** @type {unknown} */
let checkedScene = null;

/** @param {Sitting} now */
function isWorthChecking(now) {
  const { step } = now;
  if (now.busy || step.outcome || !step.goals.length || !state.frame || state.frame.goal !== undefined) return false;
  if (step.question && step.answer === null) return false;
  // A run with an end is judged when it gets there, which spares the server a whole class's questions.
  const willEnd = state.playing && state.start.epochs === step.start.run.spec.epochs;
  const canWait = isHeld() || (willEnd && state.scene === checkedScene && !now.note);
  if (canWait) showReadings({ ...now, readings: [] });
  return !canWait;
}

/** @param {Sitting} now */
async function check(now) {
  const { step } = now;
  checkedScene = state.scene;
  // The explanation quotes a run that is at rest, and not one in the middle of a drag.
  const record = !state.playing && !pressing;
  const about = { lesson: step.lesson, step: step.number, view: choices, record, shown: now.shown };
  const verdict = await ask("lesson-goals", about).catch((error) => {
    if (error instanceof Refusal) return { met: [], refused: error.message };
    throw error;
  });
  if (!verdict || now !== sitting || now.step !== step) return;
  const { met, outcome, strayed, refused = "", readings = [] } = verdict;
  showReadings(Object.assign(now, { readings }));
  const note = strayed ? `“${strayed}” is not as this step set it. Press Set up again.` : refused || (record && !outcome ? setback(step, met) : "");
  if (outcome) {
    step.outcome = outcome;
    step.steps[step.number - 1].done = true;
  }
  if (outcome || String(met) !== String(now.met) || note !== now.note) {
    Object.assign(now, { met, note });
    draw(Boolean(outcome));
  }
  if (state.playing && met.length && !met.includes(false)) await pause();
}

/** What to say of a run of the learner's own that has ended short of the goal. @param {Step} step @param {boolean[]} met */
function setback(step, met) {
  const [status, { epoch }] = [state.frame?.status, runOnShow()];
  if (status === "running" || !met.includes(false) || (epoch === step.start.run.epoch && !met.includes(true))) return "";
  if (!met[0]) return "That run has ended. Do the first task, and it will start again.";
  return status === "diverged" ? "That run blew up. Change the setting, and train again." : "Not there yet. Change something and train again, or take a hint.";
}

watch(["changes", "start", "frame"], whileSitting(keepFair));
watch(["frame", "playing", "locked"], checkSoon);
onChoice(checkSoon);
listen("revealed", checkSoon);
// Only what is dragged: a menu that opens on a press may never report the release.
addEventListener("pointerdown", ({ target }) => (pressing = target instanceof Element && target.closest(DRAGGED) !== null), true);
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => ((pressing = false), checkSoon()), true);
