// Choosing which controls a link shows, locks or hides.
import { all, h } from "../../lib/dom.js";
import { boot } from "../store.js";

/** @import { Presentation } from "./presentation.js" */

const MODEL = { hidden: "Layers and units", layers: "Number of layers", weights: "Editing weights", draw: "Drawing points", upload: "Uploading data", columns: "Choosing columns" };
const BUTTONS = { train: "Train", step: "Step", reset: "Reset", speed: "Speed", timeline: "Timeline", hard: "Hard boundary", pin: "Pin to compare", test: "Test score", remedies: "Remedies", export: "Export", share: "Share" };
const VIEWS = { model: "Network", chart: "Loss chart", diagnosis: "Diagnosis" };

/** Each group's controls, by `data-control`, with their titles. */
function groups() {
  const onPage = new Set(all("[data-control]").map((element) => element.dataset.control));
  const fields = Object.entries(boot.fields).filter(([name]) => onPage.has(name) || name === "wide");
  const tabs = all('[role="tab"][data-control]:not(:first-child)').map((tab) => [tab.dataset.control, tab.textContent]);
  return /** @type {Record<string, Record<string, string>>} */ ({
    Settings: { ...Object.fromEntries(fields.map(([name, { title }]) => [name, title])), ...MODEL },
    Buttons: BUTTONS,
    Views: { ...VIEWS, ...Object.fromEntries(tabs) },
  });
}

/** @param {Presentation} initial @param {(chosen: Presentation) => void} onChange */
export function controlChooser(initial, onChange) {
  /** @type {Map<string, string>} Includes any that the link names and this form does not offer. */
  const chosen = new Map([...initial.locked.map((name) => [name, "lock"]), ...initial.hidden.map((name) => [name, "hide"])].map(([name, way]) => [name, way]));
  const tally = h("small");

  function show() {
    const named = (/** @type {string} */ way) => [...chosen.keys()].filter((name) => chosen.get(name) === way);
    const [hidden, locked] = [named("hide"), named("lock")];
    for (const select of /** @type {HTMLSelectElement[]} */ (all("select", element))) select.value = chosen.get(select.name) ?? "show";
    tally.textContent = [hidden.length && `${hidden.length} hidden`, locked.length && `${locked.length} locked`].filter(Boolean).join(", ");
    return { hidden, locked };
  }

  /** @param {string[]} names @param {string} way */
  function choose(names, way) {
    for (const name of names) chosen.set(name, way);
    onChange(show());
  }

  /** @param {[string, Record<string, string>]} group */
  function fieldset([title, controls]) {
    const ways = title === "Views" ? ["show", "hide"] : ["show", "lock", "hide"];
    const row = (/** @type {[string, string]} */ [name, label]) => {
      const select = h("select", { name, id: `offer-${name}` }, ...ways.map((way) => h("option", { value: way }, way)));
      select.onchange = () => choose([name], select.value);
      return h("div", {}, h("label", { for: select.id }, label), select);
    };
    const everyOne = (/** @type {string} */ way) =>
      h("button", { class: "quiet accent", "aria-label": `${way} all ${title.toLowerCase()}`, onclick: () => choose(Object.keys(controls), way) }, `${way} all`);
    return h("fieldset", {}, h("legend", {}, title), h("div", { class: "tools" }, ...ways.map(everyOne)), h("div", { class: "offers" }, ...Object.entries(controls).map(row)));
  }

  /** @type {HTMLElement} */
  const element = h(
    "details",
    {},
    h("summary", {}, "Hide or lock controls ", tally),
    h("p", { class: "muted" }, "A locked control shows its value but cannot be changed. This keeps an exercise in focus; anyone can undo it by editing the link."),
    ...Object.entries(groups()).map(fieldset),
  );
  show();
  return element;
}
