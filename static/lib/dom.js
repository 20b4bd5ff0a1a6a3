// Building and finding elements. Strings always become text, never markup.

/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * An element. Attributes that start with "on" are listeners, and null or false ones are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  if (tag === "button") element.setAttribute("type", "button");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value || value === 0 || value === "") element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/** Replace an element's children. Focus stays on whatever has the same `data-key`.
 * @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  const present = children.filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  if (focused) all(`[data-key="${CSS.escape(focused)}"]`, element)[0]?.focus({ preventScroll: true });
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} selector @param {ParentNode} [root] */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** Leaves the page alone when nothing changes, which matters at 60 frames a second.
 * @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent === text) return;
  // Rewriting a text node, unlike replacing it, does not make the browser match its selectors again.
  if (text && element.firstChild instanceof Text && element.childNodes.length === 1) element.firstChild.data = text;
  else element.textContent = text;
}

/** Move a slider's thumb, and the colour of its track with it.
 * @param {HTMLInputElement} slider @param {number} value @param {number} max */
export function setSlider(slider, value, max) {
  slider.max = String(max);
  slider.value = String(value);
  slider.style.setProperty("--filled", String(max ? value / max : 0));
}

/** A label that follows the pointer inside a positioned element. Show null to hide it.
 * @param {HTMLElement} parent */
export function tooltip(parent) {
  const label = h("div", { class: "tooltip", hidden: true });
  /** @param {string | null} text @param {number} [x] @param {number} [y] */
  return (text, x = 0, y = 0) => {
    label.hidden = text === null;
    if (text === null) return;
    parent.append(label);
    label.textContent = text;
    label.style.left = `${x > parent.clientWidth / 2 ? x - label.offsetWidth - 12 : x + 12}px`;
    label.style.top = `${Math.max(0, y - label.offsetHeight - 6)}px`;
  };
}

/** Where a pointer is, within an element. @param {MouseEvent} event @param {Element} element */
export function pointerIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}
