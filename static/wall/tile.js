// One student on the wall. It is painted only while it is on the screen.
import { colour } from "../lib/colours.js";
import { h, setText } from "../lib/dom.js";
import { count, loss } from "../lib/format.js";
import { drawPoints, plotOf } from "../playground/map/drawing.js";
import { drawPrediction, drawSparkline } from "./pictures.js";
import { nameOf, room } from "./room.js";

/** @import { Pen } from "../lib/canvas.js" */
/** @import { Picture, Status } from "../class/types.js" */

const [WIDTH, SIDE] = [200, 96];
const FEW = 12; // Up to this many tiles are shown larger, by about ZOOM.
const ZOOM = 1.6;
/** @type {Record<string, number>} How badly each diagnosis calls for the teacher. */
const TROUBLE = { diverged: 4, symmetric: 3, dead_units: 3, unstable: 3, slow: 3, underfitting: 2, overfitting: 2 };
const NOT_STARTED = 1;

export class Tile {
  /** @type {Status | null} Null while they are away. */
  status = null;
  /** @type {Picture | null} */
  picture = null;
  /** @type {Picture | null} */
  #painted = null;
  /** @type {{scene: unknown, canvas: HTMLCanvasElement} | null} */
  #points = null;
  #name = h("bdi", { class: "name" });
  #epoch = h("small", {});
  #verdict = h("b", { class: "verdict-word" });
  #figure = h("span", { class: "figure" });
  #canvas = h("canvas", { width: 0, height: 0, "aria-hidden": "true" });

  /** @param {string} id @param {() => unknown} onclick */
  constructor(id, onclick) {
    this.id = id;
    const line = (/** @type {HTMLElement[]} */ ...parts) => h("span", { class: "line" }, parts[0], " ", parts[1]);
    this.element = h("button", { class: "card student", "data-student": id, onclick }, line(this.#name, this.#epoch), this.#canvas, line(this.#verdict, this.#figure));
  }

  /** Higher is more stuck. */
  get trouble() {
    if (!this.status) return -1;
    return TROUBLE[this.status.kind ?? ""] ?? (this.status.epoch ? 0 : NOT_STARTED);
  }

  get isStuck() {
    return this.trouble > NOT_STARTED;
  }

  /** @param {number} now The server's clock, in seconds. */
  label(now) {
    const { status } = this;
    const minutes = Math.floor((now - (status?.since ?? now)) / 60);
    const verdict = !status ? "Away" : this.trouble === NOT_STARTED ? "Not started" : (status.title ?? "");
    const [training, validation] = status?.losses ?? [];
    setText(this.#name, nameOf(this.id));
    setText(this.#epoch, status?.epoch ? `${status.playing ? "▶ " : ""}epoch ${count(status.epoch)}` : "");
    setText(this.#verdict, this.isStuck && minutes > 0 ? `${verdict}, ${minutes} min` : verdict);
    setText(this.#figure, status?.epoch ? (validation === null ? `train ${loss(training)}` : `valid. ${loss(validation)}`) : "");
    const mood = !status ? "away" : this.isStuck ? "stuck" : status.kind === "good_fit" ? "good" : "";
    if (this.element.dataset.mood !== mood) this.element.dataset.mood = mood;
  }

  /** @param {boolean} [afresh] The theme or the size has changed. */
  paint(afresh = false) {
    const { picture } = this;
    if (afresh) this.#points = null;
    else if (picture === this.#painted) return;
    this.#painted = picture;
    const pen = sized(this.#canvas, WIDTH);
    if (!picture) return;
    const plot = plotOf(picture.scene, { left: 0, top: 0, width: SIDE, height: SIDE });
    if (this.#points?.scene !== picture.scene) {
      this.#points = { scene: picture.scene, canvas: h("canvas") };
      drawPoints(sized(this.#points.canvas, SIDE), picture.scene, plot);
    }
    pen.fillStyle = colour.sunken;
    pen.fillRect(0, 0, SIDE, SIDE);
    drawPrediction(pen, picture, plot, 64);
    pen.drawImage(this.#points.canvas, 0, 0, SIDE, SIDE);
    drawSparkline(pen, { left: SIDE + 8, top: 0, width: WIDTH - SIDE - 9, height: SIDE }, picture.losses, zoom());
  }
}

export const zoom = () => (room.roster.size > FEW ? 1 : ZOOM);

/** A wiped canvas's pen. @param {HTMLCanvasElement} canvas @param {number} width */
function sized(canvas, width) {
  const sharpness = zoom() * Math.min(2, devicePixelRatio);
  const size = { width: Math.round(width * sharpness), height: Math.round(SIDE * sharpness) };
  if (canvas.width !== size.width) Object.assign(canvas, size);
  // Kept in main memory: dozens of small canvases, each a layer of its own on the GPU, cost more than they save.
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.setTransform(sharpness, 0, 0, sharpness, 0, 0);
  pen.clearRect(0, 0, width, SIDE);
  return pen;
}
