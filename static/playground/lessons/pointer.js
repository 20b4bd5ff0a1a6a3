// Pointing the way: a ring round the control to use next, and on a small screen a bar that stays in view.
import { all, byId, fill, h } from "../../lib/dom.js";

/** Where the control's name alone would ring the wrong thing. @type {Record<string, string>} */
const TARGETS = {
  surface: "#view-surface [tabindex]",
  "line-handles": ".line-grips .handle",
  "drop-starts": '.accent[data-control="drop-starts"]',
  tiles: ".feature.unused .node",
  timeline: "#rewind",
  test: "#reveal",
};
const FOCUSABLE = "button:not(.help), select, input:not(.reading), [tabindex]";

/** @param {string} control */
const selectorOf = (control) => TARGETS[control] ?? `[data-control="${control}"]`;

// A style rule also reaches controls that are drawn later, or drawn again.
const ring = new CSSStyleSheet();
document.adoptedStyleSheets.push(ring);

/** @param {string | null | undefined} control */
export const pointAt = (control) => ring.replaceSync(control ? `${selectorOf(control)} { box-shadow: var(--ring); border-radius: var(--ring-radius, 8px); }` : "");

/** @param {string} control */
export function goTo(control) {
  const target = all(selectorOf(control)).find((element) => element.checkVisibility());
  (target?.matches(FOCUSABLE) ? target : target && all(FOCUSABLE, target)[0])?.focus({ preventScroll: true, focusVisible: true });
  // Train and Step are always in view on a phone, where what matters is to see what they do.
  const watched = target?.closest(".transport") ? byId(byId("view-network").hidden ? "model-card" : "prediction-card") : target;
  if (getComputedStyle(byId("guide").parentElement ?? document.body).display === "contents") watched?.scrollIntoView({ block: "center" });
  else target?.scrollIntoView({ block: "nearest" });
}

const bar = h("aside", { class: "lesson-bar", id: "lesson-bar", "aria-label": "Next in the lesson", hidden: true });
let inView = true;
const showBar = () => (bar.hidden = inView || !bar.hasChildNodes());
const observer = new IntersectionObserver((entries) => ((inView = entries.at(-1)?.isIntersecting ?? true), showBar()));
document.body.append(bar);

/** Shown while `beside` is off the screen. @param {HTMLElement | null} beside @param {...(Node | false)} children */
export function remind(beside, ...children) {
  observer.disconnect();
  if (beside) observer.observe(beside);
  fill(bar, ...children);
  showBar();
}
