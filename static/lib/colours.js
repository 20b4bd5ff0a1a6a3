// The stylesheet's colours, for canvases. They follow the theme.

const NAMES = /** @type {const} */ ([
  "card", "sunken", "line", "edge", "ink", "muted", "action", "validation", "negative", "neutral", "positive",
]);
const CLASS_COLOURS = 8;
const darkness = matchMedia("(prefers-color-scheme: dark)");

export const colour = /** @type {Record<typeof NAMES[number], string>} */ ({});
/** @type {string[]} */
const classes = [];
/** @type {Map<string, Uint32Array>} */
const ramps = new Map();

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  for (const name of NAMES) colour[name] = style.getPropertyValue(`--${name}`).trim();
  for (let index = 0; index < CLASS_COLOURS; index++) classes[index] = style.getPropertyValue(`--class-${index}`).trim();
  ramps.clear();
}
readTheme();
darkness.addEventListener("change", readTheme);

/** @param {() => void} listener */
export const onThemeChange = (listener) => darkness.addEventListener("change", listener);

/** @param {number} index */
export const classColour = (index) => classes[index % CLASS_COLOURS];

/** Red, green and blue. @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The channels `share` of the way from one colour to another. @param {string} from @param {string} to @param {number} share */
export function blend(from, to, share) {
  const ends = channels(to);
  return channels(from).map((start, at) => Math.round(start * (1 - share) + ends[at] * share));
}

/** Orange at -1, neutral at 0, blue at 1. @param {number} value */
export const signedColour = (value) =>
  `rgb(${blend(colour.neutral, value < 0 ? colour.negative : colour.positive, Math.min(1, Math.abs(value)))})`;

/** 256 pixels, from neutral to `strength` of a colour. @param {string} hex @param {number} strength */
export function ramp(hex, strength) {
  const key = hex + strength;
  let pixels = ramps.get(key);
  if (!pixels) {
    const bytes = Array.from({ length: 256 }, (_, step) => [...blend(colour.neutral, hex, (strength * step) / 255), 255]);
    ramps.set(key, (pixels = new Uint32Array(Uint8Array.from(bytes.flat()).buffer)));
  }
  return pixels;
}
