// The class as the teacher's page knows it, kept up to date by the wall's socket.
import { request, socketAddress } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { unpack } from "../lib/frames.js";

/** @import { ClassView } from "../class/types.js" */

/** @type {import("../playground/types.js").Boot & {loopback: boolean}} */
export const boot = JSON.parse(byId("boot").textContent ?? "");
export const code = (new URLSearchParams(location.search).get("class") ?? "").toUpperCase();
/** The class's REST path. */
export const api = `api/classes/${encodeURIComponent(code)}`;

export const room = {
  /** @type {ClassView | null} */
  view: null,
  /** @type {Map<string, {name: string, number: number}>} By id, in order of joining. */
  roster: new Map(),
  anonymous: false,
};

/** What to call a student on a screen that may be projected. @param {string} id */
export function nameOf(id) {
  const student = room.roster.get(id);
  return room.anonymous ? `Student ${student?.number ?? ""}` : (student?.name ?? "");
}

/** @param {object} body */
export const changeClass = (body) => request(api, { method: "PATCH", body });

/** @typedef {"class" | "frame" | "connection" | "turned-away"} Topic `class` is any change to `room`. */
const events = new EventTarget();
/** @param {Topic} topic @param {any} [detail] */
export const announce = (topic, detail) => events.dispatchEvent(new CustomEvent(topic, { detail }));
/** @param {Topic} topic @param {(detail: any) => unknown} listener */
export const on = (topic, listener) => events.addEventListener(topic, (event) => listener(/** @type {CustomEvent} */ (event).detail));

/** @type {WebSocket | undefined} */
let socket;
/** @type {{type: "view", students: string[], large: string | null}} */
const watching = { type: "view", students: [], large: null };

/** @param {object} message */
const transmit = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));

/** Say whose pictures are wanted. @param {{students?: string[], large?: string | null}} wanted */
export const watchStudents = (wanted) => transmit(Object.assign(watching, wanted));

/** @param {any} frame */
function draw(frame) {
  if (frame.class) {
    room.view = frame.class;
    room.roster = new Map(frame.roster.map((/** @type {string[]} */ [id, name], /** @type {number} */ at) => [id, { name, number: at + 1 }]));
    announce("class");
  }
  announce("frame", frame);
}

export function connect() {
  const opened = (socket = new WebSocket(socketAddress(`ws/wall?class=${encodeURIComponent(code)}`)));
  opened.binaryType = "arraybuffer";
  opened.onopen = () => {
    transmit(watching);
    announce("connection", true);
  };
  opened.onmessage = ({ data }) => {
    if (typeof data === "string") return;
    // A hidden tab draws nothing, acknowledges nothing, and so costs the server nothing.
    requestAnimationFrame(() => {
      if (opened !== socket) return;
      const frame = unpack(data);
      draw(frame);
      transmit({ type: "ack", frame: frame.frame });
    });
  };
  opened.onclose = ({ code, reason }) => {
    if (opened !== socket) return;
    if (code > 4400) return announce("turned-away", reason);
    announce("connection", false);
    setTimeout(connect, 1000);
  };
}

/** Do something that ends this socket's welcome, and connect again. @template T @param {() => Promise<T>} change */
export async function reconnecting(change) {
  const old = socket;
  socket = undefined;
  old?.close();
  try {
    return await change();
  } finally {
    connect();
  }
}
