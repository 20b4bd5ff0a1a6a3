// The address always holds the run: the spec and the epoch in its query, and anything bulky after the #.
import { Refusal } from "../lib/api.js";
import { notify } from "../lib/overlays.js";
import { openRun, runOnShow } from "./run.js";
import { boot, state, watch } from "./store.js";

/** @import { Run, Spec } from "./types.js" */

const BULKY = ["drawn", "erased", "changes"];
const MOMENT = ["epoch", "batch"];
const WRITE_DELAY_MS = 120; // Browsers refuse to change the address many times a second.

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

/** The query and fragment that open a run. @param {Run} run @param {URLSearchParams} [more] */
export function addressOf({ spec, changes = [], epoch = 0, batch = 0 }, more) {
  const [query, fragment] = [new URLSearchParams(more), new URLSearchParams()];
  for (const [name, value] of Object.entries({ ...spec, changes })) {
    if (BULKY.includes(name)) {
      if (value.length) fragment.set(name, JSON.stringify(value));
    } else if (boot.fields[name].items === "string" && value.length) {
      for (const formula of value) query.append(name, String(formula));
    } else query.set(name, String(value));
  }
  if (epoch) query.set("epoch", String(epoch));
  if (batch) query.set("batch", String(batch));
  const readable = (/** @type {URLSearchParams} */ part) => String(part).replaceAll("%2C", ",");
  return (query.size ? `?${readable(query)}` : "") + (fragment.size ? `#${readable(fragment)}` : "");
}

/** Values stay text where they can: the server reads them, and names any that are wrong.
 * @param {URL} address @returns {Run} */
export function runAt({ searchParams: query, hash }) {
  /** @type {Spec} */
  const spec = {};
  const typed = (/** @type {string} */ text) => (text.trim() && Number.isFinite(+text) ? +text : text);
  for (const [name, { type, items }] of Object.entries(boot.fields)) {
    const text = query.get(name);
    if (text === null) continue;
    if (items === "string") spec[name] = query.getAll(name).filter(Boolean);
    else if (type === "array") spec[name] = text.split(",").filter(Boolean).map(typed);
    else if (type === "boolean") spec[name] = { true: true, false: false }[text] ?? text;
    else spec[name] = type === "string" ? text : typed(text);
  }
  const fragment = new URLSearchParams(hash.slice(1));
  for (const name of BULKY.filter((name) => fragment.has(name))) {
    try {
      spec[name] = JSON.parse(fragment.get(name) ?? "");
    } catch {
      throw new Refusal({ field: name, cause: "This part is damaged, or has been cut short." });
    }
  }
  const { changes, ...fields } = spec;
  const [epoch, batch] = MOMENT.map((name) => /** @type {number} */ (typed(query.get(name) ?? "0")));
  return { spec: fields, changes, epoch, batch };
}

/** @type {number | undefined} */
let timer;
let written = "";

function write() {
  timer = undefined;
  if (!state.frame) return;
  // While it trains, the epoch stays out: browsers would keep every one in their history.
  const run = state.playing ? { ...runOnShow(), epoch: 0, batch: 0 } : runOnShow();
  const address = location.pathname + addressOf(run, extras);
  if (address !== written) history.replaceState(null, "", (written = address));
}

function writeSoon() {
  timer ??= setTimeout(write, WRITE_DELAY_MS);
}

/** @param {URL} address */
async function openAddress(address) {
  for (const opener of openers) if (await opener(address)) return;
  const [href, moment] = JSON.parse(sessionStorage.getItem("left-at") ?? "[]");
  await openRun({ ...runAt(address), ...(href === address.href ? moment : {}) });
  const known = (/** @type {string} */ name) => name in boot.fields || MOMENT.includes(name) || extras.has(name);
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
  watch(["asked", "changes", "playing"], writeSoon);
  addEventListener("hashchange", followAddress);
  addEventListener("pagehide", () => {
    const { epoch, batch } = runOnShow();
    sessionStorage.setItem("left-at", JSON.stringify([location.href, state.playing ? { epoch, batch } : {}]));
  });
}
