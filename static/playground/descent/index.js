// The descent views. Each is fetched when it is first needed.
import { byId, h } from "../../lib/dom.js";
import { follow } from "../follow.js";
import { listen, state, watch } from "../store.js";
import { addTab, showTab } from "../tabs.js";
import { choose } from "./choices.js";

addTab("model", { id: "surface", label: "Loss surface", mount: async (view) => (await import("./surface.js")).mount(view) });
addTab("model", { id: "one-step", label: "One step", mount: async (view) => (await import("./step.js")).mount(view) });

listen("show-descent", ({ tab, reset = false, ...wanted }) => {
  choose(wanted, reset);
  if (tab) showTab("model", tab);
});

watch(["scene"], () => {
  const { scene } = state;
  if (scene?.spec.task !== "regression") return;
  if (scene.plane.height) void import("./line.js");
  if (scene.layers.length === 1) void import("./critical.js");
});

const title = "The parameters have nearly stopped moving. Training goes on until you pause it.";
const converged = h("span", { class: "converged", id: "converged", title, hidden: true, "data-control": "converged" }, "✓ Converged");
byId("loss-title").after(converged);
follow("converged", {
  // A network takes longer to judge, so it is judged only when paused.
  about: () => (state.frame?.epoch && (!state.playing || state.scene?.layers.length === 1) ? {} : null),
  show: (answer) => (converged.hidden = !answer?.converged),
  rest: () => 1000,
});
