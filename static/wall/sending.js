// The teacher's dialogs: send a dataset or a lesson, lock controls, start a challenge.
import { askFor, labelled } from "../class/forms.js";
import { Refusal, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { notify } from "../lib/overlays.js";
import { api, boot, changeClass, room } from "./room.js";
import { showTab } from "./tabs.js";

const NEW_FILE = "new-file";
const SETUP = "set-up";
const DATA = ["dataset", "target", "task", "samples", "noise", "split", "train_share", "drawn", "erased", "data_seed"];
const ONE_BY_ONE = ["hidden", "activation", "learning_rate", "batch_size", "optimizer", "dropout", "l2", "l1", "patience", "loss", "init", "standardize", "seed"];
/** @type {[string, string[]][]} */
const LOCKS = [
  ["Data", DATA],
  ["Features", ["features", "wide"]],
  ...ONE_BY_ONE.map((name) => /** @type {[string, string[]]} */ ([boot.fields[name].title, [name]])),
  ["Editing weights by hand", ["weights"]],
  ["Revealing the test score", ["test"]],
];

/** @param {string} value @param {string} label */
const option = (value, label) => h("option", { value }, label);

/** A choice of data. `chosen` uploads a new file first, if that is the choice. @param {...HTMLElement} first */
async function dataChoice(...first) {
  /** @type {{id: string, name: string}[]} */
  const uploads = await request("api/datasets");
  const group = (/** @type {string} */ label, /** @type {boolean} */ generated) =>
    h("optgroup", { label }, ...Object.entries(boot.datasets).flatMap(([name, { title, inputs }]) => (Boolean(inputs) === generated ? [option(name, title)] : [])));
  const own = h("optgroup", { label: "Your tables" }, ...uploads.map(({ id, name }) => option(id, name)), option(NEW_FILE, "Upload a file…"));
  const select = h("select", {}, ...first, group("Patterns", true), group("Public tables", false), own);
  const file = h("input", { type: "file" });
  const fileField = labelled("File", file, "CSV, TSV or a workbook. To check how it is read, or choose what to predict, open it in your playground first.");
  const show = () => (fileField.hidden = !(file.required = select.value === NEW_FILE));
  select.addEventListener("change", show);
  show();
  const chosen = async () => {
    if (select.value !== NEW_FILE) return select.value;
    const body = new FormData();
    body.set("file", file.files?.[0] ?? "");
    const { id, name } = await request("api/datasets", { body });
    own.prepend(option(id, name));
    select.value = id;
    show();
    return select.value;
  };
  return { select, chosen, fields: [labelled("Data", select), fileField] };
}

export async function sendDataset() {
  const { chosen, fields } = await dataChoice();
  const send = async () => {
    await request(`${api}/setup`, { body: { spec: { dataset: await chosen() } } });
    notify("Sent to everyone. Their own runs are kept.");
  };
  askFor("Send a dataset", "Send to everyone", send, ...fields);
}

export async function sendLesson() {
  /** @type {{id: string, title: string}[]} */
  const lessons = await request("api/lessons");
  const select = h("select", {}, ...lessons.map(({ id, title }) => option(id, title)));
  const send = () => request(`${api}/lesson`, { body: { id: select.value } }).then(() => notify("The lesson is open on every student's page."));
  askFor("Send a lesson", "Send to everyone", send, labelled("Lesson", select, "Your locks are lifted, since a lesson sets its own. Students' runs are kept."));
}

export function chooseLocks() {
  const boxes = LOCKS.map(([, names]) => h("input", { type: "checkbox", checked: names.some((name) => room.view?.locked.includes(name)) }));
  const save = () => changeClass({ locked: LOCKS.flatMap(([, names], at) => (boxes[at].checked ? names : [])) });
  const note = "A locked control holds its value in the set-up that you last sent, or its default. A student whose run differs starts again with that value, and their run is kept.";
  const list = h("div", { class: "choices" }, ...LOCKS.map(([label], at) => h("label", {}, boxes[at], label)));
  askFor("Lock controls", "Apply", save, h("p", { class: "muted" }, note), list);
}

export async function startChallenge() {
  const { select, chosen, fields } = await dataChoice(option(SETUP, "The set-up that you last sent"));
  const number = (/** @type {number} */ min, /** @type {number | null} */ value = null) => h("input", { type: "number", min, value, placeholder: "no limit" });
  const title = h("input", { value: `Challenge ${(room.view?.challenge?.number ?? 0) + 1}`, required: true, maxlength: 60 });
  const [samples, noise] = [number(20, 400), h("input", { type: "number", min: 0, max: 100, value: 25 })];
  const limits = { max_layers: number(0), max_parameters: number(1), max_features: number(1), max_epochs: number(1), max_entries: number(1, 50) };
  const labels = ["Hidden layers", "Parameters", "Features", "Epochs", "Entries each"];
  const pattern = h("div", { class: "pairs" }, labelled("Examples", samples), labelled("Noise, in percent", noise));
  const unsealed = h("input", { type: "checkbox" });
  const trust = h("label", { class: "check", hidden: true }, unsealed, "Run it unsealed, and tell students so");
  samples.required = limits.max_entries.required = true;
  const sentData = room.view?.setup.spec.dataset && !room.view.challenge;
  select.value = sentData ? SETUP : "circle";
  pattern.hidden = Boolean(sentData);
  select.addEventListener("change", () => {
    pattern.hidden = !boot.datasets[select.value]?.inputs;
    [trust.hidden, unsealed.checked] = [true, false];
  });

  const start = async () => {
    const dataset = await chosen();
    const drawn = pattern.hidden ? {} : { samples: +samples.value, noise: +noise.value / 100 };
    const spec = dataset === SETUP ? room.view?.setup.spec : { dataset, ...drawn };
    const constraints = Object.fromEntries(Object.entries(limits).flatMap(([name, { value }]) => (value ? [[name, +value]] : [])));
    try {
      await request(`${api}/challenge`, { body: { title: title.value, spec, constraints, allow_unsealed: unsealed.checked } });
    } catch (error) {
      if (error instanceof Refusal && error.field === "allow_unsealed") trust.hidden = false;
      throw error;
    }
    showTab("board");
  };
  const rules = h("fieldset", { class: "pairs" }, h("legend", {}, "At most"), ...Object.values(limits).map((input, at) => labelled(labels[at], input)));
  const note = h("p", { class: "muted" }, "Everyone gets the same training and validation rows. The test rows stay sealed until you close the challenge.");
  askFor("Start a challenge", "Start", start, labelled("Title", title), ...fields, pattern, rules, note, trust);
}
