// What the embedded view adds to the run bar: a way out to the full page, and in a small frame, a way to the settings.
import { all, byId, h } from "../../lib/dom.js";
import { addressOf, withAxes } from "../address.js";
import { restrict } from "../restrictions.js";
import { runOnShow } from "../run.js";
import { listen, state } from "../store.js";
import { showBanner } from "./banner.js";
import { presentationQuery, presented } from "./presentation.js";

// A framed page may get no cookie, and then one reader's looks at the test rows cannot be told from another's.
restrict("embed", { hidden: ["test"] });

const settings = h("button", { class: "quiet", id: "show-settings", "aria-pressed": "false", title: "Show the settings in place of the network" }, "Settings");
settings.onclick = () => (settings.ariaPressed = String(byId("main").classList.toggle("setting")));

const asked = `./${location.search}${location.hash}`;
const aim = () => (full.href = state.frame ? `./${addressOf(runOnShow(), withAxes(presentationQuery(presented)))}` : asked);
const full = h("a", { class: "full-page", href: asked, target: "_blank", title: "Open this run on a page of its own", onpointerdown: aim, onclick: aim }, "Descent Lab ↗");
all(".transport")[0].append(settings, full);

listen("turned-away", () => {
  if (window.top === window) return; // Unframed, it can offer to join a class.
  document.body.classList.add("shut-out");
  showBanner("This server is for its classes, and cannot tell who you are inside another site's page.", h("a", { href: asked, target: "_blank" }, "Open it in its own tab"));
});
