// The open question: its text, and a button for each answer with the signs that also give it.

import { byId, html, icon, setText } from "../shared/dom.js";

const SIGNS = ["nod", "shake", "thumbs_up", "thumbs_down", "point_left", "point_right", "wave", "smile"];
const MOST_SIGNS = 2;
const LETTERS = { yes: ["Y"], no: ["N"] };

export const labelOf = ({ name, label }, texts) =>
  label || (Object.hasOwn(texts, name) ? texts[name] : name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase()));

/** `control` makes a button. `firstDigit()` is the first digit that the scenario's own buttons leave free. */
export function showQuestion(scene, control, firstDigit) {
  const text = html("p", { id: "question-text", dir: "auto", role: "status" });
  const choices = html("div", { id: "choices", role: "group", "aria-labelledby": "question-text" });
  const card = html("div", { id: "question", hidden: "" }, text, choices);
  byId("advice").before(card);
  let shown = null;

  function button(choice, index) {
    const digit = firstDigit() + index;
    const keys = [...(digit < 10 ? [`${digit}`] : []), ...(Object.hasOwn(LETTERS, choice.name) ? LETTERS[choice.name] : [])];
    const made = control("answer", labelOf(choice, scene.scenario.texts), keys, { do: "answer", name: choice.name });
    const signs = choice.cues.filter((cue) => SIGNS.includes(cue)).slice(0, MOST_SIGNS);
    made.firstChild.replaceWith(html("span", { class: "signs" }, ...signs.map(icon)));
    made.querySelector("span:not(.signs)").dir = "auto";
    return made;
  }

  /** The question is on the screen already, so its caption would only repeat it. */
  const hideEcho = () => byId("caption").classList.toggle("echo", byId("caption").textContent === text.textContent);
  new MutationObserver(hideEcho).observe(byId("caption"), { childList: true });

  scene.onChange(() => {
    card.classList.toggle("by-signs", scene.watching);
    if (scene.question === shown) return;
    shown = scene.question;
    const hadFocus = choices.contains(document.activeElement);
    for (const old of choices.children) Object.assign(old, { disabled: true, hidden: true });
    choices.replaceChildren(...(shown?.choices ?? []).map(button));
    choices.dataset.count = choices.children.length;
    card.hidden = !shown;
    setText(text, shown?.text ?? "");
    hideEcho();
    if (hadFocus) choices.firstChild?.focus();
  });
}
