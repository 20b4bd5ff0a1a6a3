// The settings card: dataset tiles, sliders, choices and the split.
import { Refusal } from "../../lib/api.js";
import { all, byId, inputById, setSlider, setText } from "../../lib/dom.js";
import { change, chooseDataset } from "../run.js";
import { boot, state, watch } from "../store.js";
import { reading } from "../wording.js";

/** A slider's values. Those past what the data has become one last stop. @param {string} name */
export function stopsOf(name) {
  const stops = /** @type {number[]} */ (boot.fields[name].stops);
  const { available, training } = state.scene?.rows ?? {};
  if (name === "samples" && available) return [...stops.filter((stop) => stop < available), available];
  if (name === "batch_size" && training) return [...stops.filter((stop) => stop < training), ...stops.slice(-1)];
  return stops;
}

/** Reads "0,5", "30%", "1,000", "off" and "all" as people mean them. @param {string} name @param {string} text */
function typedValue(name, text) {
  const word = text.trim().toLowerCase();
  if (word === "all") return stopsOf(name).at(-1);
  if (word === "off") return 0;
  const whole = boot.fields[name].type === "integer";
  const value = Number((whole ? word.replace(/[,\s](?=\d{3})/g, "") : word.replace(",", ".")).replace("%", "") || NaN);
  if (!Number.isFinite(value)) throw new Refusal({ cause: `${boot.fields[name].title} needs a number, not “${text}”.` });
  return word.endsWith("%") || (reading(name, 1).endsWith("%") && value >= 1) ? value / 100 : value;
}

/** @param {HTMLInputElement} slider @param {string} name */
function mountSlider(slider, name) {
  const exact = inputById(`reading-${name}`);
  const show = () => {
    const [value, stops] = [state.settings[name], stopsOf(name)];
    if (value === null || value === undefined) return;
    const distances = stops.map((stop) => Math.abs(Math.log((stop + 1e-9) / (value + 1e-9))));
    const text = reading(name, value);
    setSlider(slider, text === "all" ? stops.length - 1 : distances.indexOf(Math.min(...distances)), stops.length - 1);
    exact.value = slider.ariaValueText = text;
  };
  slider.oninput = () => change({ [name]: stopsOf(name)[+slider.value] });
  exact.onfocus = () => exact.select();
  exact.onchange = async () => {
    try {
      await change({ [name]: typedValue(name, exact.value) });
    } finally {
      show();
    }
  };
  watch(["settings", "scene"], show);
}

/** @param {HTMLSelectElement} select @param {string} name */
function mountChoice(select, name) {
  select.onchange = () => change({ [name]: JSON.parse(select.value) });
  watch(["settings"], () => {
    const value = state.settings[name] ?? null;
    select.value = JSON.stringify(value);
    // A link or a remedy may set a number that the menu does not offer.
    if (select.selectedIndex < 0 && value !== null) select.add(new Option(`after ${value}`, value, false, true));
    for (const option of select.options) {
      option.hidden = name === "loss" && option.value === '"log"' && state.settings.task === "regression";
    }
  });
}

/** @param {HTMLInputElement} input @param {string} name */
function mountInput(input, name) {
  const isSwitch = input.type === "checkbox";
  input.onchange = () => change({ [name]: isSwitch ? input.checked : input.value === "" ? null : +input.value });
  watch(["settings"], () => Object.assign(input, { [isSwitch ? "checked" : "value"]: state.settings[name] ?? "" }));
}

function mountSplit() {
  const [first, second] = /** @type {HTMLInputElement[]} */ (all("input", byId("split")));
  byId("split").oninput = ({ target }) => {
    const ends = [Math.max(5, +first.value), Math.max(5, +second.value)];
    // Each handle pushes the other along.
    const [train, seen] = ends[0] <= ends[1] ? ends : Array(2).fill(ends[target === first ? 0 : 1]);
    [first.value, second.value] = [train, seen].map(String);
    return change({ split: [train, seen - train, 100 - seen].map((share) => share / 100) });
  };
  watch(["settings"], () => {
    const split = state.settings.split ?? boot.fields.split.default;
    [first.value, second.value] = [100 * split[0], 100 * (1 - split[2])].map(String);
    first.style.zIndex = split[0] > 0.5 ? "1" : ""; // Where they overlap, the one with room to move is on top.
    all("span", byId("split")).forEach((part, index) => part.style.setProperty("--share", split[index]));
    setText(byId("split-reading"), (first.ariaValueText = second.ariaValueText = reading("split", split)));
  });
}

function mountDatasets() {
  const tiles = all("[data-dataset]");
  const more = byId("more-data");
  const dots = more.firstElementChild?.cloneNode(true);
  for (const tile of tiles) tile.onclick = () => chooseDataset(tile.dataset.dataset ?? "");
  let shown = "";
  watch(["settings"], () => {
    const { dataset } = state.settings;
    if (dataset === shown) return;
    shown = dataset;
    for (const tile of tiles) tile.ariaPressed = String(tile.dataset.dataset === dataset);
    const chosen = tiles.find((tile) => tile.dataset.dataset === dataset);
    const inMenu = Boolean(dataset) && (!chosen || byId("data-menu").contains(chosen));
    const name = boot.datasets[dataset]?.title ?? (dataset === "blank" ? "Drawn" : "Table");
    more.classList.toggle("chosen", inMenu);
    more.ariaLabel = inMenu ? `More: ${name}` : "More";
    setText(all("span", more)[0], inMenu ? name : "More");
    more.firstElementChild?.replaceWith(((inMenu && chosen?.querySelector("svg")) || dots)?.cloneNode(true) ?? "");
    byId("field-noise").closest(".field")?.toggleAttribute("hidden", Boolean(dataset) && !boot.datasets[dataset]?.inputs);
    byId("field-samples").closest(".field")?.toggleAttribute("hidden", dataset === "blank");
  });
}

for (const control of all("[data-field]")) {
  const name = control.dataset.field ?? "";
  if (control instanceof HTMLSelectElement) mountChoice(control, name);
  else if (control instanceof HTMLInputElement) (control.type === "range" ? mountSlider : mountInput)(control, name);
}
mountSplit();
mountDatasets();
