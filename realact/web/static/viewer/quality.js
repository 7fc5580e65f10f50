// The levels of quality, and the rule that picks one from how long frames take.

/**
 * Best first. `pixels` caps the picture, which the browser then stretches to fit.
 * Without `perPixel`, a built-in character is drawn with fewer triangles and lit at its vertices.
 */
export const QUALITIES = {
  high: { pixels: 3840 * 2160, antialias: true, shadows: true, gloss: true, perPixel: true },
  medium: { pixels: 1920 * 1080, antialias: true, shadows: false, gloss: true, perPixel: false },
  low: { pixels: 1280 * 720, antialias: false, shadows: false, gloss: false, perPixel: false },
  lowest: { pixels: 800 * 450, antialias: false, shadows: false, gloss: false, perPixel: false },
};

const LEVELS = Object.keys(QUALITIES);
const SLOW_FRAME = 0.045; // Seconds, like the rest.
const EASY_FRAME = 0.012;
const JUDGED_OVER = 2;
const FEWEST_FRAMES = 5;
const FIRST_PATIENCE = 60;

/** Lowers the level while frames are slow, and tries the one above again after a long easy spell. */
export class Governor {
  #frames = [];
  #since = null;
  #easyFor = 0;
  #patience = FIRST_PATIENCE;

  constructor(level) {
    this.level = level;
  }

  /** A frame that took `seconds` was finished at `now`. */
  record(seconds, now) {
    this.#since ??= now;
    this.#frames.push(seconds);
    const span = now - this.#since;
    if (span < JUDGED_OVER || this.#frames.length < FEWEST_FRAMES) return;
    // The median forgives the frame in which shaders were compiled.
    const median = this.#frames.sort((a, b) => a - b)[this.#frames.length >> 1];
    this.#frames = [];
    this.#since = now;
    this.#easyFor = median < EASY_FRAME ? this.#easyFor + span : 0;
    if (median > SLOW_FRAME) this.#move(1);
    else if (this.#easyFor > this.#patience) this.#move(-1);
  }

  #move(step) {
    const level = LEVELS[LEVELS.indexOf(this.level) + step];
    if (!level) return;
    // Each try waits longer than the last, so a GPU on the edge does not flicker between two levels.
    if (step < 0) this.#patience *= 4;
    this.level = level;
    this.#easyFor = 0;
  }
}

export function hasGpu() {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const name = gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(gl) && !/swiftshader|llvmpipe|basic render/i.test(name);
}
