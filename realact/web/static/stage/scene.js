// What is going on, gathered from the engine's news. Each part of the page redraws itself from this.

const NO_GAME = { prompt: null, rounds: 0, beats: [] };
const FIGURE_LASTS_SECONDS = 1.5;

export class Scene {
  online = false;
  phase = "";
  display = NO_GAME;
  partner = null;
  /** The question that takes answers now, if any. */
  question = null;
  watching = true;
  /** Whether a sensor sees the partner's body just now. */
  tracked = false;

  #pressedButtons = false;
  #views = [];
  #redrawDue = false;
  #untrack;

  /** `scenario` is what the stage knows of the running scenario. In a study it changes from block to block. */
  constructor(link, scenario) {
    this.scenario = scenario;
    link.on("scenario", (scenario) => this.#change({ scenario }));
    link.on("online", () => this.#change({ online: true, tracked: false, question: null }));
    link.on("offline", () =>
      this.#change({ online: false, display: NO_GAME, partner: null, phase: "", question: null }),
    );
    link.on("question", (question) => this.#change({ question: question.id ? question : null }));
    link.on("phase", ({ phase }) => this.#change({ phase }));
    link.on("display", (display) => this.#change({ display: { ...NO_GAME, ...display } }));
    link.on("sight", ({ watching }) => this.#change({ watching }));
    link.on("world", ({ partner }) => {
      if (this.partner && !partner) this.#pressedButtons = false;
      this.#change({ partner });
    });
    link.on("figure", (_figure, _t, age) => {
      const secondsLeft = FIGURE_LASTS_SECONDS - age;
      clearTimeout(this.#untrack);
      this.#untrack = setTimeout(() => this.#change({ tracked: false }), secondsLeft * 1000);
      if (!this.tracked && secondsLeft > 0) this.#change({ tracked: true });
    });
  }

  /** Whether to speak of buttons, and not of hands. */
  get byButtons() {
    return !this.watching || (this.#pressedButtons && !this.tracked);
  }

  get takesThrow() {
    return this.scenario.has_throws && ["ready", "go", "hands"].includes(this.phase);
  }

  /** Whether a hand can still be chosen by button: not once the character's shows. */
  get takesChoice() {
    return this.takesThrow && !this.display.character_hand;
  }

  /** Whether a wave would bring another game, now or after the verdict. */
  get gameIsOver() {
    return this.phase === this.scenario.end_phase || this.display.prompt === "play_again";
  }

  /** Takes the same scenario in another language, and has everything that shows its texts redrawn. */
  replaceScenario(scenario) {
    this.#change({ scenario, display: { ...this.display } });
  }

  noteButtonPress() {
    this.#pressedButtons = true;
  }

  onChange(view) {
    this.#views.push(view);
  }

  /** The views are redrawn once for a whole batch of news. */
  #change(facts) {
    Object.assign(this, facts);
    if (this.#redrawDue) return;
    this.#redrawDue = true;
    queueMicrotask(() => {
      this.#redrawDue = false;
      Object.assign(document.body.dataset, { phase: this.phase, online: this.online });
      for (const view of this.#views) view();
    });
  }
}
