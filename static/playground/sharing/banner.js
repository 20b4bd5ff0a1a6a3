// The strip that says where the run on show came from.
import { byId, fill, h } from "../../lib/dom.js";

const banner = h("div", { class: "banner arrival", id: "arrival", role: "status", hidden: true });
byId("banners").append(banner);

export function hideBanner() {
  banner.hidden = true;
}

/** @param {string} text @param {...import("../../lib/dom.js").Child} actions */
export function showBanner(text, ...actions) {
  const dismiss = h("button", { class: "quiet", "aria-label": "Dismiss", onclick: hideBanner }, "✕");
  fill(banner, h("span", {}, text), ...actions, dismiss);
  banner.hidden = false;
}

/** @param {string} label @param {() => unknown} onclick */
export const bannerAction = (label, onclick) => h("button", { class: "link", onclick }, label);
