// The lesson panel. It shows one thing at a time: predict, then try, then why.
import { all, byId, fill, h, setText } from "../../lib/dom.js";
import { goTo, pointAt, remind } from "./pointer.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Actions, Sitting, Step } from "./types.js" */

const panel = h("section", { class: "card lesson", id: "lesson", "aria-label": "Lesson" });

/** Only for the server's rendering of a lesson, which has escaped any HTML in it.
 * @param {"div" | "span"} tag @param {string} html */
const prose = (tag, html) => Object.assign(h(tag, { class: "prose" }), { innerHTML: html });

/** @param {string} label @param {() => unknown} onclick @param {string} [style] @param {string} [title] */
const button = (label, onclick, style, title) => h("button", { class: style, title, onclick: () => onclick(), "data-key": label }, label);

/** @param {string} text */
const stage = (text) => h("h3", { class: "lesson-stage", tabindex: -1, "data-key": "stage" }, text);

/** @param {Sitting} sitting @param {Actions} actions */
function heading({ step, closing }, actions) {
  const pips = step.steps.map(({ title, done }, index) => {
    const [name, current] = [`Step ${index + 1}: ${title}${done ? " (done)" : ""}`, index + 1 === step.number && !closing];
    const attributes = { class: done && "done", title: name, "aria-label": name, "aria-current": current && "step", "data-key": `step ${index}` };
    return h("button", { ...attributes, onclick: () => actions.open(step.lesson, index + 1) }, done ? "✓" : index + 1);
  });
  const leave = h("button", { class: "quiet", "aria-label": "Leave the lesson", title: "Leave the lesson, and keep this run", onclick: actions.leave }, "✕");
  return h("header", {}, h("a", { href: "lessons", title: "All lessons" }, step.lesson_title), h("nav", { "aria-label": "Steps" }, ...pips), leave);
}

/** @param {Step} step @param {Actions} actions @returns {[Child[], Child[]]} */
function predicting(step, actions) {
  const options = step.options.map((html, index) => h("button", { class: "option", onclick: () => actions.answer(index) }, prose("span", html)));
  const question = Object.assign(prose("div", step.question ?? ""), { id: "lesson-question" });
  const group = h("div", { class: "options", role: "group", "aria-labelledby": question.id }, ...options);
  return [[prose("div", step.intro), stage("Make a guess"), question, group], []];
}

/** @param {Sitting} sitting @param {Actions} actions @returns {[Child[], Child[]]} */
function trying({ step, met, hints, note }, actions) {
  const next = nextGoal(step, met);
  const goals = step.goals.map((goal, index) =>
    h(
      "li",
      { class: met[index] ? "met" : goal === next && "next" },
      h("span", { class: "tick", role: "img", "aria-label": met[index] ? "Done:" : "To do:" }, met[index] ? "✓" : ""),
      h("span", {}, prose("span", goal.html), " ", goal === next && reading(), goal === next && where(controlFor(step, goal, note))),
    ),
  );
  const body = [
    prose("div", step.intro),
    step.answer !== null && h("p", { class: "guess" }, "Your guess: ", prose("span", step.options[step.answer])),
    stage(step.question ? "Now find out" : "Try it"),
    h("ol", { class: "goals" }, ...goals),
    note && h("p", { class: "lesson-note", role: "alert" }, note),
    ...step.hints.slice(0, hints).map((html) => h("div", { class: "hint", role: "note" }, prose("div", html))),
  ];
  const spent = hints >= step.hints.length;
  const hint = h("button", { "data-key": "Hint", "aria-disabled": spent && "true", onclick: () => spent || actions.hint() }, hints && !spent ? "Another hint" : "Hint");
  return [body, [step.hints.length > 0 && hint, button("Show me", actions.showMe, "", "Do this step for me"), button("Set up again", actions.again, "quiet", "Put this step back as it began")]];
}

/** @param {Step} step @param {import("./types.js").Outcome} outcome @param {Actions} actions @returns {[Child[], Child[]]} */
function explaining(step, { explanation, right, why }, actions) {
  const correct = right === step.answer;
  const verdict =
    right !== null &&
    step.answer !== null &&
    h(
      "div",
      { class: `marking ${correct ? "right" : "wrong"}` },
      h("p", {}, h("b", {}, correct ? "✓ You guessed right: " : "You guessed: "), prose("span", step.options[step.answer])),
      why && h("p", {}, prose("span", why)),
      !correct && h("p", {}, h("b", {}, "The answer: "), prose("span", step.options[right])),
    );
  const last = step.number === step.steps.length;
  const onward = last ? button("Finish", actions.close, "primary") : button("Next step", () => actions.open(step.lesson, step.number + 1), "primary");
  return [
    [stage(step.goals.length ? "What happened" : "Why"), verdict, prose("div", explanation)],
    [onward, step.goals.length > 0 && button("Try it again", actions.again, "quiet")],
  ];
}

/** @param {Step} step @param {Actions} actions @returns {[Child[], Child[]]} */
function closing(step, actions) {
  const { following } = step;
  const skipped = step.steps.filter(({ done }) => !done).length;
  const onward = following ? button(`Next: ${following.title}`, () => actions.open(following.id), "primary") : h("a", { class: "button primary", href: "lessons" }, "All lessons");
  return [
    [stage("To remember"), prose("div", step.closing), skipped > 0 && h("p", { class: "muted" }, "The numbers above lead back to the steps that you skipped.")],
    [onward, button("Open this in the full playground", actions.leave), button("Start this lesson afresh", actions.forget, "quiet", "Erase your guesses and results for this lesson")],
  ];
}

/** @param {Step} step @param {boolean[]} met */
const nextGoal = (step, met) => step.goals.find((_, index) => !met[index]);

/** After a run that missed, the next move is to change the setting again, and not to press Train.
 * @param {Step} step @param {Step["goals"][number]} goal @param {string} note */
const controlFor = (step, goal, note) => (note ? step.goals[0] : goal).at;

/** @param {string | null} control */
const where = (control) => control !== null && button("Where?", () => goTo(control), "link", "Go to the control");

const reading = () => h("b", { class: "goal-reading" });

/** This changes often, so the buttons round it are left in place. @param {Sitting} sitting */
export function showReadings({ met, readings }) {
  const now = readings[met.indexOf(false)];
  for (const place of all(".goal-reading")) setText(place, now ? `${now} ` : "");
}

/** @param {Sitting | null} sitting @param {Actions} actions @param {boolean} [moveFocus] For a new stage. */
export function showPanel(sitting, actions, moveFocus = false) {
  if (!sitting) {
    panel.remove();
    pointAt(null);
    return remind(null);
  }
  const { step } = sitting;
  const phase = sitting.closing ? "closing" : step.outcome ? "explain" : step.question && step.answer === null ? "predict" : "try";
  const [body, buttons] = sitting.closing ? closing(step, actions) : step.outcome ? explaining(step, step.outcome, actions) : phase === "predict" ? predicting(step, actions) : trying(sitting, actions);
  const title = h("h2", { tabindex: -1, "data-key": "title" }, sitting.closing ? "That is the lesson" : step.steps[step.number - 1].title);
  const text = h("div", { class: "lesson-text", tabindex: 0, role: "group", "aria-label": "Step", "data-key": "text" }, title, ...body);
  const footer = h("footer", {}, ...buttons);
  Object.assign(panel.dataset, { phase, step: `${step.lesson} ${step.number}` });
  panel.classList.toggle("practice", Boolean(step.start.view.landscape));
  fill(panel, heading(sitting, actions), text, footer);
  if (!panel.isConnected) byId("guide").append(panel);
  if (phase === "try") text.scrollTop = text.scrollHeight;

  const goal = phase === "try" ? nextGoal(step, sitting.met) : undefined;
  const back = (/** @type {string} */ label) => button(label, () => (panel.scrollIntoView(), title.focus({ preventScroll: true })), goal ? "" : "primary");
  const words = { predict: "First, make a guess.", try: "Nearly there.", explain: "✓ Done.", closing: "That is the lesson." }[phase];
  pointAt(goal && controlFor(step, goal, sitting.note));
  if (goal) remind(all(".next", text)[0], h("p", {}, sitting.note && `${sitting.note} `, prose("span", goal.html), " ", reading(), where(controlFor(step, goal, sitting.note))), back("Lesson"));
  else remind(all(".lesson-stage", text)[0], h("p", {}, words), back(phase === "explain" ? "See why" : "Lesson"));
  showReadings(sitting);

  if (!moveFocus) return;
  // A new step is read from its top. Later stages leave the page where it is, to show the result.
  const isNew = phase === "predict" || phase === "closing";
  (isNew ? title : /** @type {HTMLElement} */ (text.querySelector(".lesson-stage"))).focus({ preventScroll: true });
  if (isNew) panel.scrollIntoView({ block: "nearest" });
}
