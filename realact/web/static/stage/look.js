// A site's own look: its backdrop, colours, logo, stylesheet and pictures, and the light that goes with them.

import { byId, html, setText } from "../shared/dom.js";
import { windowFor } from "../viewer/framing.js";

const SAMPLES = 16;
const AVERAGE_FIGURE = { eyeHeight: 1.6 };
const VIDEO_FOLLOWING = 0.2;
const COLOUR_PROPERTIES = { background: "--backdrop", panel: "--own-panel", text: "--text", accent: "--character" };

const options = new URLSearchParams(location.search);
export const isEmbedded = location.pathname === "/embed";
const isTransparent = isEmbedded && options.has("transparent");

/** Returns the scenery for a Viewer: null for its own room, or else the light, which changes with the backdrop. */
export function showLook(scene, { look, screen }) {
  const { backdrop, logo, stylesheet, colours, light, pictures } = look;
  const root = document.documentElement;
  root.classList.toggle("embedded", isEmbedded);
  root.classList.toggle("transparent", isTransparent);
  root.classList.toggle("no-captions", isEmbedded && options.has("no-captions"));
  root.classList.toggle("own-backdrop", Boolean(backdrop || colours.background));
  root.classList.toggle("own-panels", Boolean(colours.panel || colours.text));
  for (const [name, colour] of Object.entries(legible(colours))) root.style.setProperty(COLOUR_PROPERTIES[name], colour);
  if (stylesheet) document.head.append(html("link", { rel: "stylesheet", href: stylesheet }));
  if (logo) byId("overlay").append(html("img", { id: "logo", src: logo, alt: "", draggable: false }));

  if (isEmbedded) tellParentWhenDrawn();

  const scenery = { light: lightFor(null, light) };
  const relight = (pixels) => (scenery.light = lightFor(pixels, light));
  if (backdrop && !isTransparent) showBackdrop(look, relight);
  else if (colours.background && !isTransparent) relight(Array(SAMPLES ** 2).fill(channels(colours.background)));
  showPictures(scene, pictures, screen);

  const text = html("p", { id: "shown-text", class: "card", dir: "auto", role: "status" });
  byId("game").prepend(text);
  scene.onChange(() => setText(text, scene.display.text ?? ""));
  const isOwn = isTransparent || backdrop || colours.background || pictures.length || Object.keys(light).length;
  return isOwn ? scenery : null;
}

function tellParentWhenDrawn() {
  const tell = () => parent.postMessage("drawn", "*");
  new MutationObserver(tell).observe(document.body, { attributeFilter: ["data-character"] });
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
const luma = ([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue;
const mean = (pixels) => [0, 1, 2].map((at) => pixels.reduce((sum, pixel) => sum + pixel[at], 0) / pixels.length);
const contrasting = (colour) => (luma(channels(colour)) > 0.5 ? "#0f141c" : "#f3f6fb");

/** Completes a panel or text colour that is given alone with one that it can be read against. */
function legible(colours) {
  const { panel, text, accent } = colours;
  if (accent) document.documentElement.style.setProperty("--on-accent", contrasting(accent));
  if (!panel && !text) return colours;
  return { ...colours, panel: panel ?? contrasting(text), text: text ?? contrasting(panel) };
}

/** The light of a scene with these pixels, row by row: of its colour, as bright, and from its brighter side. */
function lightFor(pixels, { colour, brightness, side }) {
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

function showBackdrop({ backdrop, is_video }, relight) {
  const node = html(is_video ? "video" : "img", { id: "backdrop", src: backdrop, "aria-hidden": true });
  const canvas = new OffscreenCanvas(SAMPLES, SAMPLES).getContext("2d", { willReadFrequently: true });
  let pixels = null;

  function sample() {
    canvas.drawImage(node, 0, 0, SAMPLES, SAMPLES);
    const { data } = canvas.getImageData(0, 0, SAMPLES, SAMPLES);
    // The light follows a video slowly, so that a cut does not make it flash.
    pixels = Array.from({ length: SAMPLES ** 2 }, (_, index) =>
      [0, 1, 2].map((at) => {
        const [before, now] = [pixels?.[index][at], data[4 * index + at] / 255];
        return before === undefined ? now : before + VIDEO_FOLLOWING * (now - before);
      }),
    );
    relight(pixels);
  }

  for (const type of ["load", "loadeddata", "timeupdate"]) node.addEventListener(type, sample);
  if (is_video) {
    const autoplay = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    Object.assign(node, { muted: true, loop: true, playsInline: true, autoplay });
  }
  document.body.prepend(node);
}

/** Hangs the pictures in the plane of the screen, where the character takes them to be. */
function showPictures(scene, pictures, screen) {
  const nodes = pictures.map(({ name, url, at: [x, y], size }) =>
    html("img", { src: url, alt: "", "data-picture": name, style: `--x: ${x}; --y: ${y}; --size: ${size}` }),
  );
  const wall = html("div", { id: "pictures" }, ...nodes);
  byId("character").before(wall);
  new ResizeObserver(() => {
    const { y, height } = windowFor("stage", AVERAGE_FIGURE, wall.clientWidth / wall.clientHeight, screen);
    wall.style.cssText = `--metre: ${wall.clientHeight / height}px; --middle: ${y}`;
  }).observe(wall);
  scene.onChange(() => {
    pictures.forEach(({ name, always }, index) => {
      nodes[index].classList.toggle("shown", always || name === scene.display.picture);
    });
  });
}
