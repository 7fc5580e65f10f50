// Puts a site's backdrop, pictures and logo around a captured picture, as the stage page's stylesheet does.
import { lightFor, pixelsOf, plainPixels, wallOf } from "./scenery.js";

const PLAIN_BACKGROUND = "#1b212b";
const VIEWS_WITH_PICTURES = ["stage", "full", "front"];

export class StudioLook {
  #canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  static async load(look, screen) {
    const { backdrop, is_video, logo, pictures, colours, light } = look;
    const own = Object.assign(new StudioLook(), { screen, background: colours.background ?? PLAIN_BACKGROUND });
    own.backdrop = backdrop && (await loaded(is_video ? "video" : "img", backdrop));
    own.logo = logo && (await loaded("img", logo));
    own.pictures = await Promise.all(pictures.map(async (each) => ({ ...each, node: await loaded("img", each.url) })));
    own.light = lightFor(own.backdrop ? pixelsOf(own.backdrop) : plainPixels(colours.background), light);
    return own;
  }

  /** Returns the figure's canvas within the look, as RGBA bytes with the bottom row first. */
  async around(figure, view, now, picture) {
    const [{ width, height }, canvas] = [figure, this.#canvas];
    Object.assign(canvas.canvas, { width, height });
    canvas.setTransform(1, 0, 0, -1, 0, height);
    // The figure goes first, since WebGL keeps it only until this task ends. The rest is slid in behind it.
    canvas.drawImage(figure, 0, 0);
    const edge = Math.min(width, height);
    if (this.logo && view === "stage") this.#fit(this.logo, 0.03 * edge, 0.03 * edge, 0.28 * width, 0.09 * edge, 0);
    canvas.globalCompositeOperation = "destination-over";
    if (VIEWS_WITH_PICTURES.includes(view)) this.#hangPictures(view, picture);
    if (this.backdrop?.duration) await seek(this.backdrop, now % this.backdrop.duration);
    if (this.backdrop) this.#fit(this.backdrop, 0, 0, width, height, 0.5, Math.max);
    canvas.fillStyle = this.background;
    canvas.fillRect(0, 0, width, height);
    return canvas.getImageData(0, 0, width, height).data;
  }

  #hangPictures(view, shown) {
    const { width, height } = this.#canvas.canvas;
    const { middle, metre } = wallOf(view, width, height, this.screen);
    for (const { node, at, size } of this.pictures.filter(({ name, always }) => always || name === shown).reverse()) {
      const side = size * metre;
      const inside = (centre, length) => Math.max(0, Math.min(centre - side / 2, length - side));
      const left = inside(width / 2 + at[0] * metre, width);
      this.#fit(node, left, inside(height / 2 + (middle - at[1]) * metre, height), side, side);
    }
  }

  /** Draws a picture in its own shape: inside a box with Math.min, or covering it with Math.max. */
  #fit(node, left, top, width, height, across = 0.5, choose = Math.min) {
    const own = [node.videoWidth || node.naturalWidth || width, node.videoHeight || node.naturalHeight || height];
    const [wide, high] = own.map((length) => length * choose(width / own[0], height / own[1]));
    this.#canvas.drawImage(node, left + across * (width - wide), top + (height - high) / 2, wide, high);
  }
}

function loaded(tag, url) {
  const node = Object.assign(document.createElement(tag), { src: url, muted: true, preload: "auto" });
  return new Promise((resolve, reject) => {
    node.onload = node.onloadeddata = () => resolve(node);
    node.onerror = () => reject(new Error(url));
  });
}

function seek(video, time) {
  return new Promise((resolve) => Object.assign(video, { onseeked: resolve, currentTime: time }));
}
