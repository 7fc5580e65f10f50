// What the stage page and the studio share of a site's look: the light that suits it, and where its pictures hang.
import { windowFor } from "./framing.js";

const SAMPLES = 16;
const AVERAGE_FIGURE = { eyeHeight: 1.6 };

export const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
export const luma = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
const mean = (pixels) => [0, 1, 2].map((at) => pixels.reduce((sum, pixel) => sum + pixel[at], 0) / pixels.length);

/** Whether the look takes the place of the Viewer's own room. */
export const replacesRoom = ({ backdrop, colours, pictures, light }) =>
  Boolean(backdrop || colours.background || pictures.length || Object.keys(light).length);

/** The height of the picture's middle, and the pixels to a metre, in the plane where pictures hang. */
export function wallOf(view, width, height, screen) {
  const window = windowFor(view, AVERAGE_FIGURE, width / height, screen);
  return { middle: window.y, metre: height / window.height };
}

let sampler;

/** A few pixels of a picture or a video's frame, row by row. */
export function pixelsOf(source) {
  sampler ??= new OffscreenCanvas(SAMPLES, SAMPLES).getContext("2d", { willReadFrequently: true });
  sampler.drawImage(source, 0, 0, SAMPLES, SAMPLES);
  const { data } = sampler.getImageData(0, 0, SAMPLES, SAMPLES);
  return Array.from({ length: SAMPLES ** 2 }, (_, index) => [0, 1, 2].map((at) => data[4 * index + at] / 255));
}

export const plainPixels = (colour) => (colour ? Array(SAMPLES ** 2).fill(channels(colour)) : null);

/** The light of a scene with these pixels, if any: of its colour, as bright, and from its brighter side. */
export function lightFor(pixels, { colour, brightness, side }) {
  const found = { colour: [1, 1, 1], brightness: 1, side: 1 };
  if (pixels) {
    const half = (isRight) => mean(pixels.filter((_, index) => index % SAMPLES >= SAMPLES / 2 === isRight));
    const whole = mean(pixels);
    // Only some of the scene's colour is taken over, so that skin stays skin before a blue wall.
    found.colour = whole.map((value) => 0.7 + (0.3 * (value + 0.1)) / (Math.max(...whole) + 0.1));
    found.brightness = 0.75 + 0.5 * luma(whole);
    found.side = Math.max(-1, Math.min(1, 0.5 + 15 * (luma(half(true)) - luma(half(false)))));
  }
  return {
    colour: colour ? channels(colour) : found.colour,
    brightness: brightness ?? found.brightness,
    side: { left: -1, right: 1 }[side] ?? found.side,
  };
}
