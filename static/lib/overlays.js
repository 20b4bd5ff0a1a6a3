// Notices, dialogs and menus.
import { Refusal } from "./api.js";
import { byId, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** Say what happened, in place of the last notice, and offer a next move if there is one.
 * @param {string} text @param {{label: string, run: () => unknown}} [action] */
export function notify(text, action) {
  const dismiss = () => notice.remove();
  const act = () => {
    dismiss();
    action?.run();
  };
  /** @type {HTMLElement} */
  const notice = h(
    "div",
    { class: "notice" },
    h("span", {}, text),
    action && h("button", { onclick: act }, action.label),
    h("button", { "aria-label": "Dismiss", onclick: dismiss }, "✕"),
  );
  byId("notices").replaceChildren(notice);
  setTimeout(() => notice.matches(":hover, :focus-within") || dismiss(), 6000 + 60 * text.length);
}

/** A modal dialog, removed when it closes.
 * @param {string} title @param {{width?: number, class?: string}} options @param {...Child} children */
export function openDialog(title, options, ...children) {
  const close = h("button", { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  const attributes = { "aria-label": title, closedby: "any", class: options.class, onclose: () => dialog.remove() };
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", attributes, h("header", {}, h("h2", {}, title), close), ...children);
  if (options.width) dialog.style.setProperty("--width", `${options.width}px`);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be undone.
 * @param {string} title @param {string} text @param {string} action @returns {Promise<boolean>} */
export function confirmed(title, text, action, refusal = "Cancel") {
  const buttons = [h("button", { onclick: () => dialog.close() }, refusal), h("button", { class: "primary", onclick: () => dialog.close("yes") }, action)];
  const dialog = openDialog(title, {}, h("p", {}, text), h("footer", {}, ...buttons));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/** @param {string} label @param {string} about @param {() => unknown} onclick @param {string} [control] */
export const menuItem = (label, about, onclick, control) => h("button", { class: "item", "data-control": control, onclick }, label, h("small", {}, about));

// Choosing from a menu closes it.
document.addEventListener("click", ({ target }) => {
  const menu = target instanceof Element && target.closest(".item, .dataset")?.closest(".menu:popover-open");
  if (menu instanceof HTMLElement) menu.hidePopover();
});

// A refusal that no view has a better place for becomes a notice.
addEventListener("unhandledrejection", (event) => {
  // A browser never fetches a module again once it has failed, and has no error type of its own for that.
  if (event.reason instanceof TypeError && /imported module|module script/.test(event.reason.message)) {
    notify("Part of this page did not load. Check the connection.", { label: "Reload", run: () => location.reload() });
  }
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});
