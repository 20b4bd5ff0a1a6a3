// Hovering or focusing a node shows it large, on the map.
import { send } from "../socket.js";
import { state, update } from "../store.js";

export const FEATURE_TOP = 100; // A feature's picture runs to this.

let focused = false; // Whether the server is sending a unit's values in place of the prediction.
let justSwitched = false;

/** @param {typeof state.spotlight} spotlight @param {[number, number]} [unit] */
export function spotlightOn(spotlight, unit) {
  update({ spotlight });
  // A refusal here only means that the network changed under the pointer.
  if (unit || focused) send("focus", { unit: unit ?? null }).catch(() => {});
  focused = Boolean(unit);
}

/** Listeners for a node. @param {NonNullable<typeof state.spotlight>} spotlight @param {[number, number]} [unit] */
export function spotlights(spotlight, unit) {
  const [on, off] = [() => spotlightOn(spotlight, unit), () => spotlightOn(null)];
  return {
    // Only a pointer that moves: after a click, the map should show what the click did.
    onpointermove: (/** @type {PointerEvent} */ event) =>
      event.pointerType !== "touch" && state.spotlight !== spotlight && (unit || !justSwitched) && on(),
    onpointerdown: () => (justSwitched = !unit),
    onpointerleave: () => {
      justSwitched = false;
      off();
    },
    onkeyup: (/** @type {KeyboardEvent} */ event) => event.key === "Tab" && on(),
    onblur: off,
  };
}
