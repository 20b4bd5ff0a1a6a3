// The Export menu.
import { byId, fill, h } from "../../lib/dom.js";
import { menuItem, notify } from "../../lib/overlays.js";
import { addressOf } from "../address.js";
import { runOnShow, trimmed } from "../run.js";
import { ask } from "../socket.js";
import { boot, state } from "../store.js";

/** @param {Blob} content @param {string} kind @param {string} extension @param {number} epoch */
function save(content, kind, extension, epoch) {
  const dataset = state.start.dataset in boot.datasets ? state.start.dataset : "own-data";
  const href = URL.createObjectURL(content);
  h("a", { href, download: `${dataset}-epoch-${epoch}-${kind}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} file @param {string} extension */
async function saveFile(file, extension) {
  const epoch = state.frame?.epoch ?? 0;
  const slow = setTimeout(() => notify("Preparing the file…"), 700);
  const text = await ask("export", { file }).finally(() => clearTimeout(slow));
  if (text === null) return;
  save(new Blob([text], { type: "application/octet-stream" }), file, extension, epoch);
  const holds = file === "run" && JSON.parse(text).data?.holds;
  if (holds === "seen") notify("The file leaves out your table's test rows, which are still sealed. To repeat the run exactly, open it where the table is.");
  if (holds === "none") notify("The file holds none of the table's rows, so it opens only where the table is.");
}

/** @param {"map" | "loss" | "network"} view */
async function savePicture(view) {
  const { picture } = await import("./pictures.js");
  save(await picture(view), view, "png", state.frame?.epoch ?? 0);
}

/** A sweep takes no changes on the way, so it starts from the settings as they now stand. */
function sweepAddress() {
  const spec = trimmed({ ...state.asked, ...state.current, epochs: runOnShow().epoch || state.asked.epochs });
  return `sweeps${addressOf({ spec }, new URLSearchParams({ from: "playground" }))}`;
}

/** @param {HTMLElement} menu */
export function fillMenu(menu) {
  const pictureOf = (/** @type {"map" | "loss" | "network"} */ view, /** @type {string} */ label, /** @type {string} */ id) =>
    !byId(id).closest(".withheld") && h("button", { class: "item", onclick: () => savePicture(view) }, label);
  fill(
    menu,
    h("h3", {}, "Picture, as PNG"),
    h("div", { class: "side-by-side" }, pictureOf("map", "Map", "map"), pictureOf("loss", "Loss chart", "chart"), pictureOf("network", "Network", "diagram")),
    h("h3", {}, "File"),
    menuItem("Report", "One HTML page that opens offline, to hand in.", () => saveFile("report", "html")),
    menuItem("Loss history", "CSV of both curves, epoch by epoch.", () => saveFile("history", "csv")),
    menuItem("Data", "CSV of the training and validation rows.", () => saveFile("data", "csv")),
    menuItem("Run file", "JSON that opens here again, just as it is now.", () => saveFile("run", "json")),
    h("h3", {}, "Go further"),
    menuItem("As code…", "The same run with curl, the command line or Python.", async () => (await import("./code.js")).showCode()),
    h("a", { class: "item button", href: sweepAddress() }, "Sweep this run", h("small", {}, "Vary a setting over many seeds.")),
    menuItem("Open a link or a run file…", "TensorFlow Playground links too.", async () => (await import("./opening.js")).offerToOpen()),
  );
}
