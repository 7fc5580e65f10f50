// Cuts the microphone's sound into 16-bit frames of the length that the speech detector takes.

const FRAME = 512;

class Frames extends AudioWorkletProcessor {
  #frame = new Int16Array(FRAME);
  #filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.#frame[this.#filled] = Math.max(-1, Math.min(1, sample)) * 32767;
      this.#filled = (this.#filled + 1) % FRAME;
      if (!this.#filled) this.port.postMessage(this.#frame.buffer);
    }
    return true;
  }
}

registerProcessor("frames", Frames);
