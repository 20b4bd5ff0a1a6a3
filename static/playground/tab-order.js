// The stylesheets put the cards in another order on a narrow screen. Tab and screen readers follow the document's
// order, so the document is rearranged to match. CSS has `reading-flow` for this, but only in Chromium.
import { all, byId } from "../lib/dom.js";
import { watch } from "./store.js";

/** @param {HTMLElement} parent @returns {() => void} Sorts its children by their `order`. */
function sorter(parent) {
  const written = [...parent.children];
  const place = (/** @type {Element} */ child) => Number(getComputedStyle(child).order);
  return () => {
    const sorted = written.filter((child) => child.isConnected).sort((a, b) => place(a) - place(b));
    if (sorted.every((child, index) => child === parent.children[index])) return;
    // Moving an element takes the focus from it, so the others move round the one that has it.
    const still = Math.max(0, sorted.findIndex((child) => child.contains(document.activeElement)));
    sorted[still].before(...sorted.slice(0, still));
    sorted[still].after(...sorted.slice(still + 1));
  };
}

for (const sort of [byId("main"), ...all(".masthead")].map(sorter)) {
  addEventListener("resize", sort);
  watch(["tabs", "hidden"], sort); // A lesson changes both, and the order with them.
}
