// The run bar: Train, Step, Reset, speed, the timeline and the epoch. Also says when the stream is not as it should be.
import { all, byId, h, inputById, setSlider, setText } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { pause, play, restart, seek, setSpeed, step } from "../run.js";
import { state, watch } from "../store.js";

/** @type {Record<string, string>} */
const TROUBLES = {
  lost: "The connection to the server was lost. Trying again: your run will go on from where it was.",
  full: "This server is full. The page will start as soon as there is room.",
  pages: "You have the playground open in too many tabs. Close one, and this one will start.",
  busy: "The server is busy, so the picture updates less often. Your run trains just the same.",
};

const train = byId("train");
const speed = inputById("speed");
const timeline = inputById("timeline");
const banner = h("p", { class: "banner", role: "status", hidden: true });
byId("banners").append(banner);

train.onclick = () => (state.playing ? pause() : play());
addEventListener("keydown", (event) => {
  if (event.key !== " " || event.target !== document.body || !train.offsetParent) return;
  event.preventDefault();
  train.click();
});
watch(["playing"], () => {
  setText(train, state.playing ? "Pause" : "Train");
  train.classList.toggle("playing", state.playing);
});

byId("step").onclick = () => step("epoch");
for (const item of all("[data-step]")) item.onclick = () => step(item.dataset.step ?? "");
byId("reset").onclick = () => restart({}, false);
byId("new-weights").onclick = () => restart({ seed: state.settings.seed + 1, data_seed: state.settings.data_seed });
byId("new-data").onclick = () => restart({ data_seed: state.settings.data_seed + 1 });

speed.onchange = () => setSpeed(JSON.parse(speed.value));
watch(["speed"], () => (speed.value = String(state.speed)));

let seeks = 0; // While any are on their way, the thumb stays where the hand put it.
timeline.oninput = () => {
  seeks++;
  setSlider(timeline, +timeline.value, +timeline.max);
  return seek(+timeline.value).finally(() => seeks--);
};

watch(["frame"], () => {
  if (!state.frame) return;
  const { epoch, batch, goal, end, best } = state.frame;
  setText(byId("epoch"), String(epoch));
  const batches = Math.ceil((state.scene?.rows.training ?? 0) / state.current.batch_size);
  setText(byId("batch"), goal ? `of ${count(goal)}` : batch ? `+ ${batch}/${batches}` : "");
  if (!seeks && !goal) setSlider(timeline, epoch, end[0]);
  const mark = byId("best-mark");
  mark.hidden = best[0] === 0 || best[0] > 0.97 * end[0];
  if (!mark.hidden) mark.style.setProperty("--at", String(best[0] / end[0]));
});

watch(["offline", "frame"], () => {
  byId("waiting").hidden = Boolean(state.frame || state.offline);
  banner.hidden = !state.offline && !state.frame?.crowded;
  if (!banner.hidden) setText(banner, TROUBLES[state.offline ?? "busy"]);
});
