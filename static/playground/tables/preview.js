// An upload as it was read, with the means to read it another way. Each reading is a draft until it is used.
import { Refusal, request } from "../../lib/api.js";
import { all, fill, h } from "../../lib/dom.js";
import { count, counted } from "../../lib/format.js";
import { openDialog } from "../../lib/overlays.js";
import { boot } from "../store.js";
import { pickFile } from "./own-data.js";
import { named, select } from "./controls.js";
import { showRefusal, trainOn } from "./uploads.js";

/** @import { Upload } from "./types.js" */
/** @typedef {(options: Record<string, unknown>) => unknown} Reread */

const MOST_MEGABYTES = boot.limits.megabytes; // The server would cut the upload short, and a browser then hides its reason.
const AFRESH = { kinds: {}, target: null, task: null }; // These name columns, which another sheet or header may not have.

/** @param {Upload} upload @param {Reread} reread */
function choices({ columns, target, task, sheets, sheet, header_row: headerRow, options }, reread) {
  const field = (/** @type {string} */ label, /** @type {string} */ title, /** @type {HTMLElement} */ control) => {
    control.dataset.key = control.ariaLabel = label;
    return h("label", { title }, h("small", {}, label), control);
  };
  /** @param {string} option @param {[string, string][]} ways */
  const optional = (option, ways) => select({}, [["", "From the file"], ...ways], options[option] ?? "", (value) => reread({ [option]: value || null }));
  const header = h("input", { type: "number", min: 0, value: headerRow, onchange: ({ target: { value } }) => reread({ ...AFRESH, header_row: value === "" ? null : +value }) });
  return h(
    "div",
    { class: "reading-choices" },
    field("Predict", "The column that the model learns to predict", select({}, named(columns.map(({ name }) => name)), target, (name) => reread({ target: name, task: null }))),
    field("Task", boot.fields.task.help, select({}, Object.entries(boot.fields.task.choices), task, (value) => reread({ target, task: value }))),
    sheets.length > 1 && field("Sheet", "The sheet of the workbook to read", select({}, named(sheets), sheet ?? "", (name) => reread({ ...AFRESH, sheet: name, header_row: null }))),
    field("Header row", "The line that holds the column names, or 0 if there is none", header),
    field("Decimal mark", "How to read a number such as 1,234", optional("decimal", [[".", "Point: 1.5"], [",", "Comma: 1,5"]])),
    field("Date order", "How to read a date such as 01/02/2024", optional("dates", [["day_first", "Day first"], ["month_first", "Month first"]])),
  );
}

/** The columns to feed the model. @param {Upload} upload @param {Map<string, boolean>} ticks Those that the user has set. */
const featuresOf = ({ columns, target }, ticks) => columns.filter(({ name, usable }) => name !== target && (ticks.get(name) ?? usable)).map(({ name }) => name);

/** @param {Upload} upload @param {Reread} reread @param {string[]} features @param {(name: string, on: boolean) => void} tick */
function cells({ columns, rows, target, preview, options }, reread, features, tick) {
  const tint = (/** @type {number} */ at) => (columns[at].name === target ? "target" : features.includes(columns[at].name) ? null : "unused");
  const heads = columns.map(({ name, kind, missing }, at) => {
    const box = h("input", { type: "checkbox", checked: features.includes(name), disabled: missing === rows, "aria-label": `${name} is a feature`, "data-key": `feature ${name}` });
    box.onchange = () => tick(name, box.checked);
    const setKind = (/** @type {string} */ value) => reread({ kinds: { ...options.kinds, [name]: value }, ...(name === target && { target, task: null }) });
    return h(
      "th",
      { scope: "col", class: tint(at) },
      h("b", { title: name }, name),
      select({ "aria-label": `Kind of ${name}`, "data-key": `kind ${name}` }, named(["number", "category"]), kind, setKind),
      h("label", { class: "role" }, ...(name === target ? ["to predict"] : [box, "feature"])),
      h("small", { class: missing ? "gaps" : null }, missing ? `${count(missing)} missing` : "none missing"),
    );
  });
  const lines = preview.map((row) => h("tr", {}, ...row.map((cell, at) => h("td", { class: tint(at) }, cell || h("i", {}, "missing")))));
  return h("table", { class: "data" }, h("thead", {}, h("tr", {}, ...heads)), h("tbody", {}, ...lines));
}

/** @param {string} name @param {() => Promise<Upload>} first @param {string} [saved] The id of an upload that is no draft. */
async function openPreview(name, first, saved) {
  /** @type {Upload | undefined} */
  let upload;
  let busy = false;
  /** @type {Map<string, boolean>} */
  const ticks = new Map();
  const discard = (/** @type {Upload | undefined} */ draft) =>
    draft && draft.id !== saved && fetch(`api/datasets/${draft.id}`, { method: "DELETE", keepalive: true }).catch(() => {});
  const [top, notes, status] = [h("div"), h("ul", { class: "notes", "aria-label": "Notes", tabindex: 0 }), h("div", { role: "status" })];
  const sheet = h("div", { class: "cells", role: "region", "aria-label": "The first rows", tabindex: 0 });
  const use = h("button", { class: "primary", onclick: keep }, "Use this table");
  const another = h("button", { onclick: pickFile }, "Choose another file…");
  const earlier = /** @type {HTMLDialogElement[]} */ (all("dialog.bringing"));
  const dialog = openDialog(name, { class: "bringing preview", width: 1040 }, top, sheet, notes, h("footer", {}, status, another, use));
  const leave = () => discard(upload);
  addEventListener("pagehide", leave);
  dialog.addEventListener("close", () => {
    removeEventListener("pagehide", leave);
    if (!busy) leave();
  });

  function show() {
    top.hidden = sheet.hidden = use.hidden = !upload;
    notes.hidden = !upload?.notes.length;
    another.hidden = Boolean(upload) || busy;
    if (!upload) return;
    fill(top, choices(upload, reread));
    fill(sheet, cells(upload, reread, featuresOf(upload, ticks), tick));
    fill(notes, ...upload.notes.map((note) => h("li", {}, note)));
    const more = sheet.scrollWidth > sheet.clientWidth && h("small", {}, " Scroll sideways to see them all.");
    fill(status, `${counted(upload.rows, "row")}, ${counted(upload.columns.length, "column")}.`, more);
  }

  /** @param {string} name @param {boolean} on */
  function tick(name, on) {
    ticks.set(name, on);
    show();
  }

  /** One job at a time. If it is refused, the controls go back to the last reading. @param {() => Promise<unknown>} job */
  async function attempt(job) {
    if (busy) return;
    busy = true;
    dialog.ariaBusy = use.ariaDisabled = "true";
    if (!upload) show();
    fill(status, "Reading…");
    const refusal = await job().then(() => null, (error) => error);
    busy = false;
    dialog.ariaBusy = use.ariaDisabled = null;
    if (!dialog.open) return leave();
    show();
    if (refusal) showRefusal(status, refusal);
  }

  /** @type {Reread} */
  function reread(options) {
    return attempt(async () => {
      const old = upload;
      upload = await request(`api/datasets/${old?.id}/reread`, { body: { ...old?.options, ...options } });
      await discard(old);
    });
  }

  function keep() {
    return attempt(async () => {
      if (!upload) return;
      const features = ticks.size ? featuresOf(upload, ticks) : undefined;
      if (features?.length === 0) throw new Refusal({ cause: "Tick at least one column as a feature." });
      await trainOn(upload, features);
      saved = upload.id;
      dialog.close();
    });
  }

  // Pasted text stays behind a refusal, so that it can be corrected.
  for (const other of earlier) if (!other.matches(".paste")) other.close();
  await attempt(async () => {
    upload = await first();
    for (const other of earlier) other.close();
  });
}

/** @param {File} file */
export const previewFile = (file) =>
  openPreview(file.name, async () => {
    if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Refusal({ cause: `The file is larger than ${MOST_MEGABYTES} MB, which is the limit.` });
    const body = new FormData();
    body.append("file", file);
    return request("api/datasets", { body });
  });

/** @param {Upload} upload */
export const previewUpload = (upload) => openPreview(upload.name, async () => upload, upload.id);
