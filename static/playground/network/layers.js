// Adding and removing layers and units, in place.
import { byId, h } from "../../lib/dom.js";
import { notify } from "../../lib/overlays.js";
import { change } from "../run.js";
import { boot, state, watch } from "../store.js";

const NEW_LAYER_UNITS = 4;
/** @returns {number[]} */
const hidden = () => state.settings.hidden ?? [];

/** A layer with no units is removed. @param {number} layer @param {number} units */
async function resize(layer, units) {
  if (layer >= hidden().length) return;
  if (units > boot.limits.units) notify(`A layer can have ${boot.limits.units} units at most.`);
  await change({ hidden: hidden().toSpliced(layer, 1, ...(units > 0 ? [Math.min(units, boot.limits.units)] : [])) });
}

/** @param {number} layer @param {number} units */
export function unitsControl(layer, units) {
  const named = (/** @type {string} */ words) => ({ "aria-label": `${words} layer ${layer + 1}`, "data-key": words + layer });
  const by = (/** @type {number} */ step) => () => resize(layer, hidden()[layer] + step);
  const input = h("input", { type: "number", min: 0, max: boot.limits.units, value: units, ...named("Units in") });
  // A new number of units brings a new control. If this one is still here, the number was not taken.
  input.onchange = async () => {
    try {
      if (input.value !== "") await resize(layer, Math.round(+input.value));
    } finally {
      input.value = String(units);
    }
  };
  input.style.setProperty("--digits", String(String(units).length));
  return h(
    "div",
    { class: "units", "data-control": "hidden" },
    h("button", { ...named("Remove a unit from"), onclick: by(-1) }, "−"),
    input,
    h("span", {}, units === 1 ? "unit" : "units"),
    h("button", { ...named("Add a unit to"), onclick: by(1) }, "+"),
  );
}

byId("remove-layer").onclick = () => hidden().length && change({ hidden: hidden().slice(0, -1) });
byId("add-layer").onclick = () =>
  hidden().length < boot.limits.layers && change({ hidden: [...hidden(), hidden().at(-1) ?? NEW_LAYER_UNITS] });
watch(["settings"], () => {
  byId("remove-layer").ariaDisabled = String(!hidden().length);
  byId("add-layer").ariaDisabled = String(hidden().length >= boot.limits.layers);
});
