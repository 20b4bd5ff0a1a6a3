// The server's coarse grids as pictures. Values are interpolated before they are coloured, so boundaries stay sharp.
import { classColour, colour, ramp } from "./colours.js";

/** @typedef {{values: ArrayLike<number>, outputs: number, rows: number, columns: number}} Grid Row 0 is the bottom. */

const SURE = 8; // A lead of this many logits gets the full colour.
const CONFIDENCE = Uint8Array.from({ length: 1024 }, (_, step) => 255.9 * Math.tanh((step * SURE) / 1024 / 2));

/** @type {WeakMap<HTMLCanvasElement, ImageData>} */
const images = new WeakMap();

/**
 * Fill a square canvas, a line at a time.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid @param {number} size @param {boolean} smooth
 * @param {(lines: Float32Array[], pixels: Uint32Array, start: number) => void} colourLine Gets a line per output.
 */
function paint(canvas, { values, outputs, rows, columns }, size, smooth, colourLine) {
  let image = images.get(canvas);
  if (!image || image.width !== size || canvas.width !== size) {
    canvas.width = canvas.height = size;
    images.set(canvas, (image = new ImageData(size, size)));
  }
  const pixels = new Uint32Array(image.data.buffer);
  const place = (/** @type {number} */ pixel, /** @type {number} */ cells) => {
    const at = Math.min(cells - 1, Math.max(0, ((pixel + 0.5) * cells) / size - 0.5));
    return smooth ? at : Math.round(at);
  };
  const across = new Float32Array(size);
  for (let x = 0; x < size; x++) across[x] = place(x, columns);
  const blended = new Float32Array(columns + 1);
  const lines = Array.from({ length: outputs }, () => new Float32Array(size));
  for (let y = 0; y < size; y++) {
    const up = place(size - 1 - y, rows);
    const row = up | 0;
    for (let output = 0; output < outputs; output++) {
      const lower = (output * rows + row) * columns;
      const upper = row + 1 < rows ? lower + columns : lower;
      for (let column = 0; column < columns; column++) {
        blended[column] = values[lower + column] + (values[upper + column] - values[lower + column]) * (up - row);
      }
      const line = lines[output];
      for (let x = 0; x < size; x++) {
        const column = across[x] | 0;
        line[x] = blended[column] + (blended[column + 1] - blended[column]) * (across[x] - column);
      }
    }
    colourLine(lines, pixels, y * size);
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Orange below zero and blue above, in full at `reach`.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid
 * @param {{size: number, reach: number, strength: number, smooth?: boolean}} options */
export function paintSigned(canvas, grid, { size, reach, strength, smooth = true }) {
  const [below, above] = [ramp(colour.negative, strength), ramp(colour.positive, strength)];
  const gain = 255 / reach;
  paint(canvas, grid, size, smooth, ([line], pixels, start) => {
    for (let x = 0; x < size; x++) {
      const value = line[x] * gain;
      pixels[start + x] = value < 0 ? below[Math.min(255, -value) | 0] : above[Math.min(255, value) | 0];
    }
  });
}

/** The winning class's colour, paler where its lead is small. With `only`, other classes are left neutral.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid Logits, in units of `step`. A single one is the second class's.
 * @param {{size: number, step: number, strength: number, smooth?: boolean, hard?: boolean, only?: number}} options */
export function paintClasses(canvas, grid, { size, step, strength, smooth = true, hard = false, only }) {
  const ramps = Array.from({ length: Math.max(2, grid.outputs) }, (_, index) =>
    ramp(classColour(index), only === undefined || only === index ? strength : 0),
  );
  const gain = hard ? 1e6 : (step * 1024) / SURE;
  const shade = (/** @type {number} */ lead) => CONFIDENCE[Math.min(1023, lead * gain) | 0];
  const [first, second] = ramps;
  paint(canvas, grid, size, smooth, (lines, pixels, start) => {
    const line = lines[0];
    if (lines.length === 1) {
      for (let x = 0; x < size; x++) pixels[start + x] = line[x] < 0 ? first[shade(-line[x])] : second[shade(line[x])];
      return;
    }
    for (let x = 0; x < size; x++) {
      let winner = 0;
      let runnerUp = -Infinity;
      for (let output = 1; output < lines.length; output++) {
        runnerUp = Math.max(runnerUp, Math.min(lines[output][x], lines[winner][x]));
        if (lines[output][x] > lines[winner][x]) winner = output;
      }
      pixels[start + x] = ramps[winner][shade(lines[winner][x] - runnerUp)];
    }
  });
}

/** A thumbnail of signed values: a picture for two inputs, and a little curve for one.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid @param {number} reach */
export function paintThumbnail(canvas, grid, reach) {
  if (grid.rows > 1) return paintSigned(canvas, grid, { size: grid.columns, reach, strength: 0.9 });
  const size = (canvas.width = canvas.height = 64);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const curve = new Path2D();
  for (let column = 0; column < grid.columns; column++) {
    curve.lineTo((column * size) / (grid.columns - 1), size * (0.5 - (0.4 * grid.values[column]) / reach));
  }
  const tint = pen.createLinearGradient(0, 0, 0, size);
  tint.addColorStop(0.47, colour.positive);
  tint.addColorStop(0.53, colour.negative);
  pen.fillStyle = colour.line;
  pen.fillRect(0, size / 2 - 1, size, 2);
  Object.assign(pen, { strokeStyle: tint, lineWidth: 4, lineJoin: "round" }).stroke(curve);
}
