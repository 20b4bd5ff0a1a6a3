// A view as a PNG, sharp enough for a slide. Views are canvases with HTML labels, so both are copied as laid out.
import { colour } from "../../lib/colours.js";
import { byId, h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { write } from "../../lib/canvas.js";
import { state, update } from "../store.js";

/** @import { Pen } from "../../lib/canvas.js" */

const SHARPNESS = 2;
const [MARGIN, HEADING] = [16, 28];
const VIEWS = {
  map: { title: () => "Prediction", parts: ["map", "legend"], tabs: { prediction: "map" } },
  loss: { title: () => byId("loss-title").textContent, parts: ["chart-key", "chart"], tabs: {} },
  network: { title: () => "Network", parts: ["diagram"], tabs: { model: "network" } },
};
const CONTROLS = ".route, .tooltip, .units button, .unused";

async function redrawn() {
  // One frame lays the view out, the next measures it, and the last draws it.
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}

/** @param {Pen} pen @param {string} text @param {DOMRect} box @param {CSSStyleDeclaration} style */
function copyText(pen, text, { left, top, width, height }, style) {
  const look = { colour: style.color, size: parseFloat(style.fontSize), bold: +style.fontWeight > 500, room: width + 4 };
  write(pen, text, left + width / 2, top + height / 2, look);
}

/** @param {Pen} pen @param {Element} element */
function copy(pen, element) {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (!box.width || element.matches(CONTROLS)) return;
  const { left, top, width, height } = box;
  const outline = new Path2D();
  const corner = style.borderTopLeftRadius;
  outline.roundRect(left, top, width, height, corner.endsWith("%") ? width / 2 : parseFloat(corner));
  pen.save();
  pen.globalAlpha *= +style.opacity;
  pen.fillStyle = style.backgroundColor;
  if (element.matches(".ramp")) {
    const ramp = (pen.fillStyle = pen.createLinearGradient(left, 0, left + width, 0));
    [colour.negative, colour.neutral, colour.positive].forEach((tint, index) => ramp.addColorStop(index / 2, tint));
  }
  pen.fill(outline);
  if (parseFloat(style.borderTopWidth)) Object.assign(pen, { strokeStyle: style.borderTopColor, lineWidth: 1.5 }).stroke(outline);
  if (element instanceof HTMLCanvasElement && element.width && element.height) {
    pen.clip(outline);
    pen.drawImage(element, left, top, width, height);
  }
  if (element instanceof HTMLInputElement) copyText(pen, element.value, box, style);
  for (const child of element.childNodes) {
    if (child instanceof Element) copy(pen, child);
    else if (child.textContent?.trim()) {
      const range = new Range();
      range.selectNode(child);
      copyText(pen, child.textContent.trim(), style.textOverflow === "ellipsis" && element.childNodes.length === 1 ? box : range.getBoundingClientRect(), style);
    }
  }
  pen.restore();
}

/** @param {HTMLElement[]} parts @param {string} title */
function compose(parts, title) {
  const boxes = parts.map((part) => part.getBoundingClientRect()).filter(({ width }) => width);
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const canvas = h("canvas", { width: SHARPNESS * Math.ceil(right - left + 2 * MARGIN), height: SHARPNESS * Math.ceil(bottom - top + 2 * MARGIN + HEADING) });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.fillStyle = colour.card;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  write(pen, title, MARGIN, MARGIN + 8, { colour: colour.ink, align: "left", bold: true, size: 14 });
  pen.translate(MARGIN - left, MARGIN + HEADING - top);
  for (const part of parts) copy(pen, part);
  return canvas;
}

/** @param {keyof typeof VIEWS} view @returns {Promise<Blob>} */
export async function picture(view) {
  const { title, parts, tabs } = VIEWS[view];
  const [shownTabs, ratio] = [state.tabs, Object.getOwnPropertyDescriptor(window, "devicePixelRatio") ?? {}];
  // Canvases size themselves by this ratio, and all redraw when the theme changes.
  Object.defineProperty(window, "devicePixelRatio", { value: SHARPNESS, configurable: true });
  update({ tabs: { ...shownTabs, ...tabs }, theme: state.theme + 1 });
  try {
    await redrawn();
    const canvas = compose(parts.map(byId), `${title()}, epoch ${count(state.frame?.epoch ?? 0)}`);
    return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob ?? new Blob())));
  } finally {
    Object.defineProperty(window, "devicePixelRatio", ratio);
    update({ tabs: shownTabs, theme: state.theme + 1 });
  }
}
