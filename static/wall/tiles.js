// The Wall tab: a tile for each student, in the chosen order.
import { onThemeChange } from "../lib/colours.js";
import { byId, h, inputById, setText } from "../lib/dom.js";
import { invitation } from "./invite.js";
import { openLarge } from "./large.js";
import { pictureIn } from "./pictures.js";
import { on, room, watchStudents } from "./room.js";
import { addTab } from "./tabs.js";
import { Tile, zoom } from "./tile.js";

const SORT_EVERY_MS = 3000;
const ASK_EVERY_MS = 250;
const MOST_PICTURES = 320;
const PAINT_MS = 6; // In one screen refresh. The other tiles wait for the next.

/** @type {Map<string, Tile>} */
const tiles = new Map();
/** @type {Set<Tile>} */
const visible = new Set();
/** @type {Set<Tile>} */
const unpainted = new Set();
let [now, sortedAt, touchedAt, painting] = [0, -Infinity, -Infinity, false];

const touch = () => (touchedAt = performance.now());
const grid = h("div", { class: "wall", onpointermove: touch, onkeyup: touch });
const welcome = h("div", { class: "card welcome" });
addTab("wall", "Wall").append(welcome, grid);

const collator = new Intl.Collator(undefined, { numeric: true });
const student = (/** @type {Tile} */ tile) => room.roster.get(tile.id) ?? { name: "", number: 0 };
const stuckSince = (/** @type {Tile} */ tile) => (tile.isStuck ? (tile.status?.since ?? 0) : 0);
const validationLoss = (/** @type {Tile} */ { status }) => (status?.epoch ? status.losses?.[1] : null) ?? Number.MAX_VALUE;
/** @type {Record<string, (a: Tile, b: Tile) => number>} */
const ORDERS = {
  stuck: (a, b) => b.trouble - a.trouble || stuckSince(a) - stuckSince(b),
  name: (a, b) => (room.anonymous ? 0 : collator.compare(student(a).name, student(b).name)),
  loss: (a, b) => validationLoss(a) - validationLoss(b),
  joined: () => 0,
};

/** Places are set by style, since moving elements would cost far more and lose the focus. */
function sort() {
  sortedAt = performance.now();
  const order = ORDERS[inputById("order").value];
  const sorted = [...tiles.values()].sort((a, b) => order(a, b) || student(a).number - student(b).number);
  sorted.forEach(({ element }, at) => element.style.order !== String(at) && (element.style.order = String(at)));
}

function paintSome() {
  const deadline = performance.now() + PAINT_MS;
  for (const tile of unpainted) {
    if (performance.now() > deadline) break;
    unpainted.delete(tile);
    tile.label(now);
    tile.paint();
  }
  painting = unpainted.size > 0;
  if (painting) requestAnimationFrame(paintSome);
}

const paintAfresh = () => tiles.forEach((tile) => tile.picture && tile.paint(true));

/** @param {Tile} tile */
function paintSoon(tile) {
  if (!visible.has(tile)) return;
  unpainted.add(tile);
  if (!painting) requestAnimationFrame(paintSome);
  painting = true;
}

/** @type {number | undefined} */
let asking;

/** Each request brings fresh pictures of everyone in view, which is too much to paint at every step of a scroll. */
function askForPictures() {
  asking = undefined;
  watchStudents({ students: [...visible].slice(0, MOST_PICTURES).map((tile) => tile.id) });
}

const sight = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      const tile = tiles.get(target.getAttribute("data-student") ?? "");
      if (!tile) continue;
      visible[isIntersecting ? "add" : "delete"](tile);
      tile.element.classList.toggle("in-view", isIntersecting);
      paintSoon(tile);
    }
    asking ??= setTimeout(askForPictures, ASK_EVERY_MS);
  },
  { rootMargin: "160px" },
);

on("class", () => {
  for (const [id, tile] of tiles) {
    if (room.roster.has(id)) continue;
    sight.unobserve(tile.element);
    tile.element.remove();
    visible.delete(tile);
    tiles.delete(id);
  }
  for (const id of room.roster.keys()) {
    const tile = tiles.get(id) ?? new Tile(id, () => openLarge(id));
    if (!tiles.has(id)) {
      tile.element.style.order = String(tiles.size);
      sight.observe(grid.appendChild(tile.element));
    }
    tiles.set(id, tile);
    tile.label(now);
  }
  if (grid.classList.contains("few") !== zoom() > 1) {
    grid.classList.toggle("few");
    paintAfresh();
  }
  welcome.hidden = tiles.size > 0;
  if (!welcome.hidden && !welcome.firstChild) welcome.append(invitation());
  sortedAt = -Infinity;
});

on("connection", (connected) => {
  for (const tile of connected ? tiles.values() : []) tile.status = null; // The first frame lists everyone who is here.
});

on("frame", (frame) => {
  now = frame.now;
  for (const [id, status] of Object.entries(frame.statuses)) {
    const tile = tiles.get(id);
    if (!tile) continue;
    tile.status = status;
    if (status && status.epoch === undefined) tile.picture = null;
    paintSoon(tile);
  }
  for (const id of Object.keys(frame.pictures)) {
    const tile = tiles.get(id);
    if (!tile) continue;
    tile.picture = pictureIn(frame, id, tile.picture);
    paintSoon(tile);
  }
  const everyone = [...tiles.values()];
  const [here, stuck] = [everyone.filter((tile) => tile.status).length, everyone.filter((tile) => tile.isStuck).length];
  setText(byId("headcount"), `${here} of ${tiles.size} here${stuck ? ` · ${stuck} stuck` : ""}`);
  if (performance.now() - sortedAt < SORT_EVERY_MS) return;
  for (const tile of everyone) tile.label(now);
  // Tiles keep their places under a hand that is about to choose one.
  if (performance.now() - touchedAt > SORT_EVERY_MS) sort();
});

byId("order").onchange = sort;
onThemeChange(paintAfresh);
