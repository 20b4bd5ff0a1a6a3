// Numbers and formulas as people read them.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export const count = (value) => whole.format(value);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${+(100 * share).toFixed(share > 0.99 && share < 1 ? 1 : 0)}%`;

/** A few significant digits, with no trailing zeros. @param {number} value @param {number} [digits] */
export function brief(value, digits = 3) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  let text = String(+value.toPrecision(digits));
  if (size >= 1e15 || (size > 0 && size < 1e-5)) text = (+text).toExponential().replace("+", "");
  else if (size >= 1e4) text = compact.format(value);
  return text.replace(/^-/, "−");
}

/** A loss, at a steady width so that it does not jitter. @param {number | null | undefined} value */
export function loss(value) {
  if (value === null || value === undefined) return "–";
  if (value > 0 && value < 0.0001) return value.toExponential(1);
  return value < 100 ? value.toFixed(value < 0.01 ? 4 : value < 10 ? 3 : 2) : brief(value, 4);
}

/** @param {number} value @param {string} unit A sign written before the number. */
export const amount = (value, unit) => (value < 0 ? `−${unit}${brief(-value)}` : unit + brief(value));

/** x1*x2^2 as x₁ × x₂². @param {string} formula */
export function pretty(formula) {
  const quoted = /(`(?:[^`]|``)+`)/;
  const prettify = (/** @type {string} */ part) =>
    part
      .replace(/\b(sin|cos)\((\w+)\)(?!\s*\^)/g, "$1 $2")
      .replace(/\bx([12])\b/g, (_, digit) => (digit === "1" ? "x₁" : "x₂"))
      .replace(/(?:\^|\*\*)(\d+)(?![\d.])/g, (_, power) => [...power].map((digit) => SUPERSCRIPTS[+digit]).join(""))
      .replace(/\s*(?<!\*)\*(?!\*)\s*/g, " × ");
  return formula
    .split(quoted)
    .map((part, index) => (index % 2 ? part.slice(1, -1).replaceAll("``", "`") : prettify(part)))
    .join("");
}
