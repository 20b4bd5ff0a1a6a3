// The Share dialog: a link to the moment on show, its QR code, and an embed for a course page.
import { Refusal, request } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { confirmed, openDialog } from "../../lib/overlays.js";
import { addressOf, withAxes } from "../address.js";
import { pause, runOnShow } from "../run.js";
import { boot, state } from "../store.js";
import { controlChooser } from "./controls.js";
import { codeBox, copyButton } from "./copying.js";
import { presentationQuery, presented } from "./presentation.js";

/** @import { Run } from "../types.js" */

const LONGEST_ADDRESS = 500; // Past this, a QR code is too fine to scan across a room.
const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @type {Map<string, string>} The ids of runs stored from this page, so that sharing one twice stores it once. */
const storedIds = new Map();

/** Why a run needs a stored id, if it does. @param {Run} run */
function reasonToStore(run) {
  const { dataset = "blank", drawn } = run.spec;
  if (!(dataset in boot.datasets) && dataset !== "blank") {
    return "This run uses an uploaded table, and the data goes with the link: anyone who has it can see the rows and train on them.";
  }
  if (drawn) return "This run has points drawn by hand, and the data goes with the link: anyone who has it can see them.";
  return addressOf(run).length > LONGEST_ADDRESS ? "This run has too many changes or features to fit in a link." : "";
}

/** Who cannot open the link, if anyone. @param {boolean} openToAll */
function audienceWarning(openToAll) {
  const caution = (/** @type {string[]} */ [fact, before, code, after]) => h("p", { class: "caution" }, h("b", {}, fact), before, h("code", {}, code), after);
  if (LOOPBACK.test(location.hostname)) {
    return caution(["This link works only on this computer.", " To reach others, start the server with ", "--host 0.0.0.0", " and open this page by the computer's network address."]);
  }
  return !openToAll && caution(["Only people who have joined a class here can open it.", " For anyone else, and for an embed on another site, the server needs ", "DESCENT_LAB_OPEN_TO_ALL=true", "."]);
}

/** @param {string} address From its "?" on. */
function linkPanel(address) {
  const [link, embedded] = ["./", "embed"].map((page) => new URL(page + address, location.href).href);
  const box = h("input", { readonly: true, value: link, "aria-label": "Link" });
  box.onfocus = () => box.select();
  const snippet = codeBox("Embed code", 3);
  snippet.value = `<iframe src="${embedded.replaceAll("&", "&amp;")}" title="Descent Lab" width="100%" height="620" style="border: 0" loading="lazy"></iframe>`;
  const code = () => h("img", { src: `api/qr.svg?${new URLSearchParams({ link })}`, alt: "QR code of the link" });
  const enlarge = () => openDialog("Scan to open this run", { class: "qr-large" }, code());
  const visit = (/** @type {string} */ href, /** @type {string} */ label) => h("a", { class: "button", href, target: "_blank" }, label);
  return [
    h("div", {},
      h("section", {}, h("h3", {}, "Link"), box, h("div", { class: "tools" }, copyButton(box, "Copy link", "primary"), visit(link, "Try it"))),
      h("section", {}, h("h3", {}, "Embed in a course page"), snippet, h("div", { class: "tools" }, copyButton(snippet, "Copy embed code"), visit(embedded, "Preview"))),
    ),
    h("button", { class: "qr", onclick: enlarge }, code(), h("small", {}, "Enlarge for a projector")),
  ];
}

/** The user's stored links, each of which can be deleted. @param {HTMLElement} place @param {(id: string) => void} onDelete */
async function listStored(place, onDelete) {
  /** @type {{id: string, title: string, created_at: string}[]} */
  const shares = await request("api/shares");
  const entry = (/** @type {typeof shares[number]} */ { id, title, created_at }) => {
    const name = `${boot.datasets[title]?.title ?? title}, ${new Date(created_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
    const remove = h("button", { class: "quiet danger", "aria-label": `Delete ${name}` }, "Delete");
    remove.onclick = async () => {
      if (!(await confirmed("Delete this link?", `The link to ${name} will stop working for everyone who has it.`, "Delete the link"))) return;
      await request(`api/shares/${id}`, { method: "DELETE" });
      onDelete(id);
      await listStored(place, onDelete);
    };
    return h("li", {}, h("a", { href: `./?share=${id}`, target: "_blank" }, name), remove);
  };
  place.hidden = !shares.length;
  fill(place, h("summary", {}, "Your stored links ", h("small", {}, shares.length)), h("ul", { class: "stored-links" }, ...shares.map(entry)));
}

export async function share() {
  const [{ open_to_all }] = await Promise.all([request("api/sharing"), state.playing && pause()]);
  const run = runOnShow();
  const [key, reason] = [JSON.stringify(run), reasonToStore(run)];
  let presentation = presented;
  const panel = h("div", { class: "share-panel" });
  const stored = h("details", { hidden: true });

  function show() {
    const [query, id] = [withAxes(presentationQuery({ ...presentation, hard: state.hard })), storedIds.get(key)];
    if (!reason) return fill(panel, ...linkPanel(addressOf(run, query)));
    if (id) return fill(panel, ...linkPanel(`?share=${id}${query.size ? "&" : ""}${String(query).replaceAll("%2C", ",")}`));
    const fault = h("p", { class: "fault", role: "alert" });
    const create = h("button", { class: "primary" }, "Store it and make a link");
    create.onclick = async () => {
      create.disabled = true;
      try {
        storedIds.set(key, (await request("api/shares", { body: run })).id);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        [fault.textContent, create.disabled] = [error.message, false];
        return;
      }
      show();
      panel.querySelector("button")?.focus();
      await listStored(stored, forget);
    };
    fill(panel, h("section", {}, h("div", {}, create), fault));
  }

  /** @param {string} id */
  function forget(id) {
    for (const [each, storedId] of storedIds) if (storedId === id) storedIds.delete(each);
    show();
  }

  const changed = run.changes.length ? ", with every change made on the way" : "";
  show();
  openDialog(
    "Share this run",
    { width: 720, class: "sharing" },
    h("p", {}, `It opens with the same data, settings and weights, ${run.epoch ? `at epoch ${count(run.epoch)}` : "ready to train"}${changed}.`),
    audienceWarning(open_to_all),
    reason && h("p", { class: "caution" }, `${reason} It is kept on this server until you delete the link here.`),
    panel,
    controlChooser(presentation, (chosen) => {
      presentation = chosen;
      show();
    }),
    stored,
  );
  await listStored(stored, forget);
}
