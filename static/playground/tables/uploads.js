// Pasting a table, listing one's own uploads, and starting a run on one.
import { Refusal, request } from "../../lib/api.js";
import { all, fill, h } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { openDialog } from "../../lib/overlays.js";
import { allowed } from "../restrictions.js";
import { chooseDataset } from "../run.js";
import { state } from "../store.js";
import { bring, pickFile } from "./own-data.js";

/** @import { Upload } from "./types.js" */

/** A column's name as the server spells it in a formula, so that the feature is its tile's. @param {string} name */
const asFormula = (name) => (/^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name.replaceAll("`", "``")}\``);

/** Settings left over from a toy pattern can diverge or crawl on a real table, so it opens on ones that suit its size.
 * @param {Upload} upload @param {string[]} [chosen] The columns to use as features, in place of the usual ones. */
export function trainOn({ id, rows, columns, target }, chosen) {
  const [hidden, batch] = rows < 2000 ? [[8], 10] : [[16, 8], rows < 50_000 ? 32 : 200];
  const defaults = ["activation", "init", "standardize", "dropout", "l1", "l2", "patience", "train_share"].map((name) => [name, null]);
  const settings = Object.entries({ ...Object.fromEntries(defaults), hidden, batch_size: batch, optimizer: "adam", learning_rate: 0.001 });
  const inputs = columns.filter(({ name, missing }) => name !== target && missing < rows);
  const names = chosen ?? (inputs.some(({ usable }) => usable) ? null : inputs.map(({ name }) => name));
  return chooseDataset(id, { ...Object.fromEntries(settings.filter(([name]) => allowed(name))), features: names?.map(asFormula) ?? null });
}

/** @param {HTMLElement} place @param {unknown} error */
export function showRefusal(place, error) {
  if (!(error instanceof Refusal)) throw error;
  fill(place, h("p", { class: "fault" }, error.message));
}

export function openPaste() {
  const text = h("textarea", { rows: 10, wrap: "off", spellcheck: "false", autofocus: true, "aria-label": "Table", placeholder: "size\tbeds\tprice\n84\t2\t210000\n120\t3\t305000" });
  const read = () => (text.value.trim() ? bring(text.value) : text.focus());
  openDialog(
    "Paste a table",
    { class: "bringing paste", width: 620 },
    h("p", { class: "muted" }, "Copy the cells from a spreadsheet, with their column names if they have any."),
    text,
    h("footer", {}, h("button", { class: "primary", onclick: read }, "Preview")),
  );
}

/** @param {Upload} upload @param {HTMLDialogElement} dialog @param {HTMLElement} status @param {() => unknown} reload */
function entry(upload, dialog, status, reload) {
  const { id, name, rows, target, sheet } = upload;
  const trying = (/** @type {() => Promise<unknown>} */ action) => () => action().catch((error) => showRefusal(status, error));
  const open = async () => {
    await trainOn(upload);
    dialog.close();
  };
  const review = async () => (await import("./preview.js")).previewUpload(upload);
  const remove = async () => {
    await request(`api/datasets/${id}`, { method: "DELETE" });
    if (state.settings.dataset === id) await chooseDataset("xor");
    fill(status, `Deleted ${name}.`);
    await reload();
    all("button", dialog)[0].focus();
  };
  const actions = h("div", { class: "tools" });
  const offer = () =>
    fill(
      actions,
      h("button", { "aria-label": `Open ${name}`, onclick: trying(open) }, "Open"),
      h("button", { class: "quiet", "aria-label": `Preview ${name}`, onclick: review }, "Preview"),
      h("button", { class: "quiet", "aria-label": `Delete ${name}`, "data-key": "delete", onclick: confirm }, "Delete"),
    );
  const confirm = () =>
    fill(actions, h("button", { class: "danger", onclick: trying(remove) }, "Delete for good"), h("button", { "data-key": "delete", onclick: offer }, "Keep"));
  offer();
  const when = new Date(upload.created_at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const facts = [sheet, counted(rows, "row"), `predicts ${target}`, when, id === state.settings.dataset && "in use"];
  return h("li", {}, h("div", {}, h("b", {}, name), h("small", {}, facts.filter(Boolean).join(" · "))), actions);
}

export async function openUploads() {
  const [list, status] = [h("ul", { class: "uploads" }), h("div", { role: "status" })];
  const note = h("p", { class: "muted" }, "Only you see this list. Deleting a table also deletes the file that it was read from.");
  const dialog = openDialog("Your uploads", { class: "bringing", width: 640 }, note, list, status, h("footer", {}, h("button", { onclick: pickFile }, "Upload a file…")));
  async function reload() {
    /** @type {Upload[]} */
    const uploads = await request("api/datasets");
    fill(list, ...uploads.map((upload) => entry(upload, dialog, status, reload)), !uploads.length && h("li", {}, "You have no uploads."));
  }
  await reload().catch((error) => showRefusal(status, error));
}
