// Where each part of the network diagram goes. Pure geometry.
import { pretty } from "../../lib/format.js";

/** @import { Scene, Tile } from "../types.js" */
/** @typedef {{x: number, y: number}} Point A node's top left corner. */
/** @typedef {Point & {tile: Tile, label: string, feature: number}} FeatureRow `feature` is -1 if it is not in use. */

const HEAD = 36; // Room for the columns' titles.
const FOOT = 4;
const NOTE = 18; // Room for "24 more", or for the title above wide features.
const PITCH = { least: 29, most: 50 };
const LEAST_SPACING = 60;

/** Suggestions keep their places whether they are on or off. Other formulas follow, and wide ones come last.
 * @param {Scene} scene @param {string[]} spare Formulas of the user's own that are switched off. */
function orderedTiles({ tiles, suggested }, spare) {
  const rank = (/** @type {Tile} */ { formula, wide }) => {
    const place = suggested.indexOf(formula.includes("`") ? formula : formula.replaceAll(" ", ""));
    return (wide ? 2e4 : 0) + (place < 0 ? 1e4 + spare.indexOf(formula) : place);
  };
  const off = spare.filter((formula) => !tiles.some((tile) => tile.formula === formula));
  return [...tiles, ...off.map((formula) => ({ formula, used: false, picture: null }))].sort((a, b) => rank(a) - rank(b));
}

/** @param {Scene} scene @param {string[]} spare @param {{width: number, height: number}} room @param {boolean} usedOnly */
export function layOut(scene, spare, room, usedOnly) {
  const tiles = orderedTiles(scene, spare).filter((tile) => tile.used || !usedOnly);
  const firstWide = tiles.findIndex((tile) => "wide" in tile && tile.wide);
  const tallest = Math.max(...scene.layers.map(({ drawn }) => drawn));
  const summarised = scene.layers.some(({ units, drawn }) => units > drawn);
  const notes = (firstWide < 0 ? 0 : NOTE) + (summarised && tallest >= tiles.length ? NOTE : 0);
  const bypassed = firstWide >= 0 && scene.layers.length > 1;
  const rows = Math.max(tiles.length, tallest + (bypassed ? 0.5 : 0));
  const pitch = Math.max(PITCH.least, Math.min(PITCH.most, (room.height - HEAD - FOOT - notes) / (rows - 0.2)));
  const node = Math.round(pitch * 0.79);

  const labels = tiles.map(({ formula }) => pretty(formula));
  const longest = Math.max(...labels.map(({ length }, row) => ("slots" in tiles[row] && tiles[row].slots ? Math.max(length, 9) : length)));
  const first = Math.round(Math.max(66, Math.min(room.width * 0.3, 18 + longest * (longest > 10 ? 5.9 : 7.4))));
  const names = (scene.layers.at(-1)?.units ?? 1) > 1 ? 62 : 16; // Several outputs are named, to their right.
  const spacing = Math.max(LEAST_SPACING, (room.width - first - node - names) / scene.layers.length);
  const rowAt = (/** @type {number} */ row) => Math.round(HEAD + row * pitch);

  /** @type {FeatureRow[]} */
  const features = tiles.map((tile, row) => ({
    tile,
    label: labels[row],
    feature: tile.used ? scene.tiles.indexOf(tile) : -1,
    x: first,
    y: rowAt(row) + (firstWide >= 0 && row >= firstWide ? NOTE : 0),
  }));
  /** @type {Point[][]} */
  const units = scene.layers.map(({ drawn }, layer) =>
    Array.from({ length: drawn }, (_, unit) => ({ x: Math.round(first + (layer + 1) * spacing), y: rowAt(unit) })),
  );
  const lane = rowAt(tallest) + (summarised ? NOTE : 0) + 2; // Wide features pass under the hidden layers here.
  const bottom = Math.max((features.at(-1)?.y ?? 0) + node, rowAt(tallest - 1) + node + (summarised ? NOTE : 0), bypassed ? lane + 3 : 0);
  const width = Math.floor(first + scene.layers.length * spacing + node + names);
  return { node, spacing, longNames: longest > 10, features, units, firstWide, lane, width, height: bottom + FOOT };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/** Each edge's curve, or null for a bias. @param {Scene} scene @param {Layout} layout */
export function edgePaths({ edges }, { node, features, units, lane, spacing }) {
  const rows = new Map(features.map((row) => [row.feature, row]));
  return edges.map(({ from, to, feature }) => {
    const source = from ? units[from[0]][from[1]] : rows.get(feature ?? NaN);
    if (!source) return null;
    const target = units[to[0]][to[1]];
    const path = new Path2D();
    let [x, y] = [source.x + node, source.y + node / 2];
    const curveTo = (/** @type {number} */ x2, /** @type {number} */ y2) => {
      path.bezierCurveTo((x + x2) / 2, y, (x + x2) / 2, y2, x2, y2);
      [x, y] = [x2, y2];
    };
    path.moveTo(x, y);
    if (!from && to[0] > 0) {
      curveTo(source.x + spacing, Math.max(y, lane));
      curveTo(target.x - spacing + node, y);
    }
    curveTo(target.x, target.y + node / 2);
    return path;
  });
}
