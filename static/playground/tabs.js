// The tabs of the model and prediction cards. A view is mounted, and its code fetched, when it is first shown.
import { all, byId, h } from "../lib/dom.js";
import { markTab, tabFor } from "../lib/tabs.js";
import { state, update, watch } from "./store.js";

/** @typedef {keyof typeof state.tabs} Card */
/**
 * @typedef {object} Tab
 * @property {string} id Also its `data-control`. Its view is #view-{id}.
 * @property {string} label
 * @property {() => boolean} [when] Whether it applies to the present scene and pins.
 * @property {(view: HTMLElement) => unknown} [mount]
 */

/** @param {Card} card @param {string} id */
export const showTab = (card, id) => update({ tabs: { ...state.tabs, [card]: id } });

/** @param {Card} card @param {Tab} tab */
export function addTab(card, { id, label, when, mount }) {
  const [list] = all('[role="tablist"]', byId(`${card}-card`));
  const view = document.getElementById(`view-${id}`) ?? h("div", { class: "view", id: `view-${id}` });
  const button = tabFor(id, label, view, () => showTab(card, id));
  button.dataset.control = id;
  list.append(button);
  if (!view.isConnected) byId(`${card}-card`).append(view);

  watch(["tabs", "scene", "pins"], () => {
    const chosen = state.tabs[card] === id;
    button.hidden = when ? !when() : false;
    markTab(button, view, chosen);
    if (chosen && button.hidden && state.scene) all("button", list)[0].click();
    else if (chosen && mount && state.scene) {
      mount(view);
      mount = undefined;
    }
  });
}
