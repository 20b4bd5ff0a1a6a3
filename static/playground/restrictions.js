// Hiding and locking controls, by their `data-control`. A link, a lesson and a teacher may each restrict some.
import { all } from "../lib/dom.js";
import { afterRedraw, state, update } from "./store.js";

/** @type {Map<string, {hidden?: string[], locked?: string[]}>} */
const sources = new Map();
let due = false;

/** Replace what one source restricts. @param {string} source @param {{hidden?: string[], locked?: string[]}} controls */
export function restrict(source, controls) {
  sources.set(source, controls);
  const [hidden, locked] = /** @type {const} */ (["hidden", "locked"]).map(
    (kind) => new Set([...sources.values()].flatMap((each) => each[kind] ?? [])),
  );
  due = true;
  update({ hidden, locked });
}

/** @param {string} control */
export const allowed = (control) => !state.hidden.has(control) && !state.locked.has(control);

/** `disabled` on these controls belongs to this module. Views use `aria-disabled` for their own reasons. */
function apply() {
  due = false;
  for (const element of all("[data-control]")) {
    element.classList.toggle("withheld", state.hidden.has(element.dataset.control ?? ""));
    element.classList.toggle("locked", state.locked.has(element.dataset.control ?? ""));
  }
  const inputs = ":is(button, input, select):not(.help)";
  for (const input of all(`[data-control]${inputs}, [data-control] ${inputs}`)) {
    // A feature's tile is also part of the picture, so hiding its control only stops it working.
    input.toggleAttribute("disabled", input.closest(".locked") !== null || !allowed(input.dataset.needs ?? ""));
  }
}

afterRedraw(() => due && apply());
new MutationObserver((changes) => {
  const added = changes.some(({ addedNodes }) => [...addedNodes].some((node) => node instanceof Element));
  if (added && (state.hidden.size || state.locked.size)) apply();
}).observe(document.body, { childList: true, subtree: true });
