// Joining a class, and signing a browser in.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { form, labelled } from "./forms.js";

/** The server keeps it in a cookie that no script can read. @param {string} token */
export const signIn = (token) => request("api/session", { body: { token } });

/** Sign in with a secret that a link carries after its #, and take it out of the address. @param {string} name */
export async function signInFromLink(name) {
  const token = new URLSearchParams(location.hash.slice(1)).get(name);
  if (!token) return null;
  history.replaceState(null, "", location.pathname + location.search);
  await signIn(token);
  return token;
}

/** @param {string} known A code to start with. @param {() => unknown} joined */
export function joinForm(known, joined) {
  const code = h("input", { class: "code-entry", value: known, required: true, maxlength: 12, autocomplete: "off", autocapitalize: "characters", spellcheck: "false", autofocus: !known });
  const name = h("input", { required: true, maxlength: 60, autocomplete: "nickname", autofocus: Boolean(known) });
  const join = async () => {
    const typed = code.value.replace(/[^\p{L}\p{N}]/gu, "") || "-";
    await signIn((await request(`api/classes/${encodeURIComponent(typed)}/students`, { body: { name: name.value } })).student_token);
    joined();
  };
  return form("Join", join, labelled("Class code", code), labelled("Your name", name, "Your teacher sees it, and so does the class on a challenge's board. A nickname will do."));
}
