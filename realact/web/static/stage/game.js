// Shows any scenario's prompt and score, and the countdown and hands of rock-paper-scissors.

import { byId, html, icon, setText } from "../shared/dom.js";

const BEATS = ["rock", "paper", "scissors", "shoot"];
const FAVOURED = { round_won: "visitor", game_won: "visitor", round_lost: "character", game_lost: "character" };
const SHOOT_SECONDS = 0.5;
const POP = [{ transform: "scale(0.8)" }, { transform: "none" }];
const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

export function showGame(link, scene, setup, sound) {
  let shown = null;
  let nextBeat;

  function promptText(prompt) {
    const { texts } = scene.scenario;
    // A kiosk has no buttons to point to while its camera is away.
    if (setup.kiosk && setup.has_sensor && !scene.watching && !scene.partner && prompt === "invite") return "";
    // The buttons are locked by now, so there is nothing left to ask for.
    if (prompt === "show" && scene.scenario.has_throws && scene.byButtons && !scene.takesChoice) return texts.shoot;
    const variant =
      (scene.question && texts[`${prompt}_asked`]) ?? (scene.byButtons ? texts[`${prompt}_by_buttons`] : null);
    return filled(variant ?? texts[prompt] ?? "", scene.display);
  }

  function showPrompt() {
    const { prompt, beats } = scene.display;
    const now = link.now();
    const changes = [...beats, beats.at(-1) + SHOOT_SECONDS];
    const passed = changes.filter((time) => time <= now).length;
    const counting = beats.length > 0 && (prompt === "countdown" || (prompt === "show" && passed <= beats.length));

    clearTimeout(nextBeat);
    if (counting && passed < changes.length) nextBeat = setTimeout(showPrompt, (changes[passed] - now) * 1000);
    byId("countdown").hidden = !counting || prompt !== "countdown";
    pips.forEach((pip, index) => pip.classList.toggle("passed", index < passed));

    // Speech would lag behind the beats, so screen readers leave the counting to the sound.
    byId("prompt").ariaHidden = counting;
    byId("prompt").dataset.prompt = prompt ?? "";
    const word = prompt === "countdown" ? ["ready", ...BEATS][passed] : null;
    const text = scene.online ? promptText(counting ? (word ?? "shoot") : prompt) : setup.texts.loading;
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
    byId("wave-sign").toggleAttribute("hidden", !asksForWave || Boolean(scene.question));
    if (scene.display === shown) return;
    showScore(scene.display, scene.scenario);
    showHands(scene.display, scene.scenario.texts);
    playSounds(scene.display);
    shown = scene.display;
  });
}

/** Puts the display's values in place of the names in braces, as in "Round {round} of {rounds}". */
const filled = (text, display) =>
  text.replace(/\{(\w+)\}/g, (written, name) => (Object.hasOwn(display, name) ? (display[name] ?? "") : written));

function showScore(display, { texts }) {
  byId("score").hidden = !display.rounds;
  if (!display.rounds) return;
  byId("score").classList.toggle("one-sided", !texts.character);
  setText(byId("round"), filled(texts.round, { ...display, round: Math.max(1, display.round) }));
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
