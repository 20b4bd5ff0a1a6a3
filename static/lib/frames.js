// Binary frames, as docs/protocol.md describes them.

const TYPES = { f8: Float64Array, f4: Float32Array, i2: Int16Array, i1: Int8Array };

/** The header's fields, each array by name, and their `shapes`. @param {ArrayBuffer} buffer @returns {any} */
export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const frame = { shapes: {}, ...JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))) };
  let offset = 4 + length;
  for (const [name, type, shape] of /** @type {[string, keyof typeof TYPES, number[]][]} */ (frame.arrays)) {
    frame[name] = new TYPES[type](buffer, offset, shape.reduce((size, side) => size * side));
    frame.shapes[name] = shape;
    offset += 8 * Math.ceil(frame[name].byteLength / 8);
  }
  return frame;
}

/** One of a frame's three-way arrays, as a grid to paint. @param {any} frame @param {string} name
 * @returns {import("./pixels.js").Grid} */
export function gridOf(frame, name) {
  const [outputs, rows, columns] = frame.shapes[name];
  return { values: frame[name], outputs, rows, columns };
}

/** One output of a grid. @param {import("./pixels.js").Grid} grid @param {number} index */
export function sliceOf({ values, rows, columns }, index) {
  const start = index * rows * columns;
  return { values: /** @type {Int8Array} */ (values).subarray(start, start + rows * columns), outputs: 1, rows, columns };
}
