// Text to copy.
import { h } from "../../lib/dom.js";

/** A button that copies a box's text. A plain http page has no clipboard API, and that is how a class connects.
 * @param {HTMLInputElement | HTMLTextAreaElement} box @param {string} label @param {string} [style] */
export function copyButton(box, label, style) {
  const button = h("button", { class: style, "aria-live": "polite" }, label);
  button.onclick = () => {
    box.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    if (button.textContent === "Copied") button.focus();
    setTimeout(() => (button.textContent = label), 2000);
  };
  return button;
}

/** @param {string} label @param {number} rows */
export const codeBox = (label, rows) => h("textarea", { class: "code-box", readonly: true, rows, "aria-label": label, spellcheck: "false" });
