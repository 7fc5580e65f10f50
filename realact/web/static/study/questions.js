// A page of questions. Each answer is sent as it is given, and marked once RealAct has it on the disk.

import { html, setText } from "../shared/dom.js";
import { clipPlayer } from "./clips.js";

export function questionsForm(screen, setup, act) {
  const questions = screen.questions.map((question) => new Question(question, screen, setup, act));
  const all = html("fieldset", { class: "questions" }, ...questions.map(({ node }) => node));
  const onward = html("button", { class: "primary" }, screen.button);
  const form = html("form", { novalidate: "", autocomplete: "off" }, all, html("div", { class: "buttons" }, onward));
  const player = screen.clips.length ? clipPlayer(screen.clips, setup.wording, act) : null;

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const faulty = questions.filter((question) => !question.check());
    if (faulty.length) return faulty[0].focus();
    const answered = questions.filter((question) => question.hasAnswer);
    act({ do: "proceed", answers: Object.fromEntries(answered.map(({ name, given }) => [name, given])) });
  });
  // Enter in a number would otherwise leave the page before its optional questions were seen.
  all.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });

  return {
    // The text leads into the questions, so the clips come before it.
    above: player ? [player.node] : [],
    nodes: [form],
    update({ answers, watched }) {
      all.disabled = onward.disabled = !watched;
      player?.update(watched);
      for (const question of questions) question.noteStored(answers);
    },
    resend() {
      player?.resend();
      for (const question of questions) question.resend();
    },
  };
}

const own = (table, name) => (Object.hasOwn(table, name) ? table[name] : null);

class Question {
  #question;
  #wording;
  #act;
  #inputs;
  #fault;
  #stored;
  #saved = html("span", { class: "saved", "aria-hidden": true });

  constructor(question, { answers, drafts }, { wording, longest }, act) {
    [this.#question, this.#wording, this.#act, this.name] = [question, wording, act, question.name];
    const id = `question-${question.name}`;
    this.#stored = own(answers, question.name);
    const earlier = own(drafts, question.name) ?? this.#stored;
    const poles = question.poles.length ? html("span", { class: "unseen" }, ` ${question.poles.join(" – ")}`) : "";
    const text = [question.text, poles, question.optional ? html("span", { class: "note" }, ` (${wording.optional})`) : ""];
    const field = FIELDS[question.kind](question, earlier, wording, longest);
    this.#fault = html("p", { class: "fault", id: `${id}-fault` });
    this.node = html(
      "fieldset",
      {
        class: `question ${question.kind}${question.text || question.optional ? "" : " untitled"}`,
        input: () => this.#noteEdit(),
        change: () => this.check() && this.#send(),
      },
      html("legend", { id, dir: "auto" }, ...text),
      this.#saved,
      field,
      this.#fault,
    );
    this.#inputs = [...this.node.querySelectorAll("input, textarea")];
    for (const input of this.#inputs) {
      input.required = !question.optional;
      input.setAttribute("aria-describedby", this.#fault.id);
      if (input.type !== "radio") input.setAttribute("aria-labelledby", id);
    }
  }

  get given() {
    const text = this.#inputs.find((input) => input.type !== "radio" || input.checked)?.value.trim();
    if (!text) return null;
    return this.#question.kind === "text" ? text : Number(text);
  }

  /** An optional answer that has been cleared must be taken back. */
  get hasAnswer() {
    return this.given !== null || (this.#stored !== null && this.#question.optional);
  }

  /** Says what is wrong, if anything is. The browser has the words for a number that is out of range. */
  check() {
    const [input] = this.#inputs;
    const missing = this.given === null && !this.#question.optional && !input.validity.badInput;
    const fault = missing ? this.#wording.unanswered : input.validationMessage;
    setText(this.#fault, fault);
    if (input.type !== "radio") input.ariaInvalid = Boolean(fault);
    return !fault;
  }

  noteStored(answers) {
    this.#stored = own(answers, this.name);
    this.#markSaved();
  }

  /** Sends whatever was changed while RealAct could not be reached. */
  resend() {
    if (this.given === this.#stored) return;
    this.#noteEdit();
    if (this.hasAnswer && this.#inputs[0].validity.valid) this.#send();
  }

  #send() {
    this.#act({ do: "answer", question: this.name, given: this.given });
  }

  #noteEdit() {
    const [{ type, value }] = this.#inputs;
    if (type !== "radio") this.#act({ do: "draft", question: this.name, text: value });
    this.#markSaved();
  }

  #markSaved() {
    setText(this.#saved, this.given !== null && this.given === this.#stored ? this.#wording.saved : "");
  }

  focus() {
    this.#inputs[0].focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "center" });
  }
}

function options(question, earlier, choices) {
  const labels = choices.map(([value, ...words]) => {
    const input = html("input", { type: "radio", name: question.name, value });
    input.checked = value === earlier;
    return html("label", { class: "option" }, input, ...words.map((word) => html("span", { dir: "auto" }, word)));
  });
  return html("div", { class: "options" }, ...labels);
}

const FIELDS = {
  scale(question, earlier) {
    const { points, labels, poles } = question;
    const ends = labels.length < points ? { 0: labels[0], [points - 1]: labels[1] } : labels;
    const choices = Array.from({ length: points }, (_, index) => [index + 1, `${index + 1} `, ends[index] ?? ""]);
    const scale = options(question, earlier, choices);
    if (!poles.length) return scale;
    const [low, high] = poles.map((pole) => html("span", { class: "pole", dir: "auto", "aria-hidden": true }, pole));
    return html("div", { class: "differential" }, low, scale, high);
  },
  choice(question, earlier) {
    const choices = question.labels.map((label, index) => [index + 1, label]);
    return options(question, earlier, choices);
  },
  side(question, earlier, { left, neither, right }) {
    const labels = question.labels.length ? question.labels : [left, neither, right];
    const choices = labels.map((label, index) => [index - 1, label]);
    return options(question, earlier, choices);
  },
  number({ low, high }, earlier) {
    return html("input", { type: "number", step: "any", min: low ?? "", max: high ?? "", value: earlier ?? "" });
  },
  text(_question, earlier, _wording, longest) {
    return html("textarea", { rows: 4, maxlength: longest, dir: "auto" }, earlier ?? "");
  },
};
