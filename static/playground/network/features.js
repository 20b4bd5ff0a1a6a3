// The diagram's first column: a tile for each feature, to switch it on or off, open it, or send it round the network.
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { notify } from "../../lib/overlays.js";
import { paintThumbnail } from "../../lib/pixels.js";
import { change } from "../run.js";
import { state, tell } from "../store.js";
import { FEATURE_TOP, spotlights } from "./spotlight.js";

/** @import { Grid } from "../../lib/pixels.js" */
/** @import { FeatureRow } from "./layout.js" */

/** Formulas of the user's own, so that one switched off can be switched on again. */
let own = { dataset: "", formulas: /** @type {string[]} */ ([]) };

/** @param {import("../types.js").Scene} scene */
export function ownFormulas({ spec, tiles, suggested }) {
  const used = tiles.map(({ formula }) => formula).filter((formula) => !suggested.includes(formula.replaceAll(" ", "")) && !suggested.includes(formula));
  const dataset = JSON.stringify([spec.dataset, spec.target]);
  own = { dataset, formulas: [...new Set([...(own.dataset === dataset ? own.formulas : []), ...used])] };
  return own.formulas;
}

/** Feed a formula to the network ("features"), wire it to the output ("wide"), or with null, drop it.
 * @param {string} formula @param {"features" | "wide" | null} place */
export async function placeFeature(formula, place) {
  const [features, wide] = ["features", "wide"].map((field) => [
    ...state.settings[field].filter((/** @type {string} */ other) => other !== formula),
    ...(field === place ? [formula] : []),
  ]);
  if (!features.length && !wide.length) return notify("A model needs at least one feature. Switch another on first.");
  await change({ features, wide });
}

/** @param {FeatureRow} row @param {boolean} hasHidden */
export function featureRow({ tile, label, feature, x, y }, hasHidden) {
  const { formula, used, wide, slots, picture } = tile;
  const isCategory = state.scene?.columns.some((column) => (column.formula ?? column.name) === formula && column.kind === "category");
  const canvas = h("canvas");
  /** @type {{label: string, picture?: Grid}} */
  const spotlight = { label };
  const toggle = h(
    "button",
    {
      class: "node",
      "aria-label": label,
      "aria-pressed": String(used),
      title: `${used ? "Stop feeding" : "Feed"} ${label} to the model`,
      "data-key": `feature ${formula}`,
      "data-control": "tiles",
      "data-needs": "features",
      onclick: () => placeFeature(formula, [...state.settings.features, ...state.settings.wide].includes(formula) ? null : "features"),
      ...(picture ? spotlights(spotlight) : {}),
    },
    picture ? canvas : h("small", { "aria-hidden": "true" }, slots || isCategory ? "abc" : "123"),
  );
  const open = { class: "link", "data-key": `slots ${formula}`, title: "See the weight of every slot" };
  const route = {
    class: "route",
    "data-key": `route ${formula}`,
    "data-control": "wide",
    "aria-label": `Make ${wide ? "deep" : "wide"}: ${label}`,
    title: wide ? "Feed it through the hidden layers" : "Wire it straight to the output",
    onclick: () => placeFeature(formula, wide ? "features" : "wide"),
  };
  const element = h(
    "div",
    { class: `feature${used ? "" : " unused"}` },
    h(
      "div",
      { class: "name" },
      h("span", { title: label }, label),
      slots ? h("button", { ...open, onclick: () => tell("open-feature", feature) }, `${count(slots)} slots`) : null,
    ),
    toggle,
    used && (hasHidden || wide) && h("button", route, wide ? "Make deep" : "Make wide"),
  );
  Object.assign(element.style, { top: `${y}px`, width: `calc(${x}px + var(--node))` });

  /** @param {number[] | null} values */
  function showPicture(values) {
    if (!values) return;
    const rows = state.scene?.plane.height ? 1 : Math.sqrt(values.length);
    spotlight.picture = { values, outputs: 1, rows, columns: values.length / rows };
    paintThumbnail(canvas, spotlight.picture, FEATURE_TOP);
  }
  return { element, showPicture };
}
