// The Students tab: rename and remove.
import { askFor, labelled } from "../class/forms.js";
import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { confirmed } from "../lib/overlays.js";
import { api, nameOf, on, room } from "./room.js";
import { addTab } from "./tabs.js";

const list = h("div", { class: "card reading-card" });
const panel = addTab("students", "Students", show);
panel.append(list);

/** @param {string} id */
function rename(id) {
  const name = h("input", { value: room.roster.get(id)?.name, required: true, maxlength: 60 });
  askFor("Rename a student", "Rename", () => request(`${api}/students/${id}`, { method: "PATCH", body: { name: name.value } }), labelled("Name", name));
}

/** @param {string} id */
async function remove(id) {
  const text = "Their work, uploads and entries are erased. To stop them joining again, close joining.";
  if (await confirmed(`Remove ${nameOf(id)}?`, text, "Remove")) await request(`${api}/students/${id}`, { method: "DELETE" });
}

function show() {
  if (panel.hidden) return;
  const button = (/** @type {string} */ label, /** @type {string} */ id, /** @type {(id: string) => unknown} */ act) =>
    h("button", { class: "quiet", "data-key": label + id, "aria-label": `${label} ${nameOf(id)}`, onclick: () => act(id) }, label);
  const row = (/** @type {string} */ id) => h("li", {}, h("bdi", {}, nameOf(id)), button("Rename", id, rename), button("Remove", id, remove));
  fill(list, room.roster.size ? h("ul", { class: "roster" }, ...[...room.roster.keys()].map(row)) : h("p", {}, "Nobody has joined yet."));
}
on("class", show);
