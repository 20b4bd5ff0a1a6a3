// The address always holds the run, and opening it gives the same run.
import { Refusal } from "../lib/api.js";
import { MOMENT, readLink, writeLink } from "../lib/links.js";
import { notify } from "../lib/overlays.js";
import { recall, remember } from "../lib/storage.js";
import { chosenAxes, openRun, runOnShow, setView } from "./run.js";
import { boot, state, watch } from "./store.js";

/** @import { Run } from "./types.js" */

const OTHER_PAGES = /\/(lessons|glossary|sweeps|class|wall|docs)(\?|$)/;
const AXES = ["across", "up"];
const WRITE_DELAY_MS = 120; // After the last change. A new address is slow work, and browsers ration it.

/** Other parts of the query, which stay as the run changes, such as the lesson. */
const extras = new URLSearchParams();
/** @type {((address: URL) => Promise<boolean> | boolean)[]} */
const openers = [];

/** Offer to open some kinds of address. An opener returns true if it has opened a run.
 * @param {(address: URL) => Promise<boolean> | boolean} opener */
export const addOpener = (opener) => openers.push(opener);

/** Keep `name` in the query from now on; null takes it out. @param {string} name @param {string | null} value */
export function keepInAddress(name, value) {
  if (value === null) extras.delete(name);
  else extras.set(name, value);
  writeSoon();
}

/** @param {Run} run @param {URLSearchParams} [more] */
export const addressOf = (run, more) => writeLink(boot.fields, run, more);

/** A query, with the map's axes added if they were chosen. @param {URLSearchParams} query */
export const withAxes = (query) => new URLSearchParams([...query, ...chosenAxes().map((name, side) => [AXES[side], name])]);

/** Turn the map to a link's axes. The run stays open if they are refused. @param {URL} address */
export async function showAxesOf({ searchParams: query }) {
  if (!query.has("across")) return;
  try {
    await setView(AXES.flatMap((side) => query.get(side) || []), {});
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.field.startsWith("axes")) notify(`The map has its usual axes. ${error.message}`);
  }
}

/** @type {number | undefined} */
let timer;
let written = "";

function write() {
  if (!state.frame) return;
  // While it trains, the epoch stays out: browsers would keep every one in their history.
  const run = state.playing ? { ...runOnShow(), epoch: 0, batch: 0 } : runOnShow();
  const address = location.pathname + addressOf(run, withAxes(extras));
  if (address !== written) history.replaceState(null, "", (written = address));
}

function writeSoon() {
  clearTimeout(timer);
  timer = setTimeout(write, WRITE_DELAY_MS);
}

/** @param {URL} address */
async function openAddress(address) {
  for (const opener of openers) if (await opener(address)) return;
  const [href, run] = recall("left-at") ?? [];
  // A reload, or a plain link back from another of our pages, returns to the run that this tab left.
  const reloaded = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]).type !== "navigate";
  const plain = !address.hash && [...address.searchParams.keys()].every((name) => name === "class");
  const returning = !state.frame && ((reloaded && href === address.href) || (plain && OTHER_PAGES.test(document.referrer)));
  await openRun(run && returning ? run : readLink(boot.fields, address));
  await showAxesOf(run && returning ? new URL(href) : address);
  const known = (/** @type {string} */ name) => name in boot.fields || [...MOMENT, ...AXES].includes(name) || extras.has(name);
  const ignored = [...new Set(address.searchParams.keys())].filter((name) => !known(name));
  if (ignored.length) notify(`Left out of this link, as there is no such setting: ${ignored.join(", ")}.`);
}

/** A link that cannot be opened leaves the present run as it is. */
async function followAddress() {
  try {
    await openAddress(new URL(location.href));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(`This link could not be opened. ${error.field ? `${error.field}: ` : ""}${error.message}`);
    if (!state.frame) await openRun({ spec: {} });
  }
  written = "";
  writeSoon();
}

export async function startFromAddress() {
  await followAddress();
  watch(["frame"], () => state.playing || writeSoon());
  watch(["asked", "changes", "playing", "scene"], writeSoon);
  addEventListener("hashchange", followAddress);
  addEventListener("pagehide", () => extras.has("lesson") || remember("left-at", [location.href, runOnShow()]));
}
