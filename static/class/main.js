// The Class page: join a class, start one, or go back to one.
import { Refusal, request } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { notify } from "../lib/overlays.js";
import { form, labelled } from "./forms.js";
import { joinForm, signIn, signInFromLink } from "./join.js";

/** @typedef {{code: string, title: string, name: string | null}} Membership */

const code = new URLSearchParams(location.search).get("code") ?? "";

/** @param {Membership | null} joined */
function showJoining(joined) {
  const joining = joinForm(code, () => location.assign("./"));
  if (!joined) return fill(byId("joining"), joining);
  const other = code !== "" && code.toUpperCase() !== joined.code;
  fill(
    byId("joining"),
    h("p", {}, "You are in ", h("b", {}, joined.title), " as ", h("b", {}, joined.name), "."),
    h("a", { class: other ? "button" : "button primary", href: "./" }, "Back to my work"),
    h("details", { open: other }, h("summary", {}, "Join another class, leaving this one"), joining),
  );
}

/** @param {boolean} mayTeach @param {Membership[]} classes */
function showTeaching(mayTeach, classes) {
  const name = h("input", { required: true, maxlength: 60, placeholder: "Machine learning, week 3" });
  const key = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const create = async () => {
    if (!mayTeach) await signIn(key.value);
    const made = await request("api/classes", { body: { name: name.value } });
    location.assign(`wall?class=${made.code}#token=${made.teacher_token}`);
  };
  const keyNote = "The server showed it when it first started. Whoever runs it can set a new one.";
  const link = (/** @type {Membership} */ { code, title }) => h("li", {}, h("a", { href: `wall?class=${code}` }, title), " ", h("small", {}, code));
  fill(
    byId("teaching"),
    form("Create a class", create, labelled("Class name", name), !mayTeach && labelled("Teacher key", key, keyNote)),
    classes.length > 0 && h("h3", {}, "Your classes"),
    classes.length > 0 && h("ul", {}, ...classes.map(link)),
  );
}

async function start() {
  try {
    if (await signInFromLink("key")) notify("You are signed in as a teacher.");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message);
  }
  const me = await request("api/me");
  showJoining(me.student_in);
  showTeaching(me.may_teach, me.teacher_of);
}

addEventListener("hashchange", () => location.hash.includes("key=") && start());
await start();
