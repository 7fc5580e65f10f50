// Whom the sensors follow during an interaction: in words, and on a plan of the room with the character at the top.

import { byId, setText, svg } from "../shared/dom.js";

const SEEN_SECONDS = 1.5;
const ASIDE_METRES = 0.4;

const metres = ([x, , z]) => `${Math.hypot(x, z).toFixed(1)} m`;
const side = ([x]) => (Math.abs(x) < ASIDE_METRES ? "straight ahead" : `to the character's ${x > 0 ? "left" : "right"}`);
const dot = ([x, , z], kind) => svg("circle", { cx: x, cy: Math.min(z, 3.8), r: 0.2, class: kind });

export function showFollowed(link) {
  let followed = null;
  let others = [];
  let unseen;

  function draw() {
    const who = followed ? `The person ${metres(followed)} away, ${side(followed)}.` : "Nobody is seen.";
    const rest = others.length ? ` Not followed: ${others.map(metres).join(", ")} away.` : "";
    setText(byId("partner"), who + rest);
    const screen = svg("rect", { x: -0.6, y: -0.15, width: 1.2, height: 0.15 });
    const dots = [...others.map((each) => dot(each, "other")), ...(followed ? [dot(followed, "followed")] : [])];
    byId("room").replaceChildren(screen, ...dots);
  }

  function see(position) {
    followed = position;
    draw();
  }

  link.on("progress", ({ interacting }) => (byId("followed").hidden = !interacting));
  link.on("world", (world) => {
    others = world.others;
    draw();
  });
  link.on("figure", ({ body }, _t, age) => {
    see(body.position);
    clearTimeout(unseen);
    unseen = setTimeout(() => see(null), (SEEN_SECONDS - age) * 1000);
  });
}
