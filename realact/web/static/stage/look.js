// A site's own look: its backdrop, colours, logo, stylesheet and pictures, and the light that goes with them.

import { byId, html, setText } from "../shared/dom.js";
import { channels, lightFor, luma, pixelsOf, plainPixels, replacesRoom, wallOf } from "../viewer/scenery.js";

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
  else if (colours.background && !isTransparent) relight(plainPixels(colours.background));
  showPictures(scene, pictures, screen);

  const text = html("p", { id: "shown-text", class: "card", dir: "auto", role: "status" });
  byId("game").prepend(text);
  scene.onChange(() => setText(text, scene.display.text ?? ""));
  return isTransparent || replacesRoom(look) ? scenery : null;
}

function tellParentWhenDrawn() {
  const tell = () => parent.postMessage("drawn", "*");
  new MutationObserver(tell).observe(document.body, { attributeFilter: ["data-character"] });
}

const contrasting = (colour) => (luma(channels(colour)) > 0.5 ? "#0f141c" : "#f3f6fb");

/** Completes a panel or text colour that is given alone with one that it can be read against. */
function legible(colours) {
  const { panel, text, accent } = colours;
  if (accent) document.documentElement.style.setProperty("--on-accent", contrasting(accent));
  if (!panel && !text) return colours;
  return { ...colours, panel: panel ?? contrasting(text), text: text ?? contrasting(panel) };
}

function showBackdrop({ backdrop, is_video }, relight) {
  const node = html(is_video ? "video" : "img", { id: "backdrop", src: backdrop, "aria-hidden": true });
  let pixels = null;

  function sample() {
    // The light follows a video slowly, so that a cut does not make it flash.
    pixels = pixelsOf(node).map((pixel, index) =>
      pixel.map((now, at) => (pixels ? pixels[index][at] + VIDEO_FOLLOWING * (now - pixels[index][at]) : now)),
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
    const { middle, metre } = wallOf("stage", wall.clientWidth, wall.clientHeight, screen);
    wall.style.cssText = `--metre: ${metre}px; --middle: ${middle}`;
  }).observe(wall);
  scene.onChange(() => {
    pictures.forEach(({ name, always }, index) => {
      nodes[index].classList.toggle("shown", always || name === scene.display.picture);
    });
  });
}
