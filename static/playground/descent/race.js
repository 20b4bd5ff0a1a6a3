// A race: its runners on the surface, on the loss chart and in a key.
import { colour, classColour } from "../../lib/colours.js";
import { TRAINING, drawAxes, drawCurve, labelEnds } from "../../lib/curves.js";
import { h } from "../../lib/dom.js";
import { count, loss } from "../../lib/format.js";
import { state } from "../store.js";
import { inWords, reading } from "../wording.js";
import { choices } from "./choices.js";
import { labelsOf, whatItIs } from "./ground.js";
import { drawPath, drawPoint, reached } from "./marks.js";

/** @import { Box, Pen } from "../../lib/canvas.js" */
/** @import { Playback } from "./marks.js" */

const CEILING = 2; // The chart follows a runaway to this many times the starting loss.
const GONE = 5;
const LONGER_NAMES = 12; // Pixels that a runner's name may need beyond "Validation".
const DASHES = [[2, 3], [], [7, 3], [10, 3, 2, 3]];
/** @type {Record<string, string>} */
const PREFIXES = { standardize: "scaling ", batch_size: "batch ", learning_rate: "rate ", optimizer: "" };

/** @param {number} index */
const tintOf = (index) => [classColour(7), colour.ink, "#8a63e8", classColour(4)][index];

/** Name each runner by the first setting that tells them all apart. @param {any} race @returns {string[]} */
function namesOf({ runners }) {
  /** @type {string[][]} */
  const ways = Object.entries(PREFIXES).map(([name, prefix]) => runners.map((/** @type {any} */ each) => prefix + reading(name, each.settings[name])));
  return ways.find((names) => new Set(names).size === runners.length) ?? ways[0].map((_, index) => `runner ${index + 1}`);
}

/** A runaway is drawn only until it has clearly gone, or it would scribble over the rest. @param {any} runner */
function untilGone({ outcome, loss }) {
  return outcome === "diverged" ? loss.findLastIndex((/** @type {number} */ value) => value < GONE * loss[0]) + 2 : Infinity;
}

/** The race ends with the first runner that finishes, so that all are compared over the same distance. @param {any} race */
function finishOf({ runners }) {
  /** @type {any[]} */
  const lasting = runners.filter((/** @type {any} */ each) => each.outcome !== "diverged");
  const ends = (lasting.length ? lasting : runners).map((/** @type {any} */ each) => each[choices.axis].at(-1));
  return lasting.length ? Math.min(...ends) : Math.max(...ends);
}

/** On a round bowl every rate goes along the same straight line, where paths would hide each other. @param {any} race */
function inOneLine({ runners, x, y }) {
  /** @type {number[][]} */
  const moves = runners.flatMap((/** @type {{path: number[][]}} */ { path }) =>
    path.slice(1, 6).map((point) => [(point[0] - path[0][0]) / (x[1] - x[0]), (point[1] - path[0][1]) / (y[1] - y[0])]),
  );
  const [across, up] = moves[0] ?? [];
  return moves.length > 1 && moves.every((move) => Math.abs(move[0] * up - move[1] * across) < 0.01 * Math.hypot(...move) * Math.hypot(across, up));
}

/** @param {any} race @param {Playback} playback */
export function raceViews(race, playback) {
  /** @type {any[]} */
  const runners = race.runners;
  const [names, finish, { axis }] = [namesOf(race), finishOf(race), choices];
  const bend = inOneLine(race) ? 0.2 : 0;
  const upTo = (/** @type {any} */ runner, /** @type {number} */ share) => reached(runner[axis], share * finish);

  /** @param {any} runner @param {number} share */
  function curveOf(runner, share) {
    const ceiling = CEILING * runner.loss[0];
    /** @type {number[]} */
    const losses = runner.loss.slice(0, upTo(runner, share));
    const end = runner.outcome === "diverged" ? losses.findLastIndex((value) => value < ceiling) + 2 : losses.length;
    return losses.slice(0, end).flatMap((value, at) => [runner[axis][at], Math.min(value, ceiling), NaN]);
  }

  /** @param {Pen} pen @param {Box} box */
  function chart(pen, box) {
    const whole = [...runners.map((runner) => curveOf(runner, 1)), [finish, NaN, NaN]];
    const axes = drawAxes(pen, { ...box, width: box.width - LONGER_NAMES }, whole, { log: state.log, time: axis.slice(0, -1) });
    const curves = runners.map((runner) => curveOf(runner, playback.share));
    curves.forEach((curve, index) => drawCurve(pen, axes, curve, TRAINING, { colour: tintOf(index), dashes: DASHES[index], width: 2 }));
    labelEnds(pen, axes, curves.map((curve, index) => ({ text: names[index], colour: tintOf(index), loss: curve[curve.length - 2] })));
  }

  /** @type {import("./picture.js").Figure} */
  const figure = {
    ground: race,
    labels: labelsOf(race),
    solid: choices.view === "3d",
    trails: runners.map((runner, index) => ({ points: runner.path.slice(0, upTo(runner, 1)), heights: runner.loss.slice(0, upTo(runner, 1)), tint: tintOf(index) })),
    paint(pen, axes) {
      const paths = runners.map((runner) => runner.path.slice(0, Math.min(upTo(runner, playback.share), untilGone(runner))));
      // The wildest go at the back.
      for (let index = paths.length; index--; ) drawPath(pen, axes, paths[index], tintOf(index), 1.4, index ? bend : 0);
      paths.forEach((path, index) => drawPoint(pen, axes, path.at(-1), { tint: tintOf(index), shape: index, radius: 5 }));
      for (const { at } of race.marks) drawPoint(pen, axes, at, { shape: 3, hollow: true, radius: 3.5 });
      drawPoint(pen, axes, paths[0][0], { label: "start", hollow: true, radius: 5 });
    },
  };

  const key = runners.map((runner, index) => {
    const last = upTo(runner, 1);
    const settled = runner.outcome === "converged" && last === runner.loss.length ? " ✓" : "";
    const result = runner.outcome === "diverged" ? "diverged" : loss(runner.loss[last - 1]) + settled;
    const title = `${inWords(runner.settings)}${settled && ". It converged."}`;
    return h("li", { title }, h("i", { style: `color: ${tintOf(index)}`, "aria-hidden": "true" }, "■●▲◆"[index]), `${names[index]}: `, h("b", {}, result));
  });
  const length = `Training loss after ${count(finish)} ${axis === "steps" ? "steps" : "examples"}.${bend && !figure.solid ? " The paths share one straight line, so steps are drawn as arcs." : ""}`;
  return { figure, chart, key, caption: race.exact ? length : `${length} ${whatItIs(race, "the framed paths")}` };
}
