// The teacher's bar on their own playground: send this run to the class, pause them, or let them follow.
import { request } from "../../lib/api.js";
import { byId, h, setText } from "../../lib/dom.js";
import { menuItem, notify } from "../../lib/overlays.js";
import { chosenAxes, openRun, runOnShow, setView, trimmed } from "../run.js";
import { boot, state, watch } from "../store.js";

/** @import { News, Work } from "../../class/types.js" */

/** @type {News} */
let news;
const path = () => `api/classes/${news.code}`;
/** @param {object} body */
const set = (body) => request(path(), { method: "PATCH", body });

/** @param {Work} work */
async function send(work) {
  const axes = chosenAxes();
  const { setup } = await request(`${path()}/setup`, { body: { ...work, axes } });
  const own = runOnShow();
  // The class gets its own copy of a table, and only a run on that copy can be followed.
  if (setup.spec.dataset !== own.spec.dataset) {
    await openRun({ ...own, spec: { ...own.spec, dataset: setup.spec.dataset } });
    if (axes.length) await setView(axes, {}).catch(() => {}); // The copy may lack that column.
  }
  notify("Sent to everyone. Their own runs are kept.");
}

const sendSettings = () => send({ spec: trimmed({ ...state.asked, ...state.current }), changes: [], epoch: 0, batch: 0 });
const title = h("b", {});
const status = h("span", { class: "class-status", role: "status" });
const pauseAll = h("button", { onclick: () => set({ paused: !news.paused }), title: "Stop every student's training until you resume" });
const follow = h("button", { onclick: () => set({ following: !news.following }), title: "Show this page's run on every student's screen" });
const wall = h("a", { class: "button", target: "descent-lab-wall" }, "Wall");
const sending = h(
  "div",
  { class: "joined" },
  h("button", { onclick: sendSettings, title: "Open these settings, untrained, on every student's page" }, "Send this set-up"),
  h("button", { class: "opens", popovertarget: "send-menu", "aria-label": "More ways to send" }),
  h("div", { popover: true, class: "menu", id: "send-menu" },
    menuItem("Send this moment", "The run as it is at this epoch, already trained.", () => send(runOnShow()))),
);
const bar = h("section", { class: "banner class-bar", id: "class-bar", "aria-label": "Class" }, title, status, h("div", { class: "tools" }, sending, follow, pauseAll, wall));
byId("banners").append(bar);

function showStatus() {
  if (!news) return;
  const { dataset } = state.start;
  const given = !dataset || dataset in boot.datasets || dataset === "blank" || news.tables.includes(dataset);
  const followed = given ? "Students see this run." : "This table is private, so students cannot see this run. Send the set-up first.";
  setText(status, news.following ? followed : news.paused ? "Everyone is paused." : "");
}
watch(["start"], showStatus);

/** @param {News} latest */
export function show(latest) {
  news = latest;
  setText(title, `Teaching ${news.title}`);
  setText(pauseAll, news.paused ? "Resume everyone" : "Pause everyone");
  setText(follow, news.following ? "Stop following" : "Let them follow");
  wall.href = `wall?class=${news.code}`;
  bar.classList.toggle("class-held", news.paused || news.following);
  showStatus();
}
