// Forms that show a refusal in place.
import { Refusal } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { openDialog } from "../lib/overlays.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {string} label @param {HTMLElement} control @param {string} [note] */
export const labelled = (label, control, note) => h("label", { class: "labelled" }, h("span", {}, label), control, note && h("small", {}, note));

/** @param {string} action The button's label. @param {() => Promise<unknown>} submit @param {...Child} children */
export function form(action, submit, ...children) {
  const fault = h("p", { class: "fault", role: "alert" });
  const button = h("button", { class: "primary", type: "submit" }, action);
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    setText(fault, "");
    button.ariaDisabled = "true";
    try {
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      setText(fault, error.message);
    } finally {
      button.ariaDisabled = null;
    }
  };
  return h("form", { class: "class-form", onsubmit }, ...children, fault, button);
}

/** A form in a dialog, which closes once it has been accepted.
 * @param {string} title @param {string} action @param {() => Promise<unknown>} submit @param {...Child} children */
export function askFor(title, action, submit, ...children) {
  const dialog = openDialog(title, {}, form(action, () => submit().then(() => dialog.close()), ...children));
  /** @type {HTMLElement | null} */ (dialog.querySelector("input, select"))?.focus();
  return dialog;
}
