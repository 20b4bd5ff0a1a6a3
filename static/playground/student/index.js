// The playground in a class. Nothing more is fetched unless the server says that this page is in one.
import { keepInAddress } from "../address.js";
import { taught } from "../socket.js";
import { listen } from "../store.js";

if (taught) keepInAddress("class", taught);
listen("class", async (news) => (await (news.role === "teacher" ? import("./lectern.js") : import("./desk.js"))).show(news));
listen("turned-away", async (reason) => (await import("./turned-away.js")).explain(reason));
