// The playground. Each import below mounts a view on its part of the page.
import "./restrictions.js";
import "./views/settings.js";
import "./views/transport.js";
import "./network/diagram.js";
import "./network/formula.js";
import "./map/map.js";
import "./views/chart.js";
import "./views/figures.js";
import "./views/seal.js";
import "./views/penalties.js";
import "./descent/index.js";
import "./tables/index.js";
import "./views/pins.js";
import "./sharing/index.js";
import "./lessons/index.js";
import "./student/index.js";

import { all, byId } from "../lib/dom.js";
import { keepTabOrder } from "../lib/tab-order.js";
import { startFromAddress } from "./address.js";
import { startTalking } from "./run.js";
import { watch } from "./store.js";

keepTabOrder(all(".masthead")[0]);
watch(["tabs", "hidden"], keepTabOrder(byId("main"))); // A lesson changes both, and the cards' order with them.
startTalking();
await startFromAddress();
