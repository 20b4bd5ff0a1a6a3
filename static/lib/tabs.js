// Tabs as screen readers and keyboards expect them: one stop for Tab, and the arrow keys move along.
import { all, h } from "./dom.js";

/** @param {KeyboardEvent} event */
function moveAlong(event) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!direction) return;
  const tab = /** @type {HTMLElement} */ (event.currentTarget);
  const tabs = all("button:enabled", tab.parentElement ?? tab).filter((each) => each.offsetParent);
  const next = tabs.at((tabs.indexOf(tab) + direction) % tabs.length);
  next?.click();
  next?.focus();
}

/** The button that shows `panel`. @param {string} id @param {string} label @param {HTMLElement} panel @param {() => unknown} onclick */
export function tabFor(id, label, panel, onclick) {
  panel.role = "tabpanel";
  panel.setAttribute("aria-labelledby", `tab-${id}`);
  return h("button", { role: "tab", id: `tab-${id}`, "aria-controls": panel.id, onclick, onkeydown: moveAlong }, label);
}

/** @param {HTMLElement} tab @param {HTMLElement} panel @param {boolean} chosen */
export function markTab(tab, panel, chosen) {
  tab.ariaSelected = String(chosen);
  tab.tabIndex = chosen ? 0 : -1;
  panel.hidden = !chosen;
}
