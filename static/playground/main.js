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
import "./tab-order.js";

import { startFromAddress } from "./address.js";
import { startTalking } from "./run.js";

startTalking();
await startFromAddress();
