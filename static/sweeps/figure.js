// The server's Plotly figure, in the page's theme.
import { channels, colour, onThemeChange } from "../lib/colours.js";
import { byId } from "../lib/dom.js";
import { PLOTLY_CONFIG, loadPlotly, plotlyTemplate } from "../lib/plotly.js";
import { linkTo } from "./table.js";

/** @import { Sweep } from "./types.js" */

/** @type {Record<string, string>} The figure's colours, by their names in the stylesheet. */
const COLOURS = JSON.parse(byId("sweeps").textContent ?? "").colours;
const element = /** @type {HTMLElement & {on?: (event: string, listener: (detail: any) => unknown) => void}} */ (byId("figure"));
/** @type {{sweep: Sweep, figure: unknown} | null} */
let shown = null;

/** @param {string} text */
function restated(text) {
  for (const [name, light] of Object.entries(COLOURS)) {
    const now = colour[/** @type {keyof typeof colour} */ (name)];
    if (text === light) return now;
    if (text.startsWith(`rgba(${channels(light)},`)) return text.replace(String(channels(light)), String(channels(now)));
  }
  return text;
}

/** @param {string} key @param {any} value */
function themed(key, value) {
  // The figure's own magenta suits both themes here: the figures written on it stay legible.
  if (key === "colorscale") return [[0, colour.sunken], [1, value[1][1] === COLOURS.ink ? colour.muted : value[1][1]]];
  if (key === "family") return undefined; // The template has the page's typeface.
  return key.endsWith("color") && typeof value === "string" ? restated(value) : value;
}

/** A cross stands for the runs that diverged, and any other point for the middle run. @param {any} event */
function openPoint({ points: [point] }) {
  const cell = shown?.sweep.cells[point.customdata];
  if (!shown || !cell) return;
  const run = point.data.yaxis === "y2" ? cell.runs.find(({ status }) => status === "diverged") : cell.runs[cell.typical ?? 0];
  if (run && !run.error) location.assign(linkTo(shown.sweep, run));
}

async function draw() {
  const Plotly = await loadPlotly();
  if (!shown) return;
  const { data, layout } = JSON.parse(JSON.stringify(shown.figure), themed);
  const isNew = !element.on;
  // Plotly colours the words in an empty cell to stand out from the background, so it must know what that is.
  const ours = { template: plotlyTemplate(), plot_bgcolor: colour.card, dragmode: false, uirevision: shown.sweep.id };
  const drawing = Plotly.react(element, data, { ...layout, ...ours }, PLOTLY_CONFIG);
  if (isNew) {
    element.on?.("plotly_click", openPoint);
    element.on?.("plotly_hover", () => element.classList.add("pointing"));
    element.on?.("plotly_unhover", () => element.classList.remove("pointing"));
  }
  await drawing;
}

/** @param {Sweep} sweep @param {unknown} figure */
export function drawFigure(sweep, figure) {
  shown = { sweep, figure };
  return draw();
}

onThemeChange(() => shown && draw());
