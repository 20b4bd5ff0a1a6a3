// The current losses, and the diagnosis with its remedies.
import { byId, fill, h, setText } from "../../lib/dom.js";
import { loss } from "../../lib/format.js";
import { allowed } from "../restrictions.js";
import { applyRemedy } from "../run.js";
import { state, watch } from "../store.js";
import { scoreInWords } from "../wording.js";

const ANNOUNCE_AFTER_MS = 1500; // A screen reader hears a verdict only once it has held for this long.

watch(["report"], () => {
  const { report, scene } = state;
  const unit = scene?.target.unit;
  setText(byId("train-loss"), loss(report?.train.loss));
  setText(byId("train-score"), scoreInWords(report?.train, unit));
  setText(byId("validation-loss"), loss(report?.validation?.loss));
  setText(byId("validation-score"), report?.validation === null ? "no rows" : scoreInWords(report?.validation, unit));
});

/** @type {number | undefined} */
let announcement;
const remedies = () => state.report?.diagnosis.remedies.filter(({ fields }) => Object.keys(fields).every(allowed)) ?? [];

watch(["report", "hidden", "locked"], () => {
  const diagnosis = state.report?.diagnosis;
  const card = byId("diagnosis");
  if (card.dataset.kind !== (diagnosis?.kind ?? "")) {
    card.dataset.kind = diagnosis?.kind ?? "";
    clearTimeout(announcement);
    announcement = setTimeout(() => setText(byId("announcer"), byId("diagnosis-text").innerText), ANNOUNCE_AFTER_MS);
  }
  fill(byId("diagnosis-text"), ...(diagnosis ? [h("b", {}, `${diagnosis.title}.`), " ", diagnosis.message] : []));

  // Buttons are kept and relabelled, so that a click is not lost to a report that arrives in the middle of it.
  const row = byId("remedies");
  const offered = remedies();
  while (row.children.length > offered.length) row.lastElementChild?.remove();
  offered.forEach(({ label }, index) => {
    const button = row.children[index] ?? row.appendChild(h("button", { onclick: () => applyRemedy(remedies()[index]) }));
    setText(button, label);
  });
});
