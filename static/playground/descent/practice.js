// Practice landscapes: starts dropped on a surface that needs no data, and where each ends up.
import { classColour, colour } from "../../lib/colours.js";
import { reading } from "../wording.js";
import { choices, choose } from "./choices.js";
import { drawPath, drawPoint, reached } from "./marks.js";

export const LANDSCAPES = { bowl: "Bowl", valley: "Narrow valley", saddle: "Saddle", egg_crate: "Egg crate" };
const MOST_STARTS = 100;
const SIDE = 7;

/** @type {Record<string, {words: string, sign: string, shape: number}>} */
const OUTCOMES = {
  global: { words: "reached the global minimum", sign: "●", shape: 1 },
  local: { words: "stopped in a local minimum", sign: "■", shape: 0 },
  saddle: { words: "stuck on a saddle", sign: "▲", shape: 2 },
  moving: { words: "still moving", sign: "▼", shape: 4 },
  diverged: { words: "diverged", sign: "", shape: 4 },
};

/** @param {string} outcome */
const tintOf = (outcome) => (outcome === "global" ? colour.ink : outcome === "diverged" ? colour.muted : classColour(7));

/** One start in each square of a grid. */
export function dropMany() {
  const place = (/** @type {number} */ cell) => +((9.6 * (cell + Math.random())) / SIDE - 4.8).toFixed(2);
  choose({ starts: Array.from({ length: SIDE * SIDE }, (_, at) => [place(at % SIDE), place(Math.floor(at / SIDE))]) });
}

/** @param {any} practice @param {any} request @param {import("./marks.js").Playback} playback
 * @param {number} settled How many of the starts have been watched already. @returns {import("./ground.js").Shown} */
export function practiceFigure(practice, request, playback, settled) {
  /** @type {any[]} */
  const descents = practice.descents;
  /** @type {import("./picture.js").Figure} */
  const figure = {
    ground: practice,
    labels: ["first weight", "second weight"],
    solid: choices.view === "3d",
    trails: descents.map(({ path, loss, outcome }) => ({ points: path, heights: loss, tint: tintOf(outcome) })),
    paint(pen, axes) {
      for (const point of practice.lowest) drawPoint(pen, axes, point, { label: "lowest", shape: 3, hollow: true, radius: 8, below: true });
      descents.forEach(({ path, outcome }, index) => {
        const share = index < settled ? 1 : playback.share;
        const shown = path.slice(0, reached(practice.steps, share * practice.steps.at(-1)));
        const tint = share < 1 ? colour.ink : tintOf(outcome);
        drawPath(pen, axes, shown, tint, descents.length > 8 ? 1 : 1.6);
        drawPoint(pen, axes, path[0], { hollow: true, tint, radius: 3.5 });
        drawPoint(pen, axes, shown.at(-1), { tint, radius: 4.5, shape: share < 1 ? 1 : OUTCOMES[outcome].shape });
      });
    },
    pick: (x, y) => choose({ starts: [...choices.starts, [+x.toFixed(2), +y.toFixed(2)]].slice(-MOST_STARTS) }),
  };
  const tally = Object.entries(OUTCOMES).flatMap(([name, { words, sign }]) => {
    const many = descents.filter(({ outcome }) => outcome === name).length;
    return many ? [`${many} ${words}${sign && ` (${sign})`}`] : [];
  });
  const settings = `${reading("optimizer", request.optimizer)} at a rate of ${reading("learning_rate", request.learning_rate)}`;
  const caption = descents.length
    ? `After ${practice.steps.at(-1)} steps of ${settings}: ${tally.join(", ")}.`
    : `Click to drop a start. It descends by ${settings}, as set under Training. Stronger colour is lower.`;
  return { figure, caption };
}
