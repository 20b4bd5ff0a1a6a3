// The ways in to crosses, tables and one's own data. Each view's code is fetched when it is first used.
import { byId, h } from "../../lib/dom.js";
import { allowed } from "../restrictions.js";
import { listen, state, tell, watch } from "../store.js";
import { addTab, showTab } from "../tabs.js";
import "./own-data.js";
import { canDrawOn, isTable, tableScene } from "./scene.js";

const hasSlots = () => Boolean(state.scene?.tiles.some(({ slots }) => slots));
const hasBoard = () => Boolean(tableScene()?.lines);

addTab("model", { id: "slots", label: "Slots", when: hasSlots, mount: async (view) => (await import("./slots.js")).mount(view) });
addTab("prediction", { id: "board", label: "Board", when: hasBoard, mount: async (view) => (await import("./board.js")).mount(view) });
addTab("prediction", { id: "errors", label: "Errors", mount: async (view) => (await import("./errors.js")).mount(view) });

listen("open-feature", async (feature) => {
  (await import("./slots.js")).choose(feature);
  if (state.hidden.has("slots")) return;
  showTab("model", "slots");
  byId("tab-slots").focus(); // The link that was pressed is about to be hidden.
});
listen("draw", async () => (await import("./draw.js")).setDrawing(true));

// A map of two cells says little about tic-tac-toe, so that table opens on its board.
let hadBoard = false;
listen("frame", () => {
  if (hasBoard() && !hadBoard && allowed("board") && state.tabs.prediction === "map") showTab("prediction", "board");
  hadBoard = hasBoard();
});

const cross = { "data-control": "cross-builder", title: "Combine columns into one feature, and see its slots before adding it" };
byId("feature-tools").append(h("button", { ...cross, onclick: async () => (await import("./builder.js")).openBuilder() }, "Build a cross"));

const draw = { id: "draw", class: "quiet", "data-control": "draw", title: "Paint and erase points on the map, while training goes on" };
byId("map-tools").append(h("button", { ...draw, hidden: true, onclick: () => tell("draw") }, "Draw points"));

watch(["scene"], () => {
  byId("draw").hidden = !canDrawOn(state.scene);
  if (isTable()) import("./columns.js").then(() => import("./probe.js"));
});
