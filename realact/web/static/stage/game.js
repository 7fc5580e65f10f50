// The prompt, the countdown, both hands and the score.

import { byId, html, icon, setText } from "../shared/dom.js";

const BEATS = ["rock", "paper", "scissors", "shoot"];
const FAVOURED = { round_won: "visitor", game_won: "visitor", round_lost: "character", game_lost: "character" };
const SHOOT_SECONDS = 0.5;
const POP = [{ transform: "scale(0.8)" }, { transform: "none" }];
const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

export function showGame(link, scene, setup, sound) {
  const { texts } = setup;
  let shown = null;
  let nextBeat;

  function promptText(prompt) {
    // A kiosk has no buttons to point to while its camera is away.
    if (setup.kiosk && setup.has_sensor && !scene.watching && !scene.partner && prompt === "invite") return "";
    // The buttons are locked by now, so there is nothing left to ask for.
    if (prompt === "show" && scene.byButtons && !scene.takesChoice) return texts.shoot;
    const name = prompt === "invite" && !setup.has_game ? "invite_no_game" : prompt;
    return (scene.byButtons ? texts[`${name}_by_buttons`] : null) ?? texts[name] ?? "";
  }

  function showPrompt() {
    const { prompt, beats } = scene.display;
    const now = link.now();
    const changes = [...beats, beats.at(-1) + SHOOT_SECONDS];
    const passed = changes.filter((time) => time <= now).length;
    const counting = prompt === "countdown" || (prompt === "show" && passed <= beats.length);

    clearTimeout(nextBeat);
    if (counting && passed < changes.length) nextBeat = setTimeout(showPrompt, (changes[passed] - now) * 1000);
    byId("countdown").hidden = prompt !== "countdown";
    pips.forEach((pip, index) => pip.classList.toggle("passed", index < passed));

    // Speech would lag behind the beats, so screen readers leave the counting to the sound.
    byId("prompt").ariaHidden = counting;
    byId("prompt").dataset.prompt = prompt ?? "";
    const word = prompt === "countdown" ? ["ready", ...BEATS][passed] : null;
    const text = scene.online ? promptText(counting ? (word ?? "shoot") : prompt) : texts.loading;
    if (!setText(byId("prompt"), text)) return;
    byId("prompt").style.setProperty("--longest-word", Math.max(1, ...text.split(" ").map((each) => each.length)));
    if (!wantsStillness.matches) byId("prompt").animate(POP, 140);
  }

  function playSounds({ prompt, beats }) {
    if (byId("comparison").open) return sound.endCountdown();
    if (prompt === "countdown") sound.countDown(beats.map((beat) => beat - link.now()));
    else sound.endCountdown();
    if (shown && prompt !== shown.prompt) sound.chime(prompt);
  }

  const pips = BEATS.map((beat) => html("li", {}, icon(beat)));
  byId("countdown").append(...pips);

  scene.onChange(() => {
    showPrompt();
    const asksForWave = ["invite", "play_again"].includes(scene.display.prompt) && !scene.byButtons;
    byId("wave-sign").toggleAttribute("hidden", !asksForWave);
    if (scene.display === shown) return;
    showScore(scene.display, texts);
    showHands(scene.display, texts);
    playSounds(scene.display);
    shown = scene.display;
  });
}

function showScore(display, texts) {
  byId("score").hidden = !display.rounds;
  if (!display.rounds) return;
  const counts = { round: Math.max(1, display.round), rounds: display.rounds };
  setText(
    byId("round"),
    texts.round.replace(/\{(rounds?)\}/g, (_, name) => counts[name]),
  );
  setText(byId("visitor-score"), `${display.visitor_score}`);
  setText(byId("character-score"), `${display.character_score}`);
}

function showHands({ prompt, visitor_hand, character_hand, late }, texts) {
  const side = (who, hand) =>
    html(
      "p",
      { class: `hand ${who}`, "data-hand": hand ?? "unseen", "data-wins": FAVOURED[prompt] === who },
      icon(hand ?? "unseen"),
      html("span", {}, hand ? `${texts[who]}: ${texts[hand]}` : texts[who]),
      ...(late && who === "visitor" ? [html("small", {}, texts.late)] : []),
    );
  const hands = byId("hands");
  hands.hidden = !character_hand || prompt?.startsWith("game_");
  hands.replaceChildren(...(hands.hidden ? [] : [side("visitor", visitor_hand), side("character", character_hand)]));
}
