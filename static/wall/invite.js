// How students get in: the address, the code and the QR code. And the teacher's own link.
import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { confirmed, notify, openDialog } from "../lib/overlays.js";
import { recall, remember } from "../lib/storage.js";
import { labelled } from "../class/forms.js";
import { signIn } from "../class/join.js";
import { api, boot, code, reconnecting } from "./room.js";

const HERE = new URL(".", location.href).href;
const IS_OWN_ADDRESS = /^(localhost|127\.|\[::1\])/.test(location.hostname);

export function invitation() {
  const card = h("div", { class: "invitation" });
  /** @param {string} server */
  const show = (server) => {
    const page = new URL("class", server);
    const link = `${page}?code=${code}`;
    const words = h("div", {}, h("p", {}, "Go to ", h("a", { href: link, target: "_blank" }, page.host + page.pathname), " and enter"), h("p", { class: "join-code" }, code));
    fill(card, h("img", { src: `api/qr.svg?link=${encodeURIComponent(link)}`, alt: "A QR code that opens the joining page" }), words);
  };
  const known = IS_OWN_ADDRESS && !boot.loopback ? recall("students-address", "localStorage") : null;
  show(known ?? HERE);
  if (!IS_OWN_ADDRESS) return card;
  if (boot.loopback) {
    const advice = ["Only this computer can reach this server. Follow the link to try it as a student, or for a real class start it with ", h("code", {}, "descent-lab serve --host 0.0.0.0"), "."];
    return h("div", { class: "inviting" }, card, h("p", { class: "muted" }, ...advice));
  }
  const onchange = () => {
    const typed = URL.parse(address.value.trim().replace(/^(?!https?:)/, "http://").replace(/\/*$/, "/"));
    if (!typed) return notify("That is not an address. It looks like 192.168.1.20:8000.");
    remember("students-address", typed.href, "localStorage");
    show(typed.href);
  };
  const address = h("input", { value: known, placeholder: `192.168.1.20:${location.port || 80}`, onchange });
  return h("div", { class: "inviting" }, card, labelled("This computer's address on the network", address, `Students cannot reach “${location.hostname}”.`));
}

export const invite = () => openDialog("Join the class", { width: 960 }, invitation());

/** The link is copied and never shown, since this page may be on a projector. @param {string} token */
export function offerTeacherLink(token) {
  const link = `${HERE}wall?class=${code}#token=${token}`;
  const field = h("input", { type: "password", readonly: true, value: link, "aria-label": "Private teacher link" });
  const copy = () => {
    field.type = "text";
    field.select();
    const copied = document.execCommand("copy"); // The Clipboard API is missing on plain HTTP, as classes often are.
    if (copied) field.type = "password";
    notify(copied ? "Copied. Anyone who has this link can run the class." : "Copy the link from the box.");
  };
  const text = "This browser is signed in. To teach from another, keep your private link: it is offered only once.";
  /** @type {HTMLElement} */
  const banner = h("p", { class: "banner", id: "teacher-link" }, text, field, h("button", { onclick: copy }, "Copy teacher link"), h("button", { class: "quiet", onclick: () => banner.remove() }, "Dismiss"));
  document.getElementById("teacher-link")?.remove();
  document.getElementById("banners")?.append(banner);
}

export async function replaceTeacherLink() {
  if (!(await confirmed("Make a new teacher link?", "The old link stops working, and other browsers that used it are signed out.", "Make a new link"))) return;
  await reconnecting(async () => {
    const { teacher_token: token } = await request(`${api}/teacher-token`, { method: "POST" });
    await signIn(token);
    offerTeacherLink(token);
  });
}
