// The loss chart: both curves and their gap, the best stopping point, mid-run changes and pinned runs.
import { Layer, rule, write } from "../../lib/canvas.js";
import { classColour, colour } from "../../lib/colours.js";
import { TRAINING, VALIDATION, drawAxes, drawCurve, drawGap, labelEnds, ringValidation } from "../../lib/curves.js";
import { byId, pointerIn, setText, tooltip } from "../../lib/dom.js";
import { count, loss } from "../../lib/format.js";
import { allowed } from "../restrictions.js";
import { seek } from "../run.js";
import { boot, state, update, watch } from "../store.js";
import { inWords } from "../wording.js";

/** @import { Axes } from "../../lib/curves.js" */
/** @import { Pen } from "../../lib/canvas.js" */
/** @import { Frame, Pin } from "../types.js" */

const chart = byId("chart");
const layer = new Layer(chart, draw);
const showTip = tooltip(chart);
/** @type {Axes | null} */
let axes = null;

/** @param {Pin} pin */
export const pinColour = ({ letter }) => classColour([3, 5, 7, 6][letter.charCodeAt(0) - 65]);

/** Losses in other units would mean nothing on the same axis. @param {Pin} pin */
export function sharesAxis({ settings }) {
  const { loss, task, target, dataset } = state.start;
  const sameUnits = task === "classification" || (settings.target === target && settings.dataset === dataset);
  return settings.loss === loss && settings.task === task && sameUnits;
}

function draw() {
  const pen = layer.clear();
  const { frame, losses } = state;
  const box = { left: 46, top: 8, width: layer.width - 46 - 72, height: layer.height - 8 - 20 };
  axes = null;
  if (!frame || box.height < 10) return;
  if (state.otherChart) return state.otherChart(pen, box);
  const pins = state.pins.filter(sharesAxis);
  axes = drawAxes(pen, box, [losses, ...pins.map((pin) => pin.losses)], { log: state.log, time: "epoch" });
  const end = (/** @type {ArrayLike<number>} */ run, /** @type {number} */ column) => run[run.length - 3 + column];
  for (const pin of pins) {
    drawCurve(pen, axes, pin.losses, TRAINING, { colour: pinColour(pin), width: 1, dashes: [3, 3] });
    drawCurve(pen, axes, pin.losses, VALIDATION, { colour: pinColour(pin), width: 1.5 });
  }
  drawGap(pen, axes, losses);
  drawCurve(pen, axes, losses, VALIDATION, { colour: colour.validation, width: 2.25 });
  ringValidation(pen, axes, losses);
  drawCurve(pen, axes, losses, TRAINING, { colour: colour.ink, width: 1.5 });
  markChanges(pen, axes);
  if (frame.rewound) markMoment(pen, axes, frame);
  if (pastBest(frame)) markBest(pen, axes, frame);
  labelEnds(pen, axes, [
    { text: "Training", colour: colour.ink, loss: end(losses, TRAINING) },
    { text: "Validation", colour: colour.validation, loss: end(losses, VALIDATION) },
    ...pins.map((pin) => ({ text: pin.letter, colour: colour.muted, loss: (pin.report.validation ?? pin.report.train).loss })),
  ]);
  if (losses.length === 3 && !pins.length && allowed("train") && frame.status !== "diverged") {
    const hint = "Press Train, and watch the loss fall.";
    write(pen, hint, box.left + box.width / 2, box.top + box.height * 0.55, { colour: colour.muted, size: 13 });
  }
}

/** Whether the best epoch is far enough back to be worth marking. @param {Frame} frame */
const pastBest = ({ best, end }) => best[0] > 0 && best[0] < 0.9 * end[0] && (end[2] ?? end[1]) > 1.01 * best[1];

/** A label beside an upright line, on whichever side has room.
 * @param {Pen} pen @param {Axes} axes @param {string} text @param {number} x @param {number} y @param {string} tint */
function flag(pen, { box }, text, x, y, tint) {
  const flipped = x > box.left + 0.62 * box.width;
  const room = flipped ? x - box.left : box.left + box.width - x;
  write(pen, text, x + (flipped ? -6 : 6), y, { colour: tint, align: flipped ? "right" : "left", room, halo: colour.card });
}

/** @param {Pen} pen @param {Axes} axes @param {Frame} frame */
function markBest(pen, axes, { best: [epoch, value] }) {
  const [x, { top, height }] = [axes.x(epoch), axes.box];
  rule(pen, [x, top, x, top + height], colour.action, 1.25, [4, 3]);
  flag(pen, axes, axes.box.width < 300 ? "best" : "best stopping point", x, top + 4, colour.action);
  pen.beginPath();
  pen.arc(x, axes.y(value), 4, 0, 2 * Math.PI);
  pen.fill();
}

/** Every change leaves a line. The latest are named too. @param {Pen} pen @param {Axes} axes */
function markChanges(pen, axes) {
  const { top, height } = axes.box;
  const changes = state.changes.filter(({ epoch }) => epoch <= (state.frame?.end[0] ?? 0));
  let [previous, named] = [Infinity, 0];
  for (const change of changes.toReversed()) {
    const x = axes.x(change.epoch);
    if (previous - x < 3) continue;
    rule(pen, [x, top + 12, x, top + height], colour.muted, 1, [1, 3]);
    if (previous - x > 14 && named < 3) flag(pen, axes, inWords(change) || "set by hand", x, top + 19 + 13 * named++, colour.muted);
    previous = x;
  }
}

/** What lies after the moment on show is faded. @param {Pen} pen @param {Axes} axes @param {Frame} frame */
function markMoment(pen, { x, box }, { epoch }) {
  pen.fillStyle = `${colour.card}99`;
  pen.fillRect(x(epoch), box.top - 4, box.left + box.width - x(epoch) + 2, box.height + 4);
  rule(pen, [x(epoch), box.top, x(epoch), box.top + box.height], colour.ink, 1.5);
}

/** The recorded point nearest to the pointer. @param {MouseEvent} event */
function pointAt(event) {
  const { losses } = state;
  if (!axes || losses.length < 6) return null;
  const epoch = axes.x.invert(pointerIn(event, chart).x);
  let at = 0;
  while (at + 3 < losses.length && (losses[at] + losses[at + 3]) / 2 < epoch) at += 3;
  return losses.subarray(at, at + 3);
}

chart.onpointermove = (event) => {
  const point = pointAt(event);
  const { x, y } = pointerIn(event, chart);
  const validation = point && !Number.isNaN(point[2]) ? `\nValidation ${loss(point[2])}` : "";
  showTip(point && `Epoch ${count(point[0])}\nTraining ${loss(point[1])}${validation}`, x, y);
};
chart.onpointerleave = () => showTip(null);
chart.onclick = (event) => {
  const point = pointAt(event);
  return point && allowed("timeline") && event.pointerType !== "touch" && seek(point[0]);
};

byId("rewind").onclick = () => seek(state.frame?.best[0] ?? 0);
byId("log-scale").onclick = () => update({ log: !state.log });

watch(["frame", "log", "pins", "theme", "otherChart", "hidden"], draw);
watch(["log"], () => (byId("log-scale").ariaPressed = String(state.log)));
watch(["start"], () => setText(byId("loss-title"), boot.fields.loss.choices[state.start.loss] ?? "Loss"));
watch(["frame", "otherChart"], () => {
  const { frame } = state;
  byId("rewind").hidden = !frame || !pastBest(frame) || frame.epoch === frame.best[0] || state.otherChart !== null;
});

layer.canvas.role = "img";
watch(["report"], () => {
  const { frame, losses } = state;
  if (!frame) return void (layer.canvas.ariaLabel = "Loss curves");
  const [epoch, training, validation] = frame.end;
  const course = `Loss over ${count(epoch)} epochs. Training went from ${loss(losses[1])} to ${loss(training)}.`;
  const best = `and was lowest at epoch ${count(frame.best[0])}, at ${loss(frame.best[1])}.`;
  layer.canvas.ariaLabel = course + (validation === null ? "" : ` Validation went from ${loss(losses[2])} to ${loss(validation)}, ${best}`);
});
