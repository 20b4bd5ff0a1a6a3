// Stylesheets put some parts in another order on a narrow screen. Tab and screen readers follow the document's
// order, so the document is rearranged to match. CSS has `reading-flow` for this, but only in Chromium.

/** Keep an element's children sorted by their `order`, as the window changes size.
 * @param {HTMLElement} parent @returns {() => void} To call when anything else may have changed the order. */
export function keepTabOrder(parent) {
  const written = [...parent.children];
  const place = (/** @type {Element} */ child) => Number(getComputedStyle(child).order);
  function sort() {
    const sorted = written.filter((child) => child.isConnected).sort((a, b) => place(a) - place(b));
    if (sorted.every((child, index) => child === parent.children[index])) return;
    // Moving an element takes the focus from it, so the others move round the one that has it.
    const still = Math.max(0, sorted.findIndex((child) => child.contains(document.activeElement)));
    sorted[still].before(...sorted.slice(0, still));
    sorted[still].after(...sorted.slice(still + 1));
  }
  addEventListener("resize", sort);
  sort();
  return sort;
}
