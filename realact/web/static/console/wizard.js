// Wizard of Oz: force the scenario on, startle the character, and have it speak or perform BML.

import { byId, html, setText } from "../shared/dom.js";
import { capitalised, clockTime, spaced } from "./words.js";

const MAX_ANSWERS = 20;
const REDRAW_MS = 100;

// Sides are the character's own, so its right is on the left of the screen.
const BALLS = { right: "Ball, its right", front: "Ball, ahead", above: "Ball, above", left: "Ball, its left" };

export function offerStartles(link, isListed) {
  const button = (label, action) => html("button", { type: "button", click: () => link.act(action) }, label);
  const outcome = html("span", { id: "reflex", class: "note", role: "status" });
  byId("startles").append(
    ...Object.entries(BALLS).map(([side, label]) => button(label, { do: "ball", side })),
    button("Noise", { do: "startle" }),
    outcome,
  );
  let last = null;
  link.on("online", () => (last = null));
  link.on("reflex", ({ stimulus, reaction, emotion, strength }, t) => {
    const answer = `${reaction ?? "only a look"}, ${emotion}, ${Math.round(100 * strength)}%`;
    last = { t, text: `${clockTime(t)} ${capitalised(stimulus)}: ${answer}` };
  });
  setInterval(() => setText(outcome, last && isListed(last.t) ? last.text : ""), REDRAW_MS);
}

/** Outside scripts, a command keeps its button and its place, so no other comes under the pointer. */
export function offerCommands(link, { texts }, isScript) {
  const buttons = new Map();
  let available = [];
  link.on("phase", ({ phase, commands }) => {
    available = commands;
    setText(byId("phase"), spaced(phase));
    // A script has too many ways out to keep them all in view.
    if (isScript) for (const [name, button] of buttons) button.hidden = !commands.includes(name);
    for (const name of commands.filter((name) => !buttons.has(name))) {
      const click = () => available.includes(name) && link.act({ do: "command", name });
      buttons.set(name, byId("commands").appendChild(html("button", { type: "button", click }, capitalised(name))));
    }
    for (const [name, button] of buttons) button.setAttribute("aria-disabled", !commands.includes(name));
  });

  let [display, lateRound, result] = [{}, null, ""];
  function showGame() {
    const { round, rounds, visitor_score, character_score, visitor_hand, character_hand } = display;
    const own = texts.character ? `, character ${character_score}` : "";
    const score = `round ${round} of ${rounds} · visitor ${visitor_score}${own}`;
    const late = lateRound === round ? " (late)" : "";
    const hands = character_hand ? ` · ${visitor_hand ?? "?"}${late} against ${character_hand}` : "";
    setText(byId("game"), rounds ? score + hands + result : "");
  }
  link.on("online", () => ([lateRound, result] = [null, ""]));
  link.on("result", ({ type, ...values }) => {
    const listed = Object.entries(values).map(([name, value]) => `${spaced(name)} ${value ?? "none"}`);
    result = ` · last: ${listed.join(", ")}`;
    showGame();
  });
  link.on("round", ({ round, late }) => {
    lateRound = late ? round : null;
    showGame();
  });
  link.on("display", (news) => {
    display = news;
    if (!display.rounds) result = "";
    showGame();
  });
}

export function offerBml(link, { blocks, max_message_bytes }) {
  const answers = byId("bml-answers");
  // What was last sent from this page: its tag, its block's id once the engine has given one, and the warnings so far.
  let sent = null;

  function answer(text, working) {
    if (answers.children.length < MAX_ANSWERS)
      answers.append(html("li", { class: "state", "data-working": working }, text));
  }

  /** The engine and a realizer may find the same fault. */
  function warn({ id, warning, detail }) {
    const fault = `${id.split(":")[1]} ${warning} ${detail}`;
    if (!sent.faults.has(fault)) answer(`${id} ${warning}: ${detail ?? ""}`, false);
    sent.faults.add(fault);
  }

  const perform = (xml) => send({ do: "perform", xml });

  function send(request) {
    sent = { tag: Math.random().toString(36), faults: new Set() };
    const action = { ...request, tag: sent.tag };
    answers.replaceChildren();
    if (new Blob([JSON.stringify(action)]).size >= max_message_bytes) {
      answer(`This is over the limit of ${max_message_bytes / 1024} KB; send it in parts.`, false);
    } else if (!link.act(action)) answer("Not sent: RealAct is not answering.", false);
  }

  link.on("receipt", ({ tag, id, warnings }) => {
    if (tag !== sent?.tag) return;
    sent.id = id;
    warnings.forEach(warn);
  });
  link.on("decision", ({ id, decision, reason }) => {
    if (id !== sent?.id) return;
    answer(
      decision === "sent" ? `Sent as ${id}` : `${id} ${decision}: ${reason}`,
      decision === "held" ? null : decision === "sent",
    );
  });
  link.on("feedback", (feedback) => {
    if (feedback.warning && feedback.realizer !== "engine" && feedback.id.split(":")[0] === sent?.id) warn(feedback);
  });
  link.on("refused", ({ reason }) => answer(`Not sent: ${reason}`, false));
  link.on("online", () => (sent = null));

  byId("blocks").append(
    ...blocks.map(([name, xml]) => html("button", { type: "button", click: () => perform(xml) }, capitalised(name))),
  );
  byId("say-form").addEventListener("submit", (event) => {
    event.preventDefault();
    send({ do: "say", text: byId("say").value });
    byId("say").select();
  });
  byId("hush").addEventListener("click", () => perform('<bml id="hush" composition="REPLACE"/>'));
  byId("bml-form").addEventListener("submit", (event) => {
    event.preventDefault();
    perform(byId("bml").value);
  });
  byId("bml").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("bml-form").requestSubmit();
  });
}
