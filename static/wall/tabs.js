// The tabs of the teacher's page. To add one, call `addTab` in a module, and import that in main.js.
import { all, byId, h } from "../lib/dom.js";

/** @type {Map<string, {button: HTMLElement, panel: HTMLElement, onShow?: (panel: HTMLElement) => unknown}>} */
const tabs = new Map();

/** @param {string} chosen */
export function showTab(chosen) {
  for (const [id, { button, panel }] of tabs) {
    button.ariaSelected = String(id === chosen);
    button.tabIndex = id === chosen ? 0 : -1;
    panel.hidden = id !== chosen;
  }
  const tab = tabs.get(chosen);
  tab?.onShow?.(tab.panel);
}

/** @param {KeyboardEvent} event */
function moveAlong({ key, currentTarget }) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const buttons = all("button", byId("tabs"));
  const next = direction && buttons.at((buttons.indexOf(/** @type {HTMLElement} */ (currentTarget)) + direction) % buttons.length);
  if (!next) return;
  next.click();
  next.focus();
}

/** The tab's panel, which is `hidden` while another is on show.
 * @param {string} id @param {string} label @param {(panel: HTMLElement) => unknown} [onShow] */
export function addTab(id, label, onShow) {
  const button = h("button", { role: "tab", id: `tab-${id}`, "aria-controls": `panel-${id}`, onclick: () => showTab(id), onkeydown: moveAlong }, label);
  const panel = h("section", { role: "tabpanel", id: `panel-${id}`, "aria-labelledby": button.id, hidden: true });
  tabs.set(id, { button, panel, onShow });
  byId("tabs").append(button);
  byId("panels").append(panel);
  return panel;
}
