// Hand edits from a dragging pointer: one on its way at a time, and the newest next.
import { editWeights, pause } from "../run.js";
import { state } from "../store.js";

/** @type {Record<number, number> | null} */
let waiting = null;
let sending = false;

/** Pauses first, so that the edit stays where it was put. @param {Record<number, number>} weights */
export async function setByHand(weights) {
  waiting = weights;
  if (sending) return;
  if (state.playing) void pause();
  sending = true;
  try {
    while (waiting) {
      const next = waiting;
      waiting = null;
      await editWeights(next);
    }
  } finally {
    sending = false;
  }
}
