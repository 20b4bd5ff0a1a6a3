// The Board tab.
import { boardTable, rulesInWords } from "../class/board.js";
import { request } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { confirmed } from "../lib/overlays.js";
import { api, nameOf, on, room } from "./room.js";
import { startChallenge } from "./sending.js";
import { addTab } from "./tabs.js";

const [title, rules, standings] = [h("h2", {}), h("p", {}), h("div", { class: "standings" })];
const isOpen = () => room.view?.challenge?.closed === false;
const action = h("button", { class: "primary", onclick: () => (isOpen() ? close() : startChallenge()) });
const panel = addTab("board", "Board", show);
panel.append(h("div", { class: "card reading-card" }, h("header", {}, h("div", {}, title, rules), action), standings));

async function close() {
  const text = "No more entries are taken. Each student's best entry is scored on the test rows, and the board reorders.";
  if (await confirmed("Close the challenge?", text, "Unseal the test set")) await request(`${api}/challenge/close`, { method: "POST" });
}

function show() {
  if (panel.hidden || !room.view) return;
  const { challenge, board } = room.view;
  const idea = "Give everyone the same data and limits. The board ranks by validation loss, until you unseal the test set.";
  setText(title, challenge ? `${challenge.title}${challenge.closed ? ": final order" : ""}` : "No challenge yet");
  setText(rules, challenge ? rulesInWords(challenge).replace("get", "Get") : idea);
  setText(action, isOpen() ? "Close and unseal" : "Start a challenge");
  if (challenge) boardTable(standings, challenge, board, { nameOf });
}
on("class", show);
