// The ways in to a lesson: its link, a teacher, and the offer on a first visit. The rest is fetched when needed.
import { byId, h } from "../../lib/dom.js";
import { recall, remember } from "../../lib/storage.js";
import { addOpener } from "../address.js";
import { boot, listen } from "../store.js";

const FIRST = "line";
const embedded = document.body.classList.contains("embed");

function withdrawOffer() {
  remember("lesson-offered", true, "localStorage");
  offer.remove();
}

/** @param {string} id @param {number} [number] By default, the first step not done. @param {boolean} [keepRun] */
async function open(id, number, keepRun) {
  await (await import("./course.js")).openStep(id, number, keepRun);
  withdrawOffer();
}

/** Back then returns to the run that was on show. */
function takeFirst() {
  history.pushState(null, "", location.href);
  addEventListener("popstate", () => location.reload(), { once: true });
  return open(FIRST);
}

const offer = h(
  "span",
  { class: "lesson-offer", id: "lesson-offer" },
  h("button", { class: "quiet accent", onclick: takeFirst }, "New here? ", h("span", {}, "Take a five-minute lesson")),
  h("button", { class: "quiet", "aria-label": "No lesson, thanks", onclick: withdrawOffer }, "✕"),
);

// The layout follows these classes. With :has(), every change of data would restyle the whole page.
new MutationObserver(() => {
  const lesson = byId("guide").querySelector(".lesson");
  byId("main").classList.toggle("in-lesson", lesson !== null);
  byId("main").classList.toggle("in-practice", lesson?.classList.contains("practice") ?? false);
}).observe(byId("guide"), { childList: true, subtree: true, attributeFilter: ["class"] });

if (!embedded) {
  if (!recall("lesson-offered", "localStorage")) byId("masthead-actions").before(offer);
  listen("open-lesson", (id) => open(id));
  /** @type {number | undefined} */
  let setups;
  listen("class", async (news) => {
    // A set-up or a challenge from the teacher takes the lesson's place.
    const replaced = setups !== undefined && news.setups !== setups && !news.lesson;
    setups = news.setups;
    if (replaced && document.getElementById("lesson")) (await import("./course.js")).dismiss();
  });
  addOpener(async ({ searchParams }) => {
    const id = searchParams.get("lesson");
    if (!id) return false;
    // After a reload the address also holds the learner's run, which opens as any other does.
    const keepRun = [...searchParams.keys()].some((name) => name in boot.fields);
    await open(id, Math.trunc(Number(searchParams.get("step"))) || undefined, keepRun);
    return !keepRun;
  });
}
