// What a link says besides the run: which controls to hide or lock, and whether the boundary is hard.
import { keepInAddress } from "../address.js";
import { restrict } from "../restrictions.js";
import { state, update, watch } from "../store.js";

/** @typedef {{hidden: string[], locked: string[], hard?: boolean}} Presentation */

/** What the link that opened this page restricts. A lesson or a teacher may restrict more. @type {Presentation} */
export let presented = { hidden: [], locked: [] };

/** TensorFlow Playground keeps its settings after the #, where we keep only these three. @param {URL} address */
export const isPlaygroundLink = ({ hash, hostname }) =>
  hostname === "playground.tensorflow.org" || (hash.includes("=") && !/^#(drawn|erased|changes)=/.test(hash));

/** Whoever may not change the features may not add one by these other ways. @param {string[]} controls */
const withFeatureTools = (controls) => (controls.includes("features") ? [...controls, "wide", "cross-builder", "line-crosses"] : controls);

/** @param {URL} address @returns {Presentation} */
export function presentationIn({ searchParams: query }) {
  const [hidden, locked] = ["hide", "lock"].map((name) => (query.get(name) ?? "").split(",").filter(Boolean));
  return { hidden, locked, hard: query.get("hard") === "true" };
}

/** @param {Presentation} presentation */
export function presentationQuery({ hidden, locked, hard }) {
  const parts = { hide: hidden.join(","), lock: locked.join(","), hard: hard ? "true" : "" };
  return new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
}

/** @param {Presentation} presentation */
export function presentAs(presentation) {
  presented = presentation;
  restrict("link", { hidden: withFeatureTools(presentation.hidden), locked: withFeatureTools(presentation.locked) });
  if (presentation.hard) update({ hard: true });
  const query = presentationQuery(presentation);
  for (const name of ["hide", "lock", "hard"]) keepInAddress(name, query.get(name));
}

watch(["hard"], () => keepInAddress("hard", state.hard ? "true" : null));
