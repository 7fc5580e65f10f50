// The countdown's ticks and the chimes of a result, made on the spot.

import { icon } from "../shared/dom.js";

const BEAT_HERTZ = [523, 523, 523, 1047];
const CHIME_HERTZ = {
  round_won: [659, 880],
  round_lost: [392, 311],
  round_drawn: [440, 440],
  game_won: [523, 659, 784, 1047],
  game_lost: [440, 392, 311],
};
const CHIME_GAP_SECONDS = 0.13;
const LATE_SECONDS = 0.1;

export class Sound {
  #context = new AudioContext();
  #button;
  #wanted;
  /** For each beat of the present countdown, its tone and when that starts. */
  #beats = [];

  /** `onSwitch` is told whether sound is wanted, at first and at each press of the button. */
  constructor(button, wanted, onSwitch) {
    this.#button = button;
    this.#wanted = wanted;
    onSwitch(wanted);
    button.addEventListener("click", () => {
      this.#wanted = !this.#audible;
      onSwitch(this.#wanted);
      this.#showState();
    });
    // Browsers keep a page silent until somebody has clicked or typed on it.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#context.resume());
    this.#context.addEventListener("statechange", () => this.#showState());
    this.#showState();
  }

  /** `delays` are the seconds until each beat. Call it again when they move: none sounds twice. */
  countDown(delays) {
    const now = this.#context.currentTime;
    delays.forEach((delay, index) => {
      if (this.#beats[index]?.at <= now) return;
      this.#beats[index]?.tone.stop();
      if (!this.#audible || delay < -LATE_SECONDS) return;
      const at = now + Math.max(0, delay - (this.#context.outputLatency ?? 0));
      this.#beats[index] = { at, tone: this.#tone(BEAT_HERTZ[index], at, index === 3 ? 0.35 : 0.12) };
    });
  }

  endCountdown() {
    const soon = this.#context.currentTime + LATE_SECONDS;
    this.#beats.forEach(({ at, tone }) => at > soon && tone.stop());
    this.#beats = [];
  }

  chime(prompt) {
    if (!this.#audible) return;
    const start = this.#context.currentTime + 2 * CHIME_GAP_SECONDS;
    CHIME_HERTZ[prompt]?.forEach((hertz, index) => this.#tone(hertz, start + index * CHIME_GAP_SECONDS, 0.3));
  }

  get #audible() {
    return this.#wanted && this.#context.state === "running";
  }

  #tone(frequency, at, seconds) {
    const tone = new OscillatorNode(this.#context, { type: "triangle", frequency });
    const loudness = new GainNode(this.#context, { gain: 0 });
    loudness.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.3, at + 0.005);
    loudness.gain.exponentialRampToValueAtTime(0.001, at + seconds);
    tone.connect(loudness).connect(this.#context.destination);
    tone.start(at);
    tone.stop(at + seconds);
    return tone;
  }

  #showState() {
    this.#button.ariaPressed = this.#audible;
    this.#button.replaceChildren(icon(this.#audible ? "sound" : "muted"));
  }
}
