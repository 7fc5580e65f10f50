// One round: its moment of video, and the buttons that correct it.

import { html, setText } from "../shared/dom.js";

const HANDS = ["rock", "paper", "scissors"];
const OUTCOMES = { visitor: "The participant won.", character: "The character won.", draw: "It was a draw." };
const FRAMES_A_SECOND = 15;
const FRAMES_BEFORE = 45;
const FRAMES_AFTER = 30;

/** Gives the round's card, and a function that shows the round's latest state on it. */
export function roundCard(game, round, correct) {
  const counts = round.visitor && !round.repeated;
  const sure = round.confidence === null ? "" : ` (${Math.round(100 * round.confidence)}% sure)`;
  const read = round.visitor ? `Read as ${round.visitor}${sure}` : "No hand was seen";
  const button = (hand) => html("button", { type: "button", click: () => correct(round.id, hand) }, hand);
  const buttons = counts && correct ? HANDS.map(button) : [];
  const outcome = html("p", { role: "status" });
  const name = `Round ${round.round} of ${game.name}`;
  const card = html(
    "article",
    { "aria-label": name },
    html("h3", {}, `Round ${round.round}`),
    game.filmed ? film(game, round, name) : "",
    html("p", { class: "note" }, `${read}. The character threw ${round.character}.`),
    html("div", { class: "hands", role: "group", "aria-label": "The real hand" }, ...buttons),
    outcome,
  );

  function show({ visitor, winner, corrected_visitor, corrected_winner }) {
    const corrected = corrected_visitor ? `Corrected to ${corrected_visitor}. ` : "";
    card.dataset.corrected = Boolean(corrected);
    for (const each of buttons) each.ariaPressed = each.textContent === (corrected_visitor ?? visitor);
    setText(outcome, counts ? corrected + OUTCOMES[corrected_winner ?? winner] : "It was played again.");
  }
  return { card, show };
}

/** A slider that steps through the frames around the verdict. It asks for one at a time, and skips to the latest. */
function film(game, round, name) {
  const picture = html("img", { alt: `The participant in ${name}`, loading: "lazy" });
  const caption = html("figcaption");
  const range = { type: "range", min: -FRAMES_BEFORE, max: FRAMES_AFTER, value: 0 };
  const slider = html("input", { ...range, "aria-label": `Moment in ${name}` });
  let asked = null;
  let loading = false;

  function ask() {
    if (loading || asked === slider.valueAsNumber) return;
    [asked, loading] = [slider.valueAsNumber, true];
    const seconds = Math.max(0, round.t + asked / FRAMES_A_SECOND);
    picture.src = `/review/picture/${game.id}/${Math.round(1000 * seconds)}`;
  }

  function arrived({ type }) {
    const offset = `${Math.abs(asked / FRAMES_A_SECOND).toFixed(2)} s ${asked < 0 ? "before" : "after"}`;
    slider.ariaValueText = `${asked ? offset : "At"} the verdict`;
    setText(caption, type === "load" ? slider.ariaValueText : "This moment was not filmed.");
    picture.style.visibility = type === "load" ? "" : "hidden";
    loading = false;
    ask();
  }

  picture.onload = picture.onerror = arrived;
  slider.oninput = ask;
  ask();
  return html("figure", {}, picture, slider, caption);
}
