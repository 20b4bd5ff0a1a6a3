// The page's one store. Actions update it, and views redraw from it, at most once for each screen refresh.
import { onThemeChange } from "../lib/colours.js";
import { byId } from "../lib/dom.js";

/** @import { Boot, Change, Frame, Pin, Report, Scene, Spec } from "./types.js" */

/** @type {Boot} */
export const boot = JSON.parse(byId("boot").textContent ?? "");

export const state = {
  /** @type {Spec} The fields that the run was opened with. The rest took their defaults. */
  asked: {},
  /** @type {Spec} Every field, as at the start of the run. */
  start: {},
  /** @type {Change[]} */
  changes: [],
  /** @type {Spec} The fields that can change mid-run, as at the moment on show. */
  current: {},
  /** @type {Spec} Every field as the controls show it, with changes that the server has yet to confirm. */
  settings: {},
  /** @type {Scene | null} */
  scene: null,
  /** @type {Frame | null} */
  frame: null,
  /** @type {import("../lib/pixels.js").Grid | null} */
  thumbnails: null,
  /** @type {Float64Array} Rows of epoch, training loss and validation loss, to the end of the run. */
  losses: new Float64Array(),
  /** @type {Report | null} */
  report: null,
  playing: false,
  /** @type {number | null} Epochs a second; null is as fast as possible. */
  speed: 60,
  /** @type {string | null} Why there is no connection: "lost", "full" or "pages". */
  offline: null,
  hard: false,
  log: false,
  /** @type {{label: string, picture?: import("../lib/pixels.js").Grid} | null} A unit or a feature, shown large on the map. */
  spotlight: null,
  /** @type {Pin[]} */
  pins: [],
  /** @type {((pen: CanvasRenderingContext2D, box: import("../lib/canvas.js").Box) => void) | null}
   * Draws the loss chart in place of this run's curves. */
  otherChart: null,
  /** The chosen tab of each card. */
  tabs: { model: "network", prediction: "map" },
  /** @type {Set<string>} Controls, by their `data-control`. */
  hidden: new Set(),
  /** @type {Set<string>} */
  locked: new Set(),
  theme: 0,
};

/** @typedef {keyof typeof state} Key */
/** @type {{keys: Key[], draw: () => void}[]} */
const views = [];
/** @type {(() => void)[]} */
const finishers = [];
/** @type {Set<Key>} */
let changed = new Set();

/** @param {Partial<typeof state>} patch */
export function update(patch) {
  for (const key of /** @type {Key[]} */ (Object.keys(patch))) {
    if (patch[key] === state[key]) continue;
    if (!changed.size) requestAnimationFrame(redraw);
    changed.add(key);
  }
  Object.assign(state, patch);
}

/** Call `draw` now, and whenever any of `keys` has changed. @param {Key[]} keys @param {() => void} draw */
export function watch(keys, draw) {
  views.push({ keys, draw });
  draw();
}

/** Run something after every redraw. @param {() => void} finish */
export const afterRedraw = (finish) => finishers.push(finish);

function redraw() {
  const keys = changed;
  changed = new Set();
  for (const view of views) {
    try {
      if (view.keys.some((key) => keys.has(key))) view.draw();
    } catch (error) {
      reportError(error); // One broken view should not stop the rest.
    }
  }
  for (const finish of finishers) finish();
}

/** For what happens, rather than what is: one view tells, and any other may listen. */
const events = new EventTarget();
/** @param {string} name @param {any} [detail] */
export const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
/** @param {string} name @param {(detail: any) => unknown} listener */
export const listen = (name, listener) =>
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));

onThemeChange(() => update({ theme: state.theme + 1 }));
