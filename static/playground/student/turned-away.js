// What a page says when the server will not train for it.
import { joinForm } from "../../class/join.js";
import { byId, h } from "../../lib/dom.js";
import { openDialog } from "../../lib/overlays.js";
import { restrict } from "../restrictions.js";
import { boot, update } from "../store.js";

/** @type {Record<string, [string, string]>} */
const REASONS = {
  join: ["Join a class to train", "This server trains models for its classes. Your teacher has the code."],
  removed: ["You are no longer in this class", "Your place was removed, or your link was replaced. You can join with a code."],
  deleted: ["This class has ended", "The teacher has deleted it, with all its data. You can join another."],
};

/** @param {string} reason */
export function explain(reason) {
  const [title, text] = REASONS[reason] ?? REASONS.join;
  update({ playing: false });
  restrict("teacher", { locked: [...Object.keys(boot.fields), "train", "step", "reset", "timeline", "test", "export"] });
  document.getElementById("class-bar")?.remove();
  const framed = window.top !== window; // A frame on another site has no cookies to join with.
  const link = (/** @type {string} */ label) => h("a", { href: "class", target: framed ? "_blank" : null }, label);
  byId("banners").append(h("p", { class: "banner" }, h("b", {}, `${title}.`), link("Go to the Class page")));
  if (framed) return;
  // A visitor who came by a link sees its run once they are in.
  const enter = () => (reason === "join" ? location.reload() : location.assign("./"));
  openDialog(title, { width: 420 }, h("p", {}, text), joinForm("", enter), h("p", {}, link("I am the teacher")));
}
