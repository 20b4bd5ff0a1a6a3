// Canvases that fill their parent sharply, and the scales and ticks drawn on them.
import { h } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

export class Layer {
  /** @param {HTMLElement} parent A positioned element. @param {() => void} [onResize] */
  constructor(parent, onResize) {
    this.canvas = h("canvas", { class: "layer" });
    this.pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
    this.width = 0;
    this.height = 0;
    parent.append(this.canvas);
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.height = contentRect.height;
      onResize?.();
    }).observe(parent);
  }

  /** Wipe the canvas, and give a pen that draws in CSS pixels. */
  clear() {
    const { canvas, pen } = this;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    return pen;
  }
}

const FAMILY = getComputedStyle(document.documentElement).fontFamily;

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y
 * @param {{colour: string, align?: CanvasTextAlign, bold?: boolean, size?: number, room?: number, halo?: string}} style */
export function write(pen, text, x, y, { colour, align = "center", bold = false, size = 11.5, room = Infinity, halo }) {
  pen.font = `${bold ? 650 : 400} ${size}px ${FAMILY}`;
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  const width = room === Infinity ? 0 : pen.measureText(text).width;
  const fitted = width > room ? `${text.slice(0, Math.max(1, (text.length * room) / width - 1))}…` : text;
  if (halo) Object.assign(pen, { strokeStyle: halo, lineWidth: 4, lineJoin: "round" }).strokeText(fitted, x, y);
  pen.fillText(fitted, x, y);
}

/** @param {Pen} pen @param {number[]} ends x1, y1, x2, y2
 * @param {string} colour @param {number} [width] @param {number[]} [dashes] */
export function rule(pen, [x1, y1, x2, y2], colour, width = 1, dashes = []) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.setLineDash(dashes);
  pen.beginPath();
  pen.moveTo(x1, y1);
  pen.lineTo(x2, y2);
  pen.stroke();
  pen.setLineDash([]);
}

/** Draw only inside a box, until the pen is restored. @param {Pen} pen @param {Box} box */
export function clipTo(pen, { left, top, width, height }) {
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}

/** Maps `low` to `from` and `high` to `to`; `invert` goes back.
 * @param {number} low @param {number} high @param {number} from @param {number} to */
export function scale(low, high, from, to) {
  const slope = (to - from) / (high - low || 1);
  const invert = (/** @type {number} */ pixel) => low + (pixel - from) / slope;
  return Object.assign((/** @type {number} */ value) => from + (value - low) * slope, { invert });
}

/** About `wanted` round values between two bounds. @param {number} low @param {number} high @param {number} wanted */
export function ticks(low, high, wanted) {
  const rough = (high - low) / Math.max(1, wanted);
  if (!(rough > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((digit) => digit * 1.3 >= rough / power) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => (first + index) * step);
}
