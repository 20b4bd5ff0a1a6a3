// Watching a script's run. A run is a pure function of its spec, so the page trains its own copy and keeps pace.
import { Refusal, request } from "../../lib/api.js";
import { count } from "../../lib/format.js";
import { keepInAddress } from "../address.js";
import { openRun, same } from "../run.js";
import { send } from "../socket.js";
import { state } from "../store.js";
import { showBanner } from "./banner.js";

const POLL_SECONDS = 0.4;
/** @type {Record<string, string>} */
const ENDINGS = { finished: "finished", stopped_early: "stopped early", diverged: "diverged", cancelled: "was cancelled" };

const wait = () => new Promise((resolve) => setTimeout(resolve, 1000 * POLL_SECONDS));
/** Unlike `setSpeed`, it leaves the user's own choice as it is. @param {number | null} speed */
const pace = (speed) => send("speed", { epochs_per_second: speed });

/** A run that has ended, open to training on. @param {any} run */
function openEnded({ spec, changes, status, epoch, batch }) {
  return openRun({ spec: { ...spec, epochs: null }, changes, epoch: epoch + Number(status === "diverged"), batch });
}

/** @param {any} run */
const sayEnded = ({ status, epoch }) => showBanner(`This is a script's run, which ${ENDINGS[status]} at epoch ${count(epoch)}. What you do here does not change it.`);

/** @param {string} id */
export async function watchRun(id) {
  const path = `api/runs/${encodeURIComponent(id)}`;
  const run = await request(path);
  if (run.status !== "running") {
    await openEnded(run);
    return sayEnded(run);
  }
  await openRun({ spec: run.spec, changes: run.changes }, true);
  keepInAddress("run", id);
  showBanner(`Watching a script's run of ${count(run.spec.epochs)} epochs. Pause, or change anything, to take over this copy.`);
  follow(path, run).finally(() => {
    keepInAddress("run", null);
    return pace(state.speed);
  });
}

/** @param {string} path @param {any} run */
async function follow(path, run) {
  const { start, changes } = state;
  const untouched = () => same(state.start, start) && same(state.changes, changes) && (state.playing || state.frame?.status !== "running");
  while (run.status === "running" && untouched()) {
    await pace(Math.max(0.01, (run.epoch - (state.frame?.epoch ?? 0)) / POLL_SECONDS));
    await wait();
    run = await request(path).catch((error) => {
      if (error instanceof Refusal && error.status === 0) return run; // The server may be restarting.
      showBanner("The script's run can no longer be read, so this copy trains on by itself.");
      throw error;
    });
  }
  if (untouched() && run.status !== "cancelled" && !run.batch) {
    await pace(null);
    while (state.playing && untouched()) await wait();
  } else if (untouched()) {
    await openEnded(run);
    return sayEnded(run);
  }
  if (untouched()) sayEnded(run);
  else showBanner("You have taken over this copy. The script's run is not affected.");
}
