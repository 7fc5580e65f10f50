// Playing by buttons or keyboard.

import { byId, html, icon } from "../shared/dom.js";
import { showQuestion } from "./question.js";

// The first key is the one shown. Digits serve every language; the letters are there for English.
const THROWS = { rock: ["1", "R"], paper: ["2", "P"], scissors: ["3", "S"] };
const GESTURES = { wave: ["W"], smile: ["M"], leave: ["L"] };
const DOUBLE_CLICK_MS = 700;
const DOUBLE_CLICK_PIXELS = 30;

export function offerControls(link, scene, { texts }) {
  const buttonByKey = new Map([["C", byId("compare")]]);
  let chosen = null;
  let wantsAnother = false;
  let reachedByKeyboard = false;
  let lastClick = null;
  let [scenario, throws, answers] = [null, [], []];

  /** Start, Leave and an answer change the buttons, so the second half of a double click can land on another one. */
  function isStray({ currentTarget: button, detail, timeStamp, x, y }) {
    if (!detail) return false; // By keyboard.
    const last = lastClick;
    const repeats =
      last && timeStamp - last.timeStamp < DOUBLE_CLICK_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK_PIXELS;
    if (repeats && last.button.hidden) return true;
    lastClick = { button, timeStamp, x, y };
    return false;
  }

  function control(name, label, keys, action, shownKey = keys[0] ?? "") {
    const button = html(
      "button",
      { type: "button", "data-does": name, "aria-keyshortcuts": keys.join(" ") },
      icon(name),
      html("span", {}, label),
      html("kbd", { "aria-hidden": true }, shownKey),
    );
    button.addEventListener("click", (event) => {
      if (isStray(event) || button.ariaDisabled === "true" || !link.act(action)) return;
      scene.noteButtonPress();
      // Once the hands are out, a choice stands.
      if (action.hand && !(chosen && scene.phase === "hands")) chosen = action.hand;
      wantsAnother ||= name === "wave";
      redraw();
    });
    for (const key of keys) buttonByKey.set(key, button);
    return button;
  }

  const start = control("arrive", texts.start, ["Space"], { do: "arrive" }, texts.space_key);
  const gestures = Object.entries(GESTURES).map(([cue, keys]) => control(cue, texts[cue], keys, { do: cue }));
  start.classList.add("primary");
  // These stay when the language changes, so they name their texts.
  for (const button of gestures) button.querySelector("span").dataset.text = button.dataset.does;
  start.querySelector("span").dataset.text = "start";
  start.querySelector("kbd").dataset.text = "space_key";
  byId("play").append(start, ...gestures);

  /** Replaces the buttons that belong to the scenario: the three hands, or its own, which the digits press. */
  function offerChoices() {
    for (const button of [...throws, ...answers]) Object.assign(button, { disabled: true }).remove();
    scenario = scene.scenario;
    throws = Object.entries(scenario.has_throws ? THROWS : {}).map(([hand, keys]) =>
      control(hand, scenario.texts[hand], keys, { do: "throw", hand }),
    );
    answers = scenario.buttons.map(({ name, label }, index) => {
      const digit = throws.length + index + 1;
      return control(name, label, digit < 10 ? [`${digit}`] : [], { do: "cue", name });
    });
    for (const button of throws) button.classList.add("throw");
    for (const button of answers) button.classList.add("answer");
    start.after(...throws, ...answers);
  }

  function redraw() {
    if (scenario !== scene.scenario) offerChoices();
    const here = Boolean(scene.partner);
    const hadFocus = byId("play").contains(document.activeElement);
    const swapped = start.hidden !== here;
    const takesOpening = scene.display.prompt === "play_again";
    if (!scene.takesThrow && !takesOpening) chosen = null;
    wantsAnother &&= scene.phase === scenario.end_phase;
    buttonByKey.get("W").classList.toggle("waiting", wantsAnother);

    start.hidden = here;
    for (const button of [...throws, ...answers, ...gestures]) button.hidden = !here;
    scenario.buttons.forEach(({ phases }, index) => (answers[index].ariaDisabled = !phases.includes(scene.phase)));
    for (const button of throws) {
      button.ariaDisabled = !scene.takesChoice && !takesOpening;
      button.ariaPressed = button.dataset.does === chosen;
    }
    byId("play").classList.toggle("spare", !scene.byButtons && !answers.length);
    if (swapped && hadFocus) byId("play").querySelector("button:not([hidden])").focus();
  }

  addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    reachedByKeyboard ||= event.key === "Tab";
    const key = event.code.match(/^Digit(\d)$/)?.[1] ?? (event.key === " " ? "Space" : event.key.toUpperCase());
    // Space belongs to a button that was reached by Tab, and not to one that a click or a dialog left in focus.
    if (key === "Space" && event.target.matches("button, a") && reachedByKeyboard) return;
    const button = buttonByKey.get(key === "Space" && scene.gameIsOver ? "W" : key);
    if (!button || (key === "C" && button.hidden)) return;
    event.preventDefault();
    button.click();
  });

  addEventListener("pointerdown", () => (reachedByKeyboard = false));
  byId("comparison").addEventListener("close", () => (reachedByKeyboard = false));
  offerChoices();
  scene.onChange(redraw);
  showQuestion(scene, control, () => throws.length + answers.length + 1);
}
