// The box for any formula. A fault is shown at the character where it lies.
import { Refusal } from "../../lib/api.js";
import { byId, fill, h, inputById } from "../../lib/dom.js";
import { state, watch } from "../store.js";
import { placeFeature } from "./features.js";

const [input, note] = [inputById("formula"), byId("formula-note")];

function showHint() {
  const { columns = [], suggested = [], target } = state.scene ?? {};
  const kinds = columns.filter(({ name, usable }) => usable && name !== target?.name).map(({ kind }) => kind);
  const [first, second = first] = suggested.filter((_, index) => kinds[index] === "number");
  const examples = first ? [`${first}*${second}`, `${first}^3`, `cos(${second})`, `bin(${first},5)`] : [suggested.slice(0, 3).join("*")];
  input.ariaInvalid = null;
  fill(note, h("small", {}, "For example "), ...examples.flatMap((example) => [h("code", {}, example), "  "]));
}

/** @param {string} formula @param {Refusal} fault */
function showFault(formula, { message, position }) {
  input.ariaInvalid = "true";
  fill(note, h("p", { class: "fault" }, message));
  input.focus();
  if (position === undefined) return;
  const characters = [...formula];
  const [before, culprit] = [characters.slice(0, position).join(""), characters[position] ?? " "];
  note.prepend(h("code", {}, before, h("mark", {}, culprit), characters.slice(position + 1).join("")));
  input.setSelectionRange(before.length, before.length + culprit.length);
}

byId("formula-form").onsubmit = async (event) => {
  event.preventDefault();
  const formula = (input.value = input.value.trim());
  if (!formula) return;
  try {
    await placeFeature(formula, "features");
    input.value = "";
    fill(note);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showFault(formula, error);
  }
};
input.oninput = showHint;
input.onfocus = () => input.ariaInvalid || showHint();
watch(["scene"], () => (input.ariaInvalid = null));
