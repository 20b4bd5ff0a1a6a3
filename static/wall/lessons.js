// The Lessons tab: how far each student has got, and how the class answered each prediction.
import { Refusal, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { api, nameOf, on, room } from "./room.js";
import { addTab } from "./tabs.js";

/** @typedef {{title: string, done: number, question: string | null, options: {html: string, right: boolean, count: number}[]}} StepTally */
/** @typedef {{id: string, steps: StepTally[], students: {id: string, steps: {state: string, answer: number | null}[]}[]}} Tally */

const REFRESH_MS = 2000;
/** @type {Record<string, string>} */
const STATES = { waiting: "–", predicted: "Trying", shown: "Shown", done: "✓ Done" };

const choice = h("select", { "aria-label": "Lesson", onchange: refresh });
const marked = h("input", { type: "checkbox", onchange: draw });
const [questions, table] = [h("div", { class: "tallies" }), h("div", { class: "card reading-card progress", tabindex: 0, role: "group", "aria-label": "Progress" })];
const panel = addTab("lessons", "Lessons", refresh);
const tools = h("div", { class: "tools" }, choice, h("label", { class: "check" }, marked, "Show the right answers"));
panel.append(h("div", { class: "class-lessons" }, tools, questions, table));

/** @type {Tally | null} */
let tally = null;
/** @type {string | null} */
let sent = null;
/** @type {number | undefined} */
let timer;

/** The server has escaped any HTML that the lesson's author wrote. @param {string} html */
const prose = (html) => Object.assign(h("div"), { innerHTML: html });
/** @param {number} index */
const letter = (index) => "ABCDEF"[index];

async function refresh() {
  clearTimeout(timer);
  if (panel.hidden || !room.view) return;
  try {
    /** @type {{id: string, title: string}[]} */
    const lessons = choice.length ? [] : await request("api/lessons");
    if (!choice.length) choice.append(...lessons.map(({ id, title }) => new Option(title, id)));
    if (room.view.lesson && room.view.lesson !== sent) choice.value = sent = room.view.lesson;
    if (choice.selectedIndex < 0) choice.selectedIndex = 0;
    const latest = document.hidden ? tally : await request(`${api}/lessons/${choice.value}`);
    if (latest?.id === choice.value && JSON.stringify(latest) !== JSON.stringify(tally)) {
      tally = latest;
      draw();
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tally = null;
    fill(questions);
    fill(table, h("p", {}, error.message));
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, REFRESH_MS);
}

/** @param {StepTally} step @param {number} index */
function card({ title, done, question, options }, index) {
  const students = tally?.students.length ?? 0;
  const answered = options.reduce((sum, { count }) => sum + count, 0);
  const rows = options.map(({ html, right, count }, at) =>
    h("li", { class: marked.checked && right && "right" }, h("b", {}, marked.checked && right ? `${letter(at)} ✓` : letter(at)), prose(html), h("b", {}, count),
      h("progress", { max: answered || 1, value: count, "aria-label": `Chose ${letter(at)}` })),
  );
  return h("article", { class: "card" }, h("h2", {}, `${index + 1}. ${title}`), h("small", {}, `${done} of ${students} done`), question && prose(question), h("ul", {}, ...rows));
}

function draw() {
  if (panel.hidden || !tally) return;
  const { steps, students } = tally;
  fill(questions, ...steps.map(card));
  const rows = students.map(({ id, steps: own }) =>
    h("tr", {}, h("th", { scope: "row" }, h("bdi", {}, nameOf(id))),
      ...own.map(({ state, answer }) => h("td", { class: state }, STATES[state], answer !== null && h("small", {}, ` guessed ${letter(answer)}`)))),
  );
  const head = h("tr", {}, ...["Student", ...steps.map((_, index) => `Step ${index + 1}`)].map((name) => h("th", { scope: "col" }, name)));
  fill(table, rows.length ? h("table", { class: "data" }, h("thead", {}, head), h("tbody", {}, ...rows)) : h("p", {}, "Nobody has joined yet."));
}
on("class", draw);
