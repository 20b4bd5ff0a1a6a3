// The teacher's page. Each of the first imports adds a tab.
import "./tiles.js";
import "./board.js";
import "./lessons.js";
import "./students.js";

import { signInFromLink } from "../class/join.js";
import { Refusal, request } from "../lib/api.js";
import { all, byId, fill, h, inputById, setText } from "../lib/dom.js";
import { confirmed, notify } from "../lib/overlays.js";
import { recall, remember } from "../lib/storage.js";
import { invite, offerTeacherLink, replaceTeacherLink } from "./invite.js";
import { announce, api, changeClass, code, connect, on, room } from "./room.js";
import { chooseLocks, sendDataset, sendLesson, startChallenge } from "./sending.js";
import { showTab } from "./tabs.js";

/** @param {boolean} anonymous */
function hideNames(anonymous) {
  room.anonymous = inputById("anonymous").checked = anonymous;
  remember("anonymous", anonymous);
  announce("class");
}

function project() {
  hideNames(true);
  document.body.classList.toggle("projected");
  const projected = document.body.classList.contains("projected");
  setText(byId("project"), projected ? "Stop projecting" : "Project");
  if (projected) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

async function deleteClass() {
  const text = "Every student, with all their work, uploads and entries, is erased for good. Export the results first if you need them.";
  if (await confirmed(`Delete ${room.view?.name}?`, text, "Delete everything")) await request(api, { method: "DELETE" });
}

/** @type {Record<string, () => unknown>} By the id of the button. */
const ACTIONS = {
  invite,
  project,
  pause: () => changeClass({ paused: !room.view?.paused }),
  "stop-following": () => changeClass({ following: false }),
  joining: () => changeClass({ joining: !room.view?.joining }),
  "send-dataset": sendDataset,
  "send-lesson": sendLesson,
  locks: chooseLocks,
  challenge: () => (room.view?.challenge?.closed === false ? showTab("board") : startChallenge()),
  "new-link": replaceTeacherLink,
  delete: deleteClass,
};
for (const [id, act] of Object.entries(ACTIONS)) byId(id).onclick = act;
byId("anonymous").onchange = () => hideNames(inputById("anonymous").checked);
for (const link of all(`[data-playground], .masthead [href="./"]`)) link.setAttribute("href", `./?class=${encodeURIComponent(code)}`);
byId("export").setAttribute("href", `${api}/results.csv`);

on("class", () => {
  if (!room.view) return;
  const { name, paused, following, joining, locked, challenge } = room.view;
  byId("class").hidden = false;
  document.title = `${name} · Descent Lab`;
  setText(byId("class-name"), name);
  setText(byId("code"), joining ? code : "closed");
  setText(byId("pause"), paused ? "Resume everyone" : "Pause everyone");
  byId("pause").classList.toggle("primary", paused);
  setText(byId("locks"), locked.length ? "Locks on" : "Lock…");
  setText(byId("challenge"), challenge?.closed === false ? "Challenge on" : "Challenge…");
  setText(all("span", byId("joining"))[0], joining ? "Close joining" : "Open joining");
  byId("followed").hidden = !following;
});
on("connection", (connected) => (byId("offline").hidden = connected));
on("turned-away", (reason) => {
  for (const dialog of all("dialog")) dialog.remove();
  const [title, text] =
    reason === "deleted"
      ? ["This class has been deleted", "All its data has been erased."]
      : ["This page is for the class's teacher", "Open it by your private teacher link. If that has been replaced, use the new one."];
  fill(byId("main"), h("div", { class: "card reading-card" }, h("h1", {}, title), h("p", {}, text), h("a", { href: "class" }, "Go to the Class page")));
});

window.name = "descent-lab-wall"; // The playground's link comes back to this tab.
addEventListener("hashchange", () => location.hash.includes("token=") && location.reload());
room.anonymous = inputById("anonymous").checked = Boolean(recall("anonymous"));
showTab("wall");
try {
  const token = await signInFromLink("token");
  if (token) offerTeacherLink(token);
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  notify(error.message);
}
connect();
