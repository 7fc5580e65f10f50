// The page's line to RealAct. It reconnects by itself and keeps the engine's time.

import { checkSession } from "./session.js";

const RETRY_MS = 500;
const SILENT_SECONDS_UNTIL_LOST = 8;
const CLOCK_SAMPLES = 30;
const REPORT_MS = 500;

export class Link {
  #address;
  #socket = null;
  #listeners = new Map();
  #clockOffsets = [];
  #rate = 1;
  #silentSeconds = 0;
  #setup = null;
  #isCurrent = false;
  #givePose = null;
  #reported = { drawn: null, at: 0 };

  constructor(path) {
    // An embedded page passes on its key, since a socket names no referrer.
    const key = new URLSearchParams(location.search).get("embed_key");
    this.#address = `${location.origin.replace("http", "ws")}${path}${key ? `?embed_key=${encodeURIComponent(key)}` : ""}`;
  }

  /**
   * Calls `listener(message, t, age)` for each message of this type. Besides the engine's types there are
   * "setup" (once), "online" and "offline".
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  start() {
    this.#connect();
    // Counted in ticks, so that a page that was itself busy or asleep does not blame the other side.
    setInterval(() => ++this.#silentSeconds > SILENT_SECONDS_UNTIL_LOST && this.#lose(), 1000);
  }

  /** Engine seconds. The message that was quickest to arrive gives the best estimate. */
  now() {
    return this.#ownClock() + (this.#clockOffsets.length ? Math.max(...this.#clockOffsets) : 0);
  }

  act(action) {
    return this.#send(JSON.stringify(action));
  }

  /**
   * The character's pose at this moment, with the lips of engine time `lipsAt` if that is given, or null if there is
   * no connection. Ask for one at a time.
   */
  pose(lipsAt) {
    const request = lipsAt === undefined ? "pose" : `pose ${lipsAt.toFixed(4)}`;
    return this.#send(request) ? new Promise((resolve) => (this.#givePose = resolve)) : null;
  }

  /** Call it for each frame. RealAct hears of a change at once, and otherwise now and then. */
  reportFrame(drawn) {
    // The last frame of a page that is about to reload must not pass for the first of the new one, which is slow.
    if (!this.#isCurrent) return;
    const at = performance.now();
    if (drawn === this.#reported.drawn && at - this.#reported.at < REPORT_MS) return;
    if (this.#send(`${drawn ? "drawn" : "blank"} ${location.hash.slice(1)}`)) this.#reported = { drawn, at };
  }

  /** A replay can be paused, or run at another pace. */
  #ownClock() {
    return (this.#rate * performance.now()) / 1000;
  }

  #send(text) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(text);
    return open;
  }

  #connect() {
    this.#silentSeconds = 0;
    this.#socket = Object.assign(new WebSocket(this.#address), {
      binaryType: "arraybuffer",
      onopen: () => (this.#clockOffsets = []),
      onmessage: ({ data }) => this.#receive(data),
      onclose: () => this.#lose(),
    });
  }

  #lose() {
    if (!this.#socket) return;
    Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
    this.#isCurrent = false;
    this.#givePose?.(null);
    this.#tell("offline");
    checkSession(); // A socket does not say why it was refused, and the token may have changed.
    setTimeout(() => this.#connect(), RETRY_MS);
  }

  #receive(data) {
    this.#silentSeconds = 0;
    if (data instanceof ArrayBuffer) return this.#givePose?.(data);
    const { now, news } = JSON.parse(data);
    for (const [, { type, rate }] of news) if (type === "pace") [this.#rate, this.#clockOffsets] = [rate, []];
    this.#clockOffsets = [...this.#clockOffsets.slice(-CLOCK_SAMPLES), now - this.#ownClock()];
    for (const [t, message] of news) {
      if (message.type === "setup") this.#begin(message);
      else this.#tell(message.type, message, t, now - t);
    }
  }

  #begin(setup) {
    const text = JSON.stringify(setup);
    this.#isCurrent = (this.#setup ?? text) === text;
    if (this.#setup === null) this.#tell("setup", setup);
    else if (!this.#isCurrent) location.reload(); // RealAct came back with other settings.
    this.#setup = text;
    this.#tell("online");
  }

  #tell(type, ...news) {
    for (const listener of this.#listeners.get(type) ?? []) listener(...news);
  }
}
