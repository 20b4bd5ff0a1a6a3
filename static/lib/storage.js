// Small things that outlast a reload. A browser may deny storage, to a framed page above all: then they are forgotten.

/** @typedef {"sessionStorage" | "localStorage"} Place For this tab, or for good. */

/** @param {string} name @param {unknown} value @param {Place} [place] */
export function remember(name, value, place = "sessionStorage") {
  try {
    window[place].setItem(`descent-lab:${name}`, JSON.stringify(value));
  } catch {}
}

/** @param {string} name @param {Place} [place] @returns {any} Null if there is nothing. */
export function recall(name, place = "sessionStorage") {
  try {
    return JSON.parse(window[place].getItem(`descent-lab:${name}`) ?? "null");
  } catch {
    return null;
  }
}
