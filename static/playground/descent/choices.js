// How the descent views are set up. The learner's controls and `tell("show-descent", …)` both change this.
import { listen, tell } from "../store.js";

const DEFAULTS = {
  /** @type {"contour" | "3d" | "curve"} */
  view: "contour",
  plane: "auto",
  /** @type {number[]} The plane's two. */
  parameters: [0, 1],
  /** The one on the curve, and the one that One step writes out. */
  parameter: 0,
  cloud: false,
  /** @type {string | null} */
  landscape: null,
  /** @type {number[][]} */
  starts: [],
  /** @type {{vary?: string, variants?: object[], epochs?: number} | null} */
  race: null,
  /** @type {"steps" | "examples"} */
  axis: "steps",
  stage: "batch",
  example: 0,
  squares: false,
  least_squares: false,
};

export const choices = { ...DEFAULTS };

/** @param {Partial<typeof choices>} patch @param {boolean} [afresh] Whether the rest go back to their defaults. */
export function choose(patch, afresh = false) {
  Object.assign(choices, afresh ? DEFAULTS : {}, patch);
  tell("descent-choices");
}

/** @param {() => unknown} listener */
export const onChoice = (listener) => listen("descent-choices", listener);
