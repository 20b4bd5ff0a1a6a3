// A student's bar: their class, what the teacher has locked or paused, the challenge, and their earlier work.
import { boardTable, rulesInWords } from "../../class/board.js";
import { request } from "../../lib/api.js";
import { byId, fill, h, setText } from "../../lib/dom.js";
import { count, loss } from "../../lib/format.js";
import { confirmed, menuItem, notify, openDialog } from "../../lib/overlays.js";
import { recall, remember } from "../../lib/storage.js";
import { restrict } from "../restrictions.js";
import { openRun, pause, runOnShow, trimmed } from "../run.js";
import { boot, state, tell, update, watch } from "../store.js";
import { inWords } from "../wording.js";

/** @import { News, Work } from "../../class/types.js" */

/** @type {Record<string, string[]>} Controls that change a field and are not named after it. */
const ALSO = {
  hidden: ["layers"],
  features: ["cross-builder", "line-crosses"],
  drawn: ["draw"],
};
const EVERYTHING = [...Object.keys(boot.fields), "weights", "train", "step", "reset", "timeline", "remedies"];

/** @type {News} */
let news;
let entering = false;
/** @type {HTMLElement | null} */
let board = null;

const who = h("button", { class: "opens who", popovertarget: "class-menu", title: "Your class, and your earlier work" });
const status = h("span", { class: "class-status", role: "status" });
const fault = h("span", { class: "fault" });
const enterButton = h("button", { class: "primary", onclick: enter, title: "The server trains this run again, up to this epoch, and ranks it by validation loss" }, "Enter this run");
const boardButton = h("button", { onclick: openBoard }, "Board");
const menu = h(
  "div",
  { popover: true, class: "menu", id: "class-menu" },
  menuItem("My earlier work", "Runs that were put aside, and the teacher's set-up.", openKept),
  menuItem("Leave the class", "Sign this browser out.", leave),
);
const bar = h("section", { class: "banner class-bar", id: "class-bar", "aria-label": "Class" }, who, menu, status, h("span", { class: "tools" }, fault, enterButton, boardButton));
byId("banners").append(bar);

/** @param {News} latest */
export function show(latest) {
  const before = news;
  news = latest;
  const { paused, following, locked, challenge, lesson } = news;
  const controls = paused || following ? [...EVERYTHING, ...locked, ...(following ? ["test", "speed", "export", "columns", "held"] : [])] : locked;
  restrict("teacher", { locked: controls.flatMap((name) => [name, ...(ALSO[name] ?? [])]) });
  if (following && !before?.following) update({ tabs: { model: "network", prediction: "map" } });
  setText(who, `${news.name} · ${news.title}`);
  setText(status, statusInWords());
  bar.classList.toggle("class-held", paused || following);
  enterButton.hidden = !challenge || challenge.closed || following;
  boardButton.hidden = !challenge;
  showEntry();
  drawBoard();

  if (before && news.setups !== before.setups) {
    const what = challenge && !challenge.closed ? "started a challenge" : "sent a set-up";
    notify(`Your teacher has ${what}. Your own run is kept.`, { label: "My earlier work", run: openKept });
  }
  if (before?.challenge?.closed === false && challenge?.closed) openBoard();
  if (lesson && !paused && !following && recall(`lesson:${news.code}`, "localStorage") !== lesson.round) {
    remember(`lesson:${news.code}`, lesson.round, "localStorage");
    tell("open-lesson", lesson.id);
  }
}

function statusInWords() {
  const { challenge, standing, locked } = news;
  if (news.following) return "You are following your teacher's run. Your own is kept, and comes back afterwards.";
  if (news.paused) return "Your teacher has paused the class. Your work is kept.";
  const place = standing ? ` You are ${standing.rank} of ${news.entrants}.` : "";
  if (challenge && !challenge.closed) return `${challenge.title}: ${rulesInWords(challenge)}${place}`;
  const names = locked.map((name) => (boot.fields[name]?.title ?? (name === "test" ? "test score" : name)).toLowerCase());
  if (names.length) return `Locked by your teacher: ${names.length > 5 ? "the greyed-out controls" : names.join(", ")}.`;
  return challenge ? `${challenge.title} has closed.${place}` : "";
}

/** A hint before the server is asked, which has the last word. */
function obstacle() {
  const { scene, frame, start } = state;
  const limits = news?.challenge?.constraints;
  if (!limits || !scene || !frame || enterButton.hidden) return "";
  /** @type {[string, number, number | null][]} */
  const counts = [
    ["Hidden layers", start.hidden.length, limits.max_layers],
    ["Parameters", scene.parameters, limits.max_parameters],
    ["Features", start.features.length + start.wide.length, limits.max_features],
    ["Epochs", frame.epoch, limits.max_epochs],
  ];
  const over = counts.find(([, has, most]) => most !== null && has > most);
  return over ? `${over[0]}: ${count(over[1])}, over the limit of ${count(over[2] ?? 0)}` : "";
}

function showEntry() {
  setText(fault, obstacle());
  enterButton.ariaDisabled = String(entering || news?.paused || fault.textContent !== "");
  setText(enterButton, entering ? "Training your entry…" : "Enter this run");
}
watch(["report"], showEntry);
// The page's own table has no test rows, but the challenge does.
watch(["report", "playing"], () => news?.challenge?.closed === false && setText(byId("test-loss"), "Sealed"));

async function enter() {
  if (enterButton.ariaDisabled === "true") return;
  entering = true;
  showEntry();
  try {
    await pause();
    const { spec, changes, epoch, batch } = runOnShow();
    if (!epoch && !batch) return notify("Train first: an entry is this run as it is at the epoch on show.");
    const { validation } = await request("api/me/entries", { body: { ...spec, changes, epochs: epoch, batch } });
    notify(`Entered, with validation loss ${loss(validation.loss)}. Your lowest counts.`, { label: "See the board", run: openBoard });
  } finally {
    entering = false;
    showEntry();
  }
}

function drawBoard() {
  if (!board?.isConnected || !news.challenge) return;
  const { standing } = news;
  const rows = standing && standing.rank > news.board.length ? [...news.board, standing] : news.board;
  boardTable(board, news.challenge, rows, { own: standing?.id });
}

function openBoard() {
  if (!board?.isConnected) openDialog(news.challenge?.title ?? "Board", { width: 760 }, (board = h("div", { class: "standings" })));
  drawBoard();
}

async function openKept() {
  const { kept, setup } = await request("api/me/class");
  const choice = (/** @type {Work} */ work, /** @type {string} */ label) => {
    const shown = Object.entries(trimmed(work.spec)).filter(([name]) => name !== "features" || work.spec.features.length < 6);
    return menuItem(label, inWords(Object.fromEntries(shown)) || "The default settings", () => (dialog.close(), openRun(work)));
  };
  const list = h("div", {});
  fill(
    list,
    setup && choice(setup, "The teacher's set-up"),
    ...kept.map((/** @type {any} */ { work, figures }) =>
      choice(work, `Your run at epoch ${count(work.epoch)}${figures ? `, training loss ${loss(figures.train_loss)}` : ""}`),
    ),
  );
  const note = kept.length ? "Opening one replaces the run on screen." : "When your teacher sends something, the run that you had is kept here.";
  const dialog = openDialog("My earlier work", {}, h("p", { class: "muted" }, note), list);
}

async function leave() {
  const text = "This browser cannot get back to your work afterwards. Joining again makes you a new student.";
  if (!(await confirmed("Leave the class?", text, "Leave"))) return;
  await request("api/session", { method: "DELETE" });
  location.assign("class");
}
