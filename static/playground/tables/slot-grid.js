// A cross's weights as a grid: its last factor across, and the others up.
import { Layer, write } from "../../lib/canvas.js";
import { colour, signedColour } from "../../lib/colours.js";
import { pointerIn, tooltip } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { hatch } from "../map/drawing.js";
import { watch } from "../store.js";
import { precisely, signed } from "./controls.js";

/** @import { Box, Pen } from "../../lib/canvas.js" */
/** @import { Choice, SlotGrid, Slots } from "./types.js" */

const BELOW = 32;
const WASH = 0.75; // Pale enough to write on.

/** @param {Choice} choice */
export const choiceName = (choice) =>
  typeof choice === "string" ? choice : choice.map((edge) => precisely(edge, choice[1] - choice[0])).join("\u00a0to\u00a0");

/** Where each label goes along a side, in cells: a category at its middle, and a lone bin at its lower edge.
 * @param {Choice[][]} side @returns {[number, string][]} */
const marks = (side) =>
  side.map((choices, at) => {
    const [first] = choices;
    return choices.length === 1 && typeof first !== "string" ? [at, precisely(first[0], first[1] - first[0])] : [at + 0.5, choices.map(choiceName).join(" × ")];
  });

/** @param {Pen} pen @param {Box} box @param {SlotGrid} grid @param {string} sign */
function drawCells(pen, box, { up, across, slots, weights }, sign) {
  const [width, height] = [box.width / across.length, box.height / up.length];
  const gap = Math.min(width, height) > 8 ? 1 : 0;
  const sizes = weights.map(Math.abs).filter(Boolean).sort((a, b) => a - b);
  const reach = sizes[Math.floor(0.95 * sizes.length)] ?? 1;
  const whole = new Path2D();
  whole.rect(box.left, box.top, box.width, box.height);
  hatch(pen, box, whole);
  slots.forEach((slot, at) => {
    const weight = weights[at];
    const [x, y] = [box.left + (slot % across.length) * width, box.top + box.height - (Math.floor(slot / across.length) + 1) * height];
    pen.fillStyle = colour.card;
    if (gap) pen.fillRect(x, y, width, height);
    // However small, a weight that is not zero keeps a tint.
    pen.fillStyle = weight ? signedColour(Math.sign(weight) * (0.1 + (WASH - 0.1) * Math.min(1, Math.abs(weight) / reach))) : colour.line;
    pen.fillRect(x + gap / 2, y + gap / 2, width - gap, height - gap);
    if (Math.min(width, height) < 11) return;
    const text = !weight ? "0" : width > 46 ? signed(+weight.toPrecision(2), sign) : weight > 0 ? "+" : "−";
    write(pen, text, x + width / 2, y + height / 2 + 0.5, { colour: colour.ink, size: 11 });
  });
}

/** @param {HTMLElement} element @returns {(answer: Slots | null, sign: string) => void} */
export function slotGrid(element) {
  /** @type {Slots | null} */
  let shown = null;
  let sign = "";
  /** @type {{x: number, y: number} | null} */
  let pointer = null;
  let box = { left: 0, top: 0, width: 0, height: 0 };
  const layer = new Layer(element, draw);
  const showTip = tooltip(element);

  function draw() {
    const pen = layer.clear();
    if (!shown?.grid || layer.height < 2 * BELOW) return;
    const { grid, labels } = shown;
    const [up, across] = [marks(grid.up), marks(grid.across)];
    const longest = (/** @type {[number, string][]} */ side) => 6.4 * Math.max(...side.map(([, text]) => text.length));
    const left = Math.min(0.42 * layer.width, 24 + longest(up));
    box = { left, top: 2, width: layer.width - left - 2, height: layer.height - BELOW - 2 };
    drawCells(pen, box, grid, sign);
    const [width, height, bottom] = [box.width / across.length, box.height / up.length, box.top + box.height];
    const muted = { colour: colour.muted, size: 11 };
    const [everyUp, everyAcross] = [Math.ceil((height < 14 ? 30 : 14) / height), Math.ceil((Math.min(longest(across), 48) + 10) / width)];
    up.forEach(([at, text], index) => index % everyUp || write(pen, text, left - 5, bottom - (at * height || 5), { ...muted, align: "right", room: left - 20 }));
    across.forEach(([at, text], index) => {
      const x = left + at * width;
      if (index % everyAcross === 0 && (at % 1 || x < layer.width - 3 * text.length)) write(pen, text, x, bottom + 11, { ...muted, room: everyAcross * width });
    });
    const [upTitle, acrossTitle] = [labels.slice(0, -1).join(" × "), labels[labels.length - 1]];
    write(pen, acrossTitle, left + box.width / 2, bottom + 25, { ...muted, size: 12, room: box.width });
    pen.translate(7, box.top + box.height / 2);
    pen.rotate(-Math.PI / 2);
    write(pen, upTitle, 0, 0, { ...muted, size: 12, room: box.height });
    element.ariaLabel = `Weights, with ${upTitle} up and ${acrossTitle} across. The list beside it gives the largest.`;
  }

  function explainCell() {
    const grid = shown?.grid;
    if (!grid || !pointer) return showTip(null);
    const { x, y } = pointer;
    const column = Math.floor(((x - box.left) / box.width) * grid.across.length);
    const row = Math.floor((1 - (y - box.top) / box.height) * grid.up.length);
    if (!grid.across[column] || !grid.up[row]) return showTip(null);
    const at = grid.slots.indexOf(row * grid.across.length + column);
    const place = [...grid.up[row], ...grid.across[column]].map((choice, index) => `${shown?.labels[index]} ${choiceName(choice)}`);
    const weight = at < 0 ? "Empty: no training row" : `${signed(grid.weights[at], sign)}, from ${counted(grid.rows[at], "training row")}`;
    showTip([...place, weight].join("\n"), x, y);
  }

  element.onpointermove = element.onpointerleave = (event) => {
    pointer = event.type === "pointermove" ? pointerIn(event, element) : null;
    explainCell();
  };
  watch(["theme"], draw);

  return (answer, unit) => {
    [shown, sign] = [answer, unit];
    draw();
    explainCell();
  };
}
