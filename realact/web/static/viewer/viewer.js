// Draws figures in an element of a page. Python computes the poses; nothing moves here by itself.
import { THREE, VRMUtils } from "../vendor/three.js";
import { makeBall } from "./ball.js";
import { Figure } from "./figure.js";
import { lookThrough, windowFor } from "./framing.js";
import { Governor, hasGpu, QUALITIES } from "./quality.js";
import { Room } from "./room.js";

const RETRY_MILLISECONDS = 500;
const POLL_MILLISECONDS = 2;

const seconds = () => performance.now() / 1000;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Viewer {
  /** One of the views in framing.js. */
  view = "stage";
  /** {width, height, bottom} in metres for life size, or null to fit the figure to the picture. */
  screen;
  /** Where a thrown ball is, as [x, y, z], or null. */
  ball = null;
  /** An Ensemble puts the figures in one room, instead of a column each. */
  ensemble = null;

  #element;
  #figures = [];
  #room;
  #ball = makeBall();
  #camera = new THREE.PerspectiveCamera();
  #resizes = new ResizeObserver(() => this.draw());
  #governor = null;
  #renderer = null;
  #quality;
  #retry;

  /**
   * `quality` is "auto" or a level in quality.js. With `scenery`, the page shows through around the figures: see Room.
   * Throws if the browser has no WebGL 2.
   */
  constructor(element, { quality = "auto", screen = null, followResizes = true, scenery = null } = {}) {
    this.#element = element;
    this.screen = screen;
    this.#room = new Room(scenery);
    // Without a GPU, starting at the top would freeze the page for seconds.
    if (!Object.hasOwn(QUALITIES, quality)) this.#governor = new Governor(hasGpu() ? "high" : "lowest");
    this.quality = this.#governor?.level ?? quality;
    this.#startRenderer();
    if (followResizes) this.#resizes.observe(element);
  }

  get quality() {
    return this.#quality;
  }

  set quality(level) {
    const before = QUALITIES[this.#quality];
    this.#quality = level;
    for (const part of [this.#room, ...this.#figures]) part.setQuality(QUALITIES[level]);
    // Antialiasing is fixed when a context is made.
    if (this.#renderer && before.antialias !== QUALITIES[level].antialias) this.#restart();
  }

  /** Loads an avatar, which shows from its first pose on. Several stand side by side, a column each. */
  async add(url, description) {
    const figure = await Figure.load(url, description);
    figure.setQuality(QUALITIES[this.#quality]);
    this.#figures.push(figure);
    return figure;
  }

  remove(figure) {
    this.#figures = this.#figures.filter((other) => other !== figure);
    figure.dispose();
  }

  /** Draws the latest poses, and resolves when the GPU has finished, with whether it really drew them. */
  async draw() {
    if (this.#governor && this.#governor.level !== this.#quality) this.quality = this.#governor.level;
    const started = seconds();
    const { clientWidth, clientHeight } = this.#element;
    const area = clientWidth * clientHeight;
    const ratio = Math.min(devicePixelRatio, Math.sqrt(QUALITIES[this.#quality].pixels / area));
    if (!area || !this.#render(Math.round(clientWidth * ratio), Math.round(clientHeight * ratio))) return false;
    const gl = this.#renderer.getContext();
    await finished(gl);
    if (!document.hidden) this.#governor?.record(seconds() - started, seconds());
    return !gl.isContextLost();
  }

  /** The canvas with the latest poses drawn at this size. Use it before the present task ends. */
  canvasOf(width, height) {
    if (!this.#render(width, height)) throw new Error("the browser lost its WebGL context");
    const gl = this.#renderer.getContext();
    if (gl.drawingBufferWidth * gl.drawingBufferHeight < width * height) throw new Error("the picture is too large");
    return gl.canvas;
  }

  /** The latest poses as RGBA bytes, bottom row first. */
  capture(width, height) {
    const gl = this.canvasOf(width, height).getContext("webgl2");
    const pixels = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  }

  dispose() {
    this.#resizes.disconnect();
    for (const figure of this.#figures) this.remove(figure);
    VRMUtils.deepDispose(this.#room.scene);
    this.#stopRenderer();
  }

  #render(width, height) {
    const renderer = this.#renderer;
    if (!renderer || renderer.getContext().isContextLost()) return false;
    const canvas = renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);
    const { scene } = this.#room;
    this.#ball.showAt(scene, this.ball);
    if (this.ensemble) {
      this.ensemble.arrange(this.#room, this.#camera, width / height);
      renderer.render(scene, this.#camera);
      return true;
    }
    const shown = this.#figures.filter((figure) => figure.posed);
    renderer.setScissorTest(shown.length > 0);
    if (!shown.length)
      renderer.render(Object.assign(new THREE.Scene(), { background: scene.background }), this.#camera);
    shown.forEach((figure, column) => {
      const [left, right] = [column, column + 1].map((edge) => Math.round((edge * width) / shown.length));
      renderer.setViewport(left, 0, right - left, height);
      renderer.setScissor(left, 0, right - left, height);
      lookThrough(this.#camera, windowFor(this.view, figure, (right - left) / height, this.screen));
      this.#room.arrange(figure, this.#camera);
      scene.add(figure.object);
      renderer.render(scene, this.#camera);
      scene.remove(figure.object);
    });
    return true;
  }

  #startRenderer() {
    const { antialias } = QUALITIES[this.#quality];
    const renderer = new THREE.WebGLRenderer({ antialias, alpha: !this.#room.scene.background, powerPreference: "high-performance" });
    renderer.shadowMap.enabled = true;
    const canvas = renderer.domElement;
    Object.assign(canvas.style, { display: "block", width: "100%", height: "100%", contain: "size" });
    // A browser need not ever give a lost context back, but it does give a new one.
    canvas.addEventListener("webglcontextlost", () => renderer === this.#renderer && this.#restartSoon());
    this.#element.append(canvas);
    this.#renderer = renderer;
  }

  #stopRenderer() {
    const renderer = this.#renderer;
    clearTimeout(this.#retry);
    this.#renderer = null;
    renderer?.domElement.remove();
    renderer?.dispose();
    if (renderer && !renderer.getContext().isContextLost()) renderer.forceContextLoss();
  }

  #restart() {
    this.#stopRenderer();
    try {
      this.#startRenderer();
    } catch {
      this.#restartSoon();
    }
  }

  #restartSoon() {
    // A browser may paint a lost canvas white, with a sad face.
    if (this.#renderer) this.#renderer.domElement.style.visibility = "hidden";
    this.#retry = setTimeout(() => {
      this.#restart();
      this.draw();
    }, RETRY_MILLISECONDS);
  }
}

async function finished(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (!gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED)
    await pause(POLL_MILLISECONDS);
  if (!gl.isContextLost()) gl.deleteSync(fence);
}
