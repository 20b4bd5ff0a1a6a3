// The One step tab: walk forward and back through the next update.
import { colour } from "../../lib/colours.js";
import { fill, h, setText } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { follow } from "../follow.js";
import { placeOf } from "../map/drawing.js";
import { overlays, redrawMap } from "../map/map.js";
import { allowed } from "../restrictions.js";
import { pause, step as takeStep } from "../run.js";
import { state, watch } from "../store.js";
import { choices, choose, onChoice } from "./choices.js";
import { exists, parameterMenu, showParameter } from "./controls.js";
import { drawStep, listedOf } from "./step-diagram.js";
import { STAGES } from "./step-words.js";

const ORDER = Object.keys(STAGES);

/** @type {{step: any, scene: import("../types.js").Scene} | null} */
let latest = null;
let stageDrawn = "";

const request = () => ({ example: choices.example, parameter: exists(choices.parameter) ? choices.parameter : 0 });

/** @param {string} stage */
function goTo(stage) {
  if (state.playing) void pause();
  choose({ stage });
}

/** Past the last stage, the step is taken for real. @param {number} direction */
async function move(direction) {
  const next = ORDER.indexOf(choices.stage) + direction;
  if (next < ORDER.length) return goTo(ORDER[Math.max(0, next)]);
  if (!allowed("step")) return;
  await takeStep("batch");
  goTo(ORDER[0]);
}

const stages = ORDER.map((stage, index) => h("button", { class: "quiet", onclick: () => goTo(stage) }, `${index + 1} ${STAGES[stage].label}`));
const next = h("button", { class: "primary", title: "Go to the next stage. The left and right arrow keys work too.", onclick: () => move(1) });
const example = h("button", { class: "quiet", "data-control": "step-example", title: "Follow the next row of the batch" });
example.onclick = () => choose({ example: ((latest?.step.example ?? 0) + 1) % (latest?.step.batch_size ?? 1) });
const parameter = parameterMenu("step-parameter", "Parameter to write out", (position) => choose({ parameter: position }));
const diagram = h("div", { class: "step-diagram", tabindex: 0, role: "group", "aria-label": "The model, stage by stage" });
const words = h("div", { class: "step-words", id: "step-words", role: "status" });

diagram.onclick = ({ target }) => {
  const position = target instanceof Element && target.closest("[data-parameter]")?.getAttribute("data-parameter");
  if (!position || !allowed("step-parameter")) return;
  choose({ parameter: +position });
  if (ORDER.indexOf(choices.stage) < ORDER.indexOf("backward")) goTo("backward");
};

function draw() {
  const { stage } = choices;
  stages.forEach((button, index) => (button.ariaPressed = String(ORDER[index] === stage)));
  setText(next, stage === ORDER.at(-1) ? "Take the step" : "Next");
  showParameter(parameter, request().parameter);
  redrawMap();
  if (!latest || latest.scene !== state.scene || !diagram.clientHeight) return;
  const { step, scene } = latest;
  setText(example, `Row ${count(step.example + 1)} of ${count(step.batch_size)} ›`);
  words.ariaLive = state.playing ? "off" : "polite";
  fill(words, ...STAGES[stage].words(step, scene));
  const size = { width: diagram.clientWidth, height: diagram.clientHeight };
  diagram.classList.toggle("arriving", stage !== stageDrawn);
  stageDrawn = stage;
  fill(diagram, drawStep(scene, step, { stage, parameter: request().parameter, ...size }));
}

/** @param {import("../../lib/canvas.js").Pen} pen @param {import("../map/drawing.js").Plot} plot */
function ringBatch(pen, plot) {
  if (!latest || latest.scene !== state.scene) return false;
  const { step, scene } = latest;
  const batch = new Set(step.row_ids);
  scene.points.id.forEach((id, row) => {
    if (!batch.has(id)) return;
    const [x, y] = placeOf(scene, plot, row);
    for (const radius of id === step.row_id ? [7, 11] : [batch.size > 50 ? 4.5 : 7]) {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: colour.card, lineWidth: radius > 5 ? 4 : 1 }).stroke();
      Object.assign(pen, { strokeStyle: id === step.row_id ? colour.ink : colour.action, lineWidth: radius > 5 ? 2 : 1 }).stroke();
    }
  });
  return true;
}

/** @param {HTMLElement} view */
export function mount(view) {
  const tools = h("div", { class: "tools descent-tools stages", "data-control": "step-stages" }, ...stages, next);
  view.append(tools, diagram, words, h("div", { class: "tools descent-tools" }, example, parameter));
  view.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.target === parameter || !allowed("step-stages")) return;
    event.preventDefault();
    return move(direction);
  };
  overlays.push(ringBatch);
  new ResizeObserver(draw).observe(diagram);
  onChoice(draw);
  watch(["scene"], draw);

  /** @param {string} message */
  const blank = (message) => {
    latest = null;
    fill(diagram);
    fill(words, message);
    redrawMap();
  };
  const refresh = follow("one-step", {
    about: () => (state.tabs.model === "one-step" && state.scene ? { ...request(), listed: listedOf(state.scene) } : null),
    moment: () => [state.frame?.epoch, state.frame?.batch, state.changes, state.current, state.scene],
    refuse: ({ message }) => blank(message),
    show(step, question) {
      if (step && state.scene) latest = { step, scene: state.scene };
      return step ? draw() : (!question || latest?.scene !== state.scene) && blank("");
    },
  });
  onChoice(refresh);
}
