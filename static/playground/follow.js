// Keeps a view's answer up to date with the run, one question at a time, and only while the view is showing.
import { Refusal } from "../lib/api.js";
import { notify } from "../lib/overlays.js";
import { ask } from "./socket.js";
import { state, watch } from "./store.js";

export const momentOnShow = () => [state.frame?.epoch, state.frame?.batch, state.frame?.status, state.changes, state.current];

/**
 * @param {string} topic
 * @param {object} view
 * @param {() => object | null} view.about The question, or null while there is nothing to show.
 * @param {(answer: any, about: any) => unknown} view.show Gets null when the last answer no longer holds.
 * @param {(refusal: Refusal) => unknown} [view.refuse]
 * @param {() => unknown[]} [view.moment] What else the answer depends on. By default, all of the moment on show.
 * @param {() => number} [view.rest] Milliseconds between questions while the run is training.
 * @param {(about: object) => Promise<any>} [view.fetch]
 * @param {boolean} [view.slow] Whether to cancel a question that is no longer wanted.
 * @returns {() => Promise<void>} To call when `about` has changed for a reason that the store does not hold.
 */
export function follow(topic, { about, show, refuse, moment = momentOnShow, rest = () => 250, fetch, slow = false }) {
  let [subject, ticket, busy, restUntil] = ["", 0, false, 0];
  /** @type {unknown[]} */
  let asked = [];

  async function refresh() {
    const question = state.scene && state.frame ? about() : null;
    const [next, now] = [question ? JSON.stringify([state.scene?.run, question]) : "", moment()];
    if (next !== subject) {
      if (!question && busy && slow) void ask(topic, { cancel: true });
      [subject, busy, asked, restUntil] = [next, false, [], 0];
      ticket++;
      show(null, question);
    }
    const fresh = asked.length && now.every((part, index) => part === asked[index]);
    if (!question || busy || fresh || (state.playing && performance.now() < restUntil)) return;
    const [mine, began] = [++ticket, performance.now()];
    [busy, asked] = [true, now];
    try {
      const answer = await (fetch ? fetch(question) : ask(topic, question));
      if (mine === ticket && answer) show(answer, question);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (mine === ticket) refuse?.(error);
    } finally {
      if (mine === ticket) {
        busy = false;
        restUntil = performance.now() + Math.max(rest(), 2 * (performance.now() - began));
        queueMicrotask(refresh);
      }
    }
  }

  watch(["frame", "report", "scene", "tabs", "playing", "settings"], refresh);
  return refresh;
}

/** For a tab's view, whose answer is as fresh as the figures.
 * @param {string} tab @param {string} topic @param {() => object | null} about @param {(answer: any) => unknown} show */
export function followInTab(tab, topic, about, show) {
  // An answer can overtake the first frame of a run on other data, and would not fit the scene on show.
  const sameData = () => state.settings.dataset === state.start.dataset;
  const replaying = () => state.frame?.goal !== undefined; // A question would hold up the commands behind it.
  return follow(topic, {
    about: () => (Object.values(state.tabs).includes(tab) && !replaying() ? about() : null),
    moment: () => [state.report],
    rest: () => 0,
    show: (answer) => (!answer || sameData()) && show(answer),
    refuse: ({ message }) => sameData() && notify(message),
  });
}
