// The visitor as a figure in a mirror. It is drawn from tracked points, so no picture of them exists here.

import { byId, iconAddress, svg } from "../shared/dom.js";

const LIMBS = [
  ["left_wrist", "left_elbow", "left_shoulder", "right_shoulder", "right_elbow", "right_wrist"],
  ["left_shoulder", "left_hip", "right_hip", "right_shoulder"],
];
const PARTS = ["joints", "left_hand", "right_hand", "face"];
const PART_LASTS_SECONDS = 0.8;
const HAND_METRES = 0.26;

export function showSelfView(link, scene) {
  // A frame leaves out the parts that were not examined, so each is kept for a moment.
  const lastSeen = new Map();

  link.on("figure", ({ body }, t) => {
    for (const part of PARTS) {
      if (body[part] !== "not_examined") lastSeen.set(part, { t, reading: body[part] });
    }
    const fresh = [...lastSeen].filter(([, seen]) => t - seen.t < PART_LASTS_SECONDS && seen.reading !== "absent");
    const parts = Object.fromEntries(fresh.map(([part, { reading }]) => [part, reading]));
    byId("figure").replaceChildren(...drawFigure(body.position, parts, scene.partner?.hand));
  });
  link.on("online", () => lastSeen.clear());
  scene.onChange(() => (byId("self-view").hidden = !scene.tracked || !scene.partner));
}

function drawFigure(head, { joints = {}, left_hand, right_hand, face }, playingHand) {
  const flat = ([x, y]) => [x - head[0], head[1] - y];
  const bones = LIMBS.flatMap((limb) => limb.slice(1).map((joint, index) => [joints[limb[index]], joints[joint]]))
    .filter((ends) => ends.every(Boolean))
    .map(([from, to]) => `M${flat(from)}L${flat(to)}`);
  const shapes = [left_hand, right_hand].filter((hand) => hand?.shape && hand.position);
  const ring = (position) => {
    const [cx, cy] = flat(position);
    return svg("circle", { class: "playing-hand", cx, cy, r: 0.6 * HAND_METRES });
  };
  const shape = (hand) => {
    const [x, y] = flat(hand.position).map((centre) => centre - HAND_METRES / 2);
    return svg("use", { href: iconAddress(hand.shape), x, y, width: HAND_METRES, height: HAND_METRES });
  };
  return [
    svg("path", { class: "bones", d: bones.join("") }),
    svg("circle", { class: "head", r: 0.13 }),
    svg("path", {
      class: "face",
      d: `M-.045-.035v.01M.045-.035v.01M-.055 .045q.055 ${face?.smile >= 0.5 ? 0.07 : 0} .11 0`,
    }),
    ...(playingHand ? [ring(playingHand)] : []),
    ...shapes.map(shape),
  ];
}
