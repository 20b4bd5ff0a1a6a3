// The page's one socket: numbered commands go out, and what comes back goes into the store.
import { Refusal, socketAddress } from "../lib/api.js";
import { gridOf, unpack } from "../lib/frames.js";
import { afterRedraw, boot, state, tell, update } from "./store.js";

/** @import { Frame, Spec } from "./types.js" */
/** @typedef {{type: string, id: number} & Record<string, any>} Command */

const STEERING = ["open", "play", "pause", "step", "seek"];
const RETRY_MS = [200, 500, 1000];
const NO_ROOM = 4503;
const TURNED_AWAY = [4401, 4403]; // Trying again would not help.

/** The code of the class that this page is the teacher's playground for. */
export const taught = new URLSearchParams(location.search).get("class");

/** @type {WebSocket} */
let socket;
let lastId = 0;
let failures = 0;
let undrawn = 0;
/** @type {Map<number, {command: Command, resolve: (result: any) => void, reject: (error: Refusal) => void}>} */
const unanswered = new Map();
/** @type {Partial<typeof state>} A scene and its changes wait here, to be shown together with their first frame. */
let staged = {};

/** @param {object} command */
function transmit(command) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

/** Resolves when a frame shows the command's effect, or rejects with a Refusal. Offline, it waits.
 * @param {string} type @param {object} [fields] @returns {Promise<any>} */
export function send(type, fields) {
  const command = { type, id: ++lastId, ...fields };
  transmit(command);
  return new Promise((resolve, reject) => unanswered.set(command.id, { command, resolve, reject }));
}

/** Ask about the moment on show. Resolves to null if a newer question on the topic replaces this one.
 * @param {string} topic @param {object} [about] */
export const ask = (topic, about = {}) => send("ask", { topic, about });

/** Stop waiting for a command. @param {number} id */
function take(id) {
  const waiting = unanswered.get(id);
  unanswered.delete(id);
  return waiting;
}

/** @param {any} message */
function receive(message) {
  switch (message.type) {
    case "scene": {
      staged.scene = message;
      if (message.opened_by === null) return;
      staged = { scene: message, asked: message.asked, start: message.spec, changes: [], report: null, thumbnails: null };
      return;
    }
    case "changes": {
      // Settings chosen before the first step become part of the spec, and training on removes its end.
      /** @type {Spec} */
      const asked = { ...(staged.asked ?? state.asked) };
      for (const name of boot.live) asked[name] = message.spec[name];
      if (asked.epochs !== message.spec.epochs) delete asked.epochs;
      Object.assign(staged, { asked, start: message.spec, changes: message.changes, current: message.current });
      return;
    }
    case "report":
      return update({ report: message });
    case "answer":
      return take(message.id)?.resolve(message.result);
    case "error":
      return (take(message.id) ?? { reject: (error) => Promise.reject(error) }).reject(new Refusal(message));
    default:
      tell(message.type, message);
  }
}

/** @type {Float64Array} The points that the server keeps for good. The latest epoch may not be one of them. */
let kept = new Float64Array();

/** @param {Frame} frame */
function receiveFrame(frame) {
  const [epoch, training, validation] = frame.end;
  const losses = new Float64Array(3 * frame.from + frame.losses.length + 3);
  losses.set(kept.subarray(0, 3 * frame.from));
  losses.set(frame.losses, 3 * frame.from);
  losses.set([epoch, training, validation ?? NaN], losses.length - 3);
  kept = losses.subarray(0, -3);
  if (frame.thumbnails) staged.thumbnails = gridOf(frame, "thumbnails");
  let steering = false;
  for (const [id, { command }] of unanswered) {
    if (id <= frame.done && command.type !== "ask") take(id)?.resolve(null);
    else steering ||= STEERING.includes(command.type);
  }
  const playing = steering ? state.playing : frame.playing;
  update({ ...staged, frame, playing, losses: kept.at(-3) === epoch ? kept : losses });
  staged = {};
  if (frame.ack !== false) undrawn = frame.frame;
  tell("frame", frame);
}

afterRedraw(() => {
  if (undrawn) transmit({ type: "ack", frame: undrawn });
  undrawn = 0;
});

/** @param {() => object[]} catchUp The commands that bring a fresh connection to where the page is. */
export function connect(catchUp) {
  socket = new WebSocket(socketAddress(taught ? `ws?class=${encodeURIComponent(taught)}` : "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    failures = 0;
    update({ offline: null });
    return typeof data === "string" ? receive(JSON.parse(data)) : receiveFrame(unpack(data));
  };
  socket.onopen = () => {
    [undrawn, staged] = [0, {}];
    for (const command of catchUp()) transmit(command);
    for (const { command } of unanswered.values()) transmit(command);
  };
  socket.onclose = ({ code, reason }) => {
    if (TURNED_AWAY.includes(code)) return tell("turned-away", reason);
    // Asking again could count one look at the test rows twice.
    for (const [id, { command }] of unanswered) if (command.topic === "reveal") take(id)?.resolve(null);
    update({ offline: code === NO_ROOM ? reason : "lost" });
    const delay = RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)];
    setTimeout(() => connect(catchUp), delay * (0.5 + Math.random())); // A class should not all return at once.
  };
}
