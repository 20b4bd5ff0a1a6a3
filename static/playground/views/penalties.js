// With L1 or L2: the penalty beside the data loss, and what it does to the weights.
import { Layer, rule, write } from "../../lib/canvas.js";
import { colour } from "../../lib/colours.js";
import { byId, setText } from "../../lib/dom.js";
import { brief, count, loss } from "../../lib/format.js";
import { state, watch } from "../store.js";

const layer = new Layer(byId("histogram"), draw);
layer.canvas.role = "img";
layer.canvas.ariaLabel = "How many weights there are of each size";

function draw() {
  const penalties = state.report?.penalties;
  if (!penalties) return;
  const { histogram, zeros, reach } = penalties;
  const pen = layer.clear();
  const [base, middle, width] = [layer.height - 16, (histogram.length - 1) / 2, layer.width / histogram.length];
  // A square root, or the bar at zero would flatten all the others.
  const tallest = Math.max(1, ...histogram, histogram[middle] + zeros);
  const height = (/** @type {number} */ weights) => (base - 16) * Math.sqrt(weights / tallest);
  histogram.forEach((weights, bar) => {
    pen.fillStyle = bar === middle ? colour.edge : bar < middle ? colour.negative : colour.positive;
    pen.fillRect(bar * width + 0.5, base, width - 1, -height(weights + (bar === middle ? zeros : 0)));
  });
  pen.fillStyle = colour.ink;
  pen.fillRect(middle * width + 0.5, base, width - 1, -height(zeros));
  rule(pen, [0, base + 0.5, layer.width, base + 0.5], colour.edge);
  write(pen, `√count, to ${count(tallest)}`, layer.width / 2, 7, { colour: colour.muted, size: 11 });
  write(pen, brief(-reach), 0, base + 9, { colour: colour.muted, align: "left", size: 11 });
  write(pen, "weight", layer.width / 2, base + 9, { colour: colour.muted, size: 11 });
  write(pen, brief(reach), layer.width, base + 9, { colour: colour.muted, align: "right", size: 11 });
}

watch(["report", "theme", "otherChart"], () => {
  const penalties = state.report?.penalties;
  if (state.report) byId("spread").hidden = !penalties || state.otherChart !== null;
  setText(byId("penalty"), penalties ? `+ ${loss(penalties.penalty)} penalty` : "");
  setText(byId("zeros"), penalties ? `${count(penalties.zeros)} of ${count(penalties.weights)} exactly zero` : "");
  draw();
});
