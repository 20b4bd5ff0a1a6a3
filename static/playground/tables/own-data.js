// The ways to bring data: a link, the More menu's entries, a file dropped anywhere, and a table pasted anywhere.
import { byId, fill, h } from "../../lib/dom.js";
import { menuItem } from "../../lib/overlays.js";
import { allowed } from "../restrictions.js";
import { chooseDataset } from "../run.js";
import { tell } from "../store.js";

/** A run needs a training row, so a blank sheet starts with two. @param {string} task */
export const firstPoints = (task) => [
  { values: { x1: -3, x2: -3, y: task === "regression" ? -1 : 0 } },
  { values: { x1: 3, x2: 3, y: 1 } },
];

/** @param {string} task */
async function startBlank(task) {
  await chooseDataset("blank", { task, drawn: firstPoints(task) });
  tell("draw");
}

/** @param {File | string} table */
export const bring = async (table) =>
  (await import("./preview.js")).previewFile(table instanceof File ? table : new File([table], "Pasted table"));

const picker = h("input", { type: "file", id: "upload-file", hidden: true });
picker.onchange = () => {
  const [file] = picker.files ?? [];
  picker.value = ""; // So that the same file can be chosen again.
  return file && bring(file);
};
document.body.append(picker);
export const pickFile = () => picker.click();

fill(
  byId("own-data"),
  h("h3", {}, "Your own"),
  menuItem("Upload a file…", "CSV, text or a workbook. Or drop it anywhere.", pickFile, "upload"),
  menuItem("Paste a table…", "Cells copied from a spreadsheet.", async () => (await import("./uploads.js")).openPaste(), "upload"),
  menuItem("Your uploads…", "Open one again, or delete it.", async () => (await import("./uploads.js")).openUploads(), "upload"),
  menuItem("Draw classes", "Paint labelled points on a blank map.", () => startBlank("classification"), "draw"),
  menuItem("Draw values", "Paint high and low points, for regression.", () => startBlank("regression"), "draw"),
);

const shortcut = { class: "link", id: "own-table", "data-control": "upload", title: "Train on a CSV file or a workbook" };
byId("data-menu").after(h("button", { ...shortcut, onclick: pickFile }, "Use your spreadsheet"));

const mayUpload = () => allowed("dataset") && allowed("upload");
const target = h("div", { class: "drop-target" }, h("p", {}, "Drop a table to preview it"));

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault(); // Or the browser would leave the run, to show the file.
  if (!mayUpload()) event.dataTransfer.dropEffect = "none";
  else if (!target.isConnected) document.body.append(target);
});
addEventListener("dragleave", (event) => event.relatedTarget || target.remove());
addEventListener("drop", (event) => {
  target.remove();
  const [file] = event.dataTransfer?.files ?? [];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  if (mayUpload()) bring(file);
});
addEventListener("paste", ({ clipboardData, target }) => {
  const typing = target instanceof Element && target.closest("textarea, input:not([type=range])");
  if (typing || !clipboardData || !mayUpload() || document.querySelector("dialog:modal")) return;
  // Spreadsheets copy a picture of the cells too, so text comes first.
  const text = clipboardData.getData("text/plain");
  const table = /[\r\n]/.test(text.trim()) ? text : clipboardData.files[0];
  if (table) bring(table);
});
