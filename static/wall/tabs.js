// The tabs of the teacher's page. To add one, call `addTab` in a module, and import that in main.js.
import { byId, h } from "../lib/dom.js";
import { markTab, tabFor } from "../lib/tabs.js";

/** @type {Map<string, {button: HTMLElement, panel: HTMLElement, onShow?: () => unknown}>} */
const tabs = new Map();

/** @param {string} chosen */
export function showTab(chosen) {
  for (const [id, { button, panel }] of tabs) markTab(button, panel, id === chosen);
  tabs.get(chosen)?.onShow?.();
}

/** The tab's panel, which is `hidden` while another is on show.
 * @param {string} id @param {string} label @param {() => unknown} [onShow] */
export function addTab(id, label, onShow) {
  const panel = h("section", { id: `panel-${id}`, hidden: true });
  const button = tabFor(id, label, panel, () => showTab(id));
  tabs.set(id, { button, panel, onShow });
  byId("tabs").append(button);
  byId("panels").append(panel);
  return panel;
}
