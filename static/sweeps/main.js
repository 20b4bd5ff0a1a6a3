// The Sweeps page: start a sweep, follow it as it fills in, and keep it in the address so that Back returns to it.
import { Refusal, request } from "../lib/api.js";
import { all, byId, setText } from "../lib/dom.js";
import { count, counted } from "../lib/format.js";
import { readLink } from "../lib/links.js";
import { notify } from "../lib/overlays.js";
import { loadPlotly } from "../lib/plotly.js";
import { keepTabOrder } from "../lib/tab-order.js";
import { boot } from "../playground/store.js";
import { drawFigure } from "./figure.js";
import { describeBase, fillForm, readForm, showFault } from "./form.js";
import { account, drawTable } from "./table.js";

/** @import { Preset, Sweep, SweepRequest } from "./types.js" */

const POLL_MS = 200;
/** @type {Map<string, Preset>} */
const presets = new Map(Object.entries(JSON.parse(byId("sweeps").textContent ?? "").presets));
/** @type {Sweep | null} */
let current = null;
let starts = 0;

/** @param {Sweep} sweep @param {Preset} [preset] */
function introduce(sweep, preset) {
  for (const button of all(".presets button")) button.ariaPressed = String(button.dataset.preset === preset?.id);
  setText(byId("sweep-title"), preset?.title ?? sweep.axes.map(({ label }) => label).join(" × "));
  setText(byId("lesson"), preset?.lesson ?? `Every run starts from ${describeBase(sweep)}.`);
  const hint = sweep.axes.length > 1 ? "Click a cell" : "Bands hold the middle half of the seeds. Click a point";
  setText(byId("reading-hint"), `${hint} to open its middle run in the playground.`);
  byId("csv").setAttribute("href", `api/sweeps/${sweep.id}/runs.csv`);
  byId("invitation").hidden = true;
  byId("results").hidden = byId("sweep-tools").hidden = false;
  byId("figure").style.visibility = "hidden";
  history.replaceState(requestOf(sweep), "", `?${preset ? `preset=${preset.id}&` : ""}id=${sweep.id}`);
}

/** @param {Sweep} sweep */
function showProgress(sweep) {
  const { status, done, total } = sweep;
  const running = status === "running";
  if (!running && document.activeElement === byId("cancel")) byId("csv").focus();
  byId("cancel").hidden = !running;
  Object.assign(byId("progress"), { max: total, value: done, hidden: !running });
  const part = `${count(done)} of ${count(total)} runs`;
  const tally = running ? part : status === "finished" ? counted(total, "run") : `${status === "failed" ? "Failed" : "Cancelled"} after ${part}`;
  setText(byId("tally"), tally);
  setText(byId("announcer"), running ? "The sweep is running." : `${tally}. ${account(sweep)}`);
}

/** @param {Sweep} sweep @param {Preset} [preset] */
async function follow(sweep, preset) {
  const { id } = (current = sweep);
  introduce(sweep, preset);
  let drawn = "";
  while (current.id === id) {
    const began = performance.now();
    try {
      showProgress((current = sweep));
      if (drawn !== sweep.status + sweep.done) {
        drawTable(sweep);
        const figure = await request(`api/sweeps/${id}/figure`);
        if (current.id !== id) return;
        await drawFigure(sweep, figure);
        byId("figure").style.visibility = current.id === id ? "" : "hidden";
        drawn = sweep.status + sweep.done;
      }
      if (sweep.status !== "running") return;
      // A large sweep is slow to draw, so it is drawn less often.
      await new Promise((resolve) => setTimeout(resolve, Math.min(1500, POLL_MS + performance.now() - began)));
      sweep = await request(`api/sweeps/${id}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (current.id !== id) return;
      if (error.status !== 0) {
        showProgress((current = { ...sweep, status: "failed" }));
        return notify(error.message, { label: "Run it again", run: () => start(preset?.request ?? requestOf(sweep), preset) });
      }
      setText(byId("tally"), "The server cannot be reached. Trying again…");
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
}

/** @param {SweepRequest} sweep */
const requestOf = ({ spec, vary, seeds }) => ({ spec, vary, seeds });

/** @param {string} id */
const cancel = (id) => request(`api/sweeps/${id}/cancel`, { method: "POST" });

/** One that is refused leaves the last results as they are. @param {SweepRequest} body @param {Preset} [preset] */
async function start(body, preset) {
  const turn = ++starts;
  loadPlotly().catch(() => {}); // Fetched while the first runs train. A failure shows when it is needed.
  try {
    const sweep = await request("api/sweeps?wait=false", { body });
    const unwanted = turn === starts ? current : sweep;
    if (unwanted?.status === "running") cancel(unwanted.id).catch(() => {}); // It may be someone else's.
    if (turn !== starts) return;
    byId("findings").scrollIntoView({ block: "nearest" });
    await follow(sweep, preset);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showFault(error);
  }
}

/** @param {Preset | undefined} preset */
function startPreset(preset) {
  if (!preset) return;
  fillForm(preset.request);
  return start(preset.request, preset);
}

async function openAddress() {
  const address = new URL(location.href);
  const [preset, id] = [presets.get(address.searchParams.get("preset") ?? ""), address.searchParams.get("id")];
  fillForm({ spec: {} });
  fillForm(history.state ?? { spec: readLink(boot.fields, address).spec });
  if (address.searchParams.has("from")) byId("field-0").focus();
  if (!id) return startPreset(preset);
  const sweep = await request(`api/sweeps/${encodeURIComponent(id)}`).catch((error) => {
    if (!preset) throw error;
  });
  if (!sweep) return startPreset(preset);
  fillForm(sweep);
  await follow(sweep, preset);
}

for (const button of all("[data-preset]")) button.onclick = () => startPreset(presets.get(button.dataset.preset ?? ""));
byId("cancel").onclick = () => current && cancel(current.id);
byId("own").onsubmit = (event) => {
  event.preventDefault();
  start(readForm());
};
keepTabOrder(byId("main"));
openAddress();
