// Plays the character's speech, and tells which moment of it is being heard, so that the lips follow the audio clock.
//
// A line is never clipped to catch up. If it arrives too late for its time, it plays late and so do the lips.

import { html, icon } from "./dom.js";

const USUAL_RATE = 22050;
const SCHEDULING_SECONDS = 0.02;
const LONGEST_DELAY_SECONDS = 1.2;
const FADE_SECONDS = 0.01;
const LIPS_SETTLE_SECONDS = 0.2;
const DISPLAY_SECONDS = 1 / 60;
const FRAMES_TIMED = 5;
const ANNOUNCE_MS = 1000;

export class Voice {
  #link;
  #button;
  /** An output for each sample rate. Chunks join without a click only if the browser need not resample each. */
  #outputs = new Map();
  #wanted = true;
  #isInFront = true;
  #frameSeconds = [0];

  /** `label` goes on the button that shows while the browser keeps the page silent. */
  constructor(link, label) {
    this.#link = link;
    this.#button = html("button", { id: "allow-sound", class: "primary", type: "button" }, icon("muted"), label);
    this.#output(USUAL_RATE);
    link.on("sound", (chunk) => this.#play(chunk));
    link.on("sound_stop", ({ playback, at }) => this.#outputs.forEach((output) => output.stop(at, playback)));
    link.on("offline", () => this.#outputs.forEach((output) => output.forgetPlaybacks()));
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#allow());
    this.#shareWithOtherTabs();
  }

  set wanted(wanted) {
    this.#wanted = wanted;
    this.#setVolume();
  }

  /** Gets a pose whose lips fit the sound at the moment when it shows, and has `draw` draw it. Tells if one came. */
  async drawFrame(draw) {
    const asked = performance.now();
    const ahead = this.#frameSeconds.toSorted((a, b) => a - b)[this.#frameSeconds.length >> 1] + DISPLAY_SECONDS;
    const heard = [...this.#outputs.values()].map((output) => output.heardIn(ahead)).find((time) => time !== null);
    const pose = await this.#link.pose(heard);
    if (!pose) return false;
    await draw(pose);
    this.#frameSeconds = [...this.#frameSeconds, (performance.now() - asked) / 1000].slice(-FRAMES_TIMED);
    return true;
  }

  #play(chunk) {
    const output = this.#output(chunk.rate);
    if (this.#isAllowed) output.play(chunk, this.#link.now());
    else if (this.#wanted) document.body.append(this.#button);
  }

  get #isAllowed() {
    return this.#outputs.get(USUAL_RATE).context.state === "running";
  }

  #allow() {
    for (const { context } of this.#outputs.values()) context.resume();
    this.#button.remove();
  }

  #output(rate) {
    if (!this.#outputs.has(rate)) {
      this.#outputs.set(rate, new Output(rate));
      this.#setVolume();
    }
    return this.#outputs.get(rate);
  }

  #setVolume() {
    for (const { volume } of this.#outputs.values()) volume.gain.value = Number(this.#wanted && this.#isInFront);
  }

  /** Of several tabs, only the one seen last speaks. Each keeps saying when that was, since one may crash. */
  #shareWithOtherTabs() {
    const tabs = new BroadcastChannel("voice");
    let seenAt = 0;
    let yieldsUntil = 0;
    const settle = () => {
      this.#isInFront = performance.now() >= yieldsUntil;
      this.#setVolume();
    };
    const announce = () => {
      tabs.postMessage(seenAt);
      settle();
    };
    const take = () => {
      if (!document.hidden) [seenAt, yieldsUntil] = [Date.now(), 0];
      announce();
    };
    tabs.onmessage = ({ data }) => {
      if (data > seenAt) yieldsUntil = performance.now() + 3 * ANNOUNCE_MS;
      settle();
    };
    addEventListener("focus", take);
    document.addEventListener("visibilitychange", take);
    setInterval(announce, ANNOUNCE_MS);
    take();
  }
}

/** Schedules chunks of one sample rate. A chunk's `shift` is its time on the audio clock less its engine time. */
class Output {
  #chunks = [];

  constructor(sampleRate) {
    this.context = new AudioContext({ sampleRate });
    this.volume = new GainNode(this.context);
    this.volume.connect(this.context.destination);
  }

  play({ playback, at, rate, samples }, now) {
    const { context } = this;
    const onTime = this.#audioTime() - now;
    this.#chunks = this.#chunks.filter(({ end, shift }) => end + shift > this.#audioTime() - LIPS_SETTLE_SECONDS);
    const before = this.#chunks.findLast((chunk) => chunk.playback === playback);
    // A line that follows a late one waits for it.
    const waits = this.#chunks.map(({ end, shift }) => shift - Math.max(0, at - end));
    const wished = before?.shift ?? Math.max(onTime, ...waits);
    const shift = Math.max(wished, context.currentTime + SCHEDULING_SECONDS - at);
    if (shift - onTime > LONGEST_DELAY_SECONDS) return;

    const bytes = Uint8Array.from(atob(samples), (letter) => letter.charCodeAt(0));
    const levels = Float32Array.from(new Int16Array(bytes.buffer), (level) => level / 32768);
    const buffer = new AudioBuffer({ length: levels.length, sampleRate: rate });
    buffer.copyToChannel(levels, 0);
    const [source, fade] = [new AudioBufferSourceNode(context, { buffer }), new GainNode(context)];
    source.connect(fade).connect(this.volume);
    source.onended = () => fade.disconnect();
    const start = Math.round((at + shift) * rate) / rate;
    source.start(start);
    this.#chunks.push({ playback, at, end: at + buffer.duration, shift: start - at, fade });
  }

  stop(at, playback) {
    for (const chunk of this.#chunks.filter((each) => each.playback === playback && each.end > at)) {
      chunk.fade.gain.setTargetAtTime(0, Math.max(at + chunk.shift, this.context.currentTime), FADE_SECONDS);
      chunk.end = at;
    }
  }

  /** The next connection numbers its playbacks afresh, and may have another clock. */
  forgetPlaybacks() {
    for (const { fade } of this.#chunks) fade.gain.setTargetAtTime(0, this.context.currentTime, FADE_SECONDS);
    this.#chunks = [];
  }

  /** The engine time of what will be heard in `seconds`, or null if nothing is playing or about to. */
  heardIn(seconds) {
    const time = this.#audioTime() + seconds;
    const chunk =
      this.#chunks.find(({ end, shift }) => time < end + shift) ??
      this.#chunks.findLast(({ end, shift }) => time < end + shift + LIPS_SETTLE_SECONDS);
    return chunk && this.context.state === "running" ? time - chunk.shift : null;
  }

  /** The time on the audio clock of the sample that is leaving the loudspeaker. */
  #audioTime() {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    return Math.min(contextTime + (performance.now() - performanceTime) / 1000, this.context.currentTime);
  }
}
