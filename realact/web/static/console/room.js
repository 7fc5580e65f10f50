// The room from above, in metres: the screen at the top, x to the right, distance downward.

import { byId, clamp, html, icon, setAttributes, setText, svg } from "../shared/dom.js";
import { labelOf } from "../stage/question.js";
import { capitalised, spaced } from "./words.js";

const HALF_WIDTH = 2.5;
const DEPTH = 4.2;
const MARGIN = 0.2;
const HEAD_HEIGHT = 1.6;
const DRAG_GAP_MS = 33;
const ARROW_STEPS = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] };
const CUE_SHOWS_SECONDS = 1.5;
const ANSWER_CUES = ["nod", "shake", "thumbs_up", "thumbs_down", "point_left", "point_right"];
const REDRAW_MS = 100;

export function showRoom(link, setup) {
  const gaze = svg("line", { class: "gaze", y1: -0.3 });
  const others = svg("g");
  const cueLabel = svg("text", { class: "cue", transform: "translate(0 0.48) scale(0.01)" });
  const visitor = svg(
    "g",
    { id: "visitor", tabindex: 0, role: "application", "aria-label": "The visitor; move with the arrow keys" },
    svg("circle", { class: "halo", r: 0.3 }),
    ...person(),
    cueLabel,
  );
  const character = svg("g", { class: "character", transform: "translate(0 -0.33) rotate(180)" }, ...person());
  byId("room").append(...floor(setup), gaze, character, others, visitor);

  let partner = null;
  link.on("world", (world) => {
    partner = world.partner;
    others.replaceChildren(
      ...world.others.map((head) => svg("g", { class: "other", transform: at(head) }, ...person())),
    );
    for (const node of [visitor, gaze]) node.toggleAttribute("hidden", !partner);
    setText(byId("whereabouts"), describe(world, setup));
    if (!partner) return;
    const [x2, y2] = onFloor(partner.position[0], partner.position[2]);
    setAttributes(gaze, { x2, y2 });
    setAttributes(visitor, { transform: at(partner.position), "data-zone": partner.zone });
  });

  let lastCue = null;
  link.on("online", () => (lastCue = null));
  link.on("cue", ({ cue, hand, answer }, t) => {
    lastCue = { text: hand ?? spaced(answer ? `${cue} ${answer}` : cue), until: t + CUE_SHOWS_SECONDS };
  });
  setInterval(() => setText(cueLabel, lastCue && link.now() < lastCue.until ? lastCue.text : ""), REDRAW_MS);

  offerMoves(link, visitor, () => partner);
  offerCues(link, setup.scenario);
  offerAnswers(link, setup.scenario);
}

function offerMoves(link, visitor, partner) {
  const room = byId("room");
  let lastSent = 0;

  function place(...spot) {
    const [x, z] = onFloor(...spot).map((metres) => Math.round(metres * 100) / 100);
    link.act({ do: "place", position: [x, partner()?.position[1] ?? HEAD_HEIGHT, z] });
  }

  function placeAtPointer(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(room.getScreenCTM().inverse());
    lastSent = event.timeStamp;
    place(x, y);
  }

  let heldBy = null;
  const dragging = (event) => event.pointerId === heldBy;
  setAttributes(room, {
    // A finger on the floor may be the start of a scroll, which ends in no click.
    click(event) {
      if (!partner()) link.act({ do: "arrive" });
      placeAtPointer(event);
    },
    pointerdown(event) {
      const takesHold = event.pointerType === "mouse" || visitor.contains(event.target);
      heldBy = event.button === 0 && partner() && takesHold ? event.pointerId : null;
      if (dragging(event)) room.setPointerCapture(heldBy);
    },
    pointermove: (event) => dragging(event) && event.timeStamp - lastSent > DRAG_GAP_MS && placeAtPointer(event),
    pointerup: (event) => dragging(event) && placeAtPointer(event),
    lostpointercapture: () => (heldBy = null),
  });
  visitor.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  visitor.addEventListener("keydown", (event) => {
    const step = ARROW_STEPS[event.key];
    if (!step || !partner()) return;
    event.preventDefault();
    place(partner().position[0] + step[0], partner().position[2] + step[1]);
  });
}

function offerCues(link, { has_throws, buttons }) {
  const button = (name, action) =>
    html("button", { type: "button", click: () => link.act(action) }, icon(name), capitalised(name));
  byId("cues").append(
    ...["arrive", "wave", "smile", "leave"].map((cue) => button(cue, { do: cue })),
    ...(has_throws ? ["rock", "paper", "scissors"] : []).map((hand) => button(hand, { do: "throw", hand })),
    ...ANSWER_CUES.map((name) => button(name, { do: "cue", name })),
    ...buttons.map(({ name, label }) =>
      html("button", { type: "button", click: () => link.act({ do: "cue", name }) }, label),
    ),
  );
}

/** Shows the open question with a button for each answer, or else how the last one ended. */
function offerAnswers(link, { texts }) {
  const note = html("span", { class: "note", role: "status" });
  const row = html("div", { id: "question", class: "buttons", role: "group", "aria-label": "The open question" }, note);
  byId("startles").after(row);
  const show = (text, ...buttons) => {
    setText(note, text);
    row.replaceChildren(note, ...buttons);
  };
  let last = "";
  link.on("online", () => show((last = "")));
  link.on("answer", ({ outcome, answer, by, latency }) => {
    const given = `Answered ${answer ? spaced(answer) : "freely"} by ${by} after ${latency?.toFixed(1)} s`;
    last = by ? given : `No answer: ${outcome}`;
  });
  link.on("question", ({ id, text, choices }) => {
    const button = (choice) =>
      html("button", { type: "button", click: () => link.act({ do: "answer", name: choice.name }) }, labelOf(choice, texts));
    show(id ? `Asking: ${text}` : last, ...choices.map(button));
  });
}

/** Somebody beyond the drawing is shown at its edge. */
const onFloor = (x, z) => [clamp(x, MARGIN - HALF_WIDTH, HALF_WIDTH - MARGIN), clamp(z, MARGIN, DEPTH - MARGIN)];
const at = ([x, , z]) => `translate(${onFloor(x, z)})`;

const person = () => [
  svg("rect", { class: "shoulders", x: -0.23, y: -0.05, width: 0.46, height: 0.18, rx: 0.09 }),
  svg("circle", { r: 0.105 }),
  svg("path", { d: "M-.05-.08 0-.16.05-.08z" }),
];

function floor({ too_close, too_far, masks, screen }) {
  // The engine measures distance from the screen's centre, so the zones are round.
  const disc = (name, r) => svg("circle", { class: name, r });
  // Browsers will not draw text a fraction of a unit high, so it is scaled down.
  const label = (text, x, y, anchor) =>
    svg("text", { transform: `translate(${x} ${y}) scale(0.01)`, "text-anchor": anchor }, text);
  const mask = ({ x, z }) => {
    const [left, right] = (x ?? [-Infinity, Infinity]).map((edge) => clamp(edge, -HALF_WIDTH, HALF_WIDTH));
    const [near, far] = (z ?? [0, DEPTH]).map((edge) => clamp(edge, 0, DEPTH));
    return svg("path", { class: "mask", d: `M${left} ${near}H${right}V${far}H${left}z` }, svg("title", {}, "Masked"));
  };
  const edges = { x: -HALF_WIDTH, y: 0, width: 2 * HALF_WIDTH, height: DEPTH };
  const halfScreen = (screen?.width ?? 1.2) / 2;
  return [
    svg(
      "svg", // It cuts the discs off at the floor's edges.
      { ...edges, viewBox: Object.values(edges).join(" ") },
      svg("rect", { class: "far", ...edges }),
      disc("near", too_far),
      ...(too_close ? [disc("close", too_close), label("too close", too_close + 0.08, 0.25, "start")] : []),
      ...masks.map(mask),
      ...[1, 2, 3, 4].flatMap((metres) => [disc("rule", metres), label(`${metres} m`, 0, metres - 0.06, "middle")]),
      label("too far", HALF_WIDTH - 0.08, too_far + 0.25, "end"),
    ),
    svg("path", { class: "screen", d: `M${-halfScreen} 0H${halfScreen}` }),
  ];
}

function describe({ partner, others }, { replay }) {
  if (!partner) return `Nobody is here.${replay ? "" : " Click the floor to bring in a visitor."}`;
  return [
    `Visitor at ${Math.hypot(partner.position[0], partner.position[2]).toFixed(1)} m`,
    partner.zone !== "near" && `too ${partner.zone}`,
    partner.hand && "hand seen",
    partner.smiling && "smiling",
    partner.hint && `hint: ${spaced(partner.hint)}`,
    others.length && `${others.length} more in the room`,
  ]
    .filter(Boolean)
    .join(" · ");
}
