// For linear regression, marks the learning rate above which full-batch descent diverges.
import { byId, h, setText } from "../../lib/dom.js";
import { brief } from "../../lib/format.js";
import { follow } from "../follow.js";
import { state } from "../store.js";
import { stopsOf } from "../views/settings.js";

const zone = h("i", { class: "past-critical", hidden: true });
const label = h("small", { class: "critical", id: "critical-rate", hidden: true, "data-control": "critical-rate" });
label.title = "With all the training rows in each batch, any rate above this diverges. Smaller batches can diverge sooner.";
byId("field-learning_rate").before(zone);
byId("field-learning_rate").parentElement?.after(label);

/** How far along the slider a rate lies, from 0 to 1. @param {number} rate */
function placeOnSlider(rate) {
  const stops = stopsOf("learning_rate");
  const above = stops.findIndex((stop) => stop > rate);
  if (above <= 0) return above ? 1 : 0;
  return (above - Math.log(stops[above] / rate) / Math.log(stops[above] / stops[above - 1])) / (stops.length - 1);
}

follow("critical-rate", {
  about: () => (state.scene?.layers.length === 1 && state.start.loss === "mse" ? {} : null),
  moment: () => [state.current.optimizer, state.current.l2],
  show(answer) {
    zone.hidden = label.hidden = !answer?.rate;
    if (!answer?.rate) return;
    zone.style.setProperty("--at", String(placeOnSlider(answer.rate)));
    setText(label, `Full batches diverge above ${brief(answer.rate, 4)}`);
  },
});
