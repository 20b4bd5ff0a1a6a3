// Opening what someone was sent: a link of any kind, or a run file. If it is refused, the present run stays.
import { Refusal, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { readLink } from "../../lib/links.js";
import { openDialog } from "../../lib/overlays.js";
import { showAxesOf } from "../address.js";
import { openRun, runOnShow } from "../run.js";
import { boot, state, update } from "../store.js";
import { bannerAction, hideBanner, showBanner } from "./banner.js";
import { isPlaygroundLink, presentAs, presentationIn, presented } from "./presentation.js";

/** A button that returns to the present run, unless nothing has been done with it yet. */
function wayBack() {
  const [run, presentation] = [runOnShow(), presented];
  const goBack = async () => {
    await openRun(run);
    presentAs(presentation);
    hideBanner();
  };
  return Boolean(state.frame && (run.epoch || Object.keys(run.spec).length)) && bannerAction("Back to my run", goBack);
}

/** @param {string} title @param {string[]} notes */
const showNotes = (title, notes) => openDialog(title, { width: 600 }, h("ul", { class: "link-notes" }, ...notes.map((note) => h("li", {}, note))));

/** @param {string} url */
async function openPlaygroundLink(url) {
  const { spec, hidden_controls: hidden, hard_boundary: hard, cut_short, notes } = await request("api/import/playground", { body: { url } });
  const back = wayBack();
  await openRun({ spec });
  update({ hard });
  presentAs({ hidden, locked: [], hard });
  const showAll = bannerAction("Show the controls that it hides", () => {
    presentAs({ hidden: [], locked: [] });
    showAll.remove();
  });
  showBanner(
    `Opened from a TensorFlow Playground link. ${cut_short ? notes[0] : ""}`,
    bannerAction(`What differs (${notes.length})`, () => showNotes("What differs from TensorFlow Playground", notes)),
    hidden.length > 0 && showAll,
    back,
  );
}

/** @param {URL} address */
export async function openLink(address) {
  if (isPlaygroundLink(address)) return openPlaygroundLink(address.href);
  const [share, run] = ["share", "run"].map((name) => address.searchParams.get(name));
  if (share === "" || run === "") throw new Refusal({ cause: "It has been cut short before its id. Copy the whole link." });
  if (run) await (await import("./watching.js")).watchRun(run);
  else await openRun(share ? (await request(`api/shares/${encodeURIComponent(share)}`)).run : readLink(boot.fields, address));
  presentAs(presentationIn(address));
  await showAxesOf(address);
}

/** A whole link, ours or TensorFlow Playground's, or just the part after the latter's #. @param {string} text */
export async function openPasted(text) {
  const address = URL.parse(text);
  if (!address || isPlaygroundLink(address) || !(address.search || address.hash)) return openPlaygroundLink(text);
  const names = [...address.searchParams.keys()];
  if (names.length && !names.some((name) => name in boot.fields || ["share", "run", "epoch", "hide", "lock"].includes(name))) {
    throw new Refusal({ cause: "This link holds no run, from Descent Lab or from TensorFlow Playground." });
  }
  const back = wayBack();
  await openLink(address);
  if (back && !names.includes("run")) showBanner("Opened from a link.", back);
}

/** @param {File} file */
export async function openFile(file) {
  const response = await fetch("api/import/run", { method: "POST", body: file, headers: { "content-type": "application/json" } }).catch(() => {
    throw new Refusal({ cause: "The file could not be sent. Check the connection, and that it is under 32 MB." });
  });
  const reply = await response.json().catch(() => ({ cause: `The server answered with error ${response.status}.` }));
  if (!response.ok) throw new Refusal(reply);
  if (!reply.reopen) throw new Refusal({ cause: reply.notes.join(" ") });
  const { changes, epochs: epoch, batch, ...spec } = reply.reopen;
  const back = wayBack();
  await openRun({ spec, changes, epoch, batch });
  showBanner(`Opened ${file.name}. ${reply.notes.join(" ")}`, back);
}

export function offerToOpen() {
  const fault = h("p", { class: "fault", role: "alert" });
  const link = h("input", { id: "pasted-link", required: true, autofocus: true, autocomplete: "off", spellcheck: "false", placeholder: "https://playground.tensorflow.org/#…" });
  const file = h("input", { type: "file", id: "run-file", accept: ".json,application/json" });

  /** @param {Promise<void>} opening */
  async function attempt(opening) {
    fault.textContent = "";
    try {
      await opening;
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault.textContent = `${error.field in boot.fields || error.field === "changes" ? `${error.field}: ` : ""}${error.message} Your run is as it was.`;
      file.value = "";
    }
  }
  file.onchange = () => file.files?.[0] && attempt(openFile(file.files[0]));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return attempt(openPasted(link.value.trim()));
  };
  const dialog = openDialog(
    "Open a link or a run file",
    { class: "sharing" },
    h("form", { onsubmit },
      h("label", { for: link.id }, "A link from TensorFlow Playground or Descent Lab"),
      h("div", { class: "with-button" }, link, h("button", { type: "submit", class: "primary" }, "Open")),
      h("small", {}, "You can also paste a TensorFlow Playground link, or drop a run file, straight onto the page."),
    ),
    h("section", {}, h("label", { for: file.id }, "A run file from Export"), file),
    fault,
  );
}
