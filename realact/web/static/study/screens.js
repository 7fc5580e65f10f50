// Shows whichever screen RealAct says. A screen is built once, so that news never takes the focus or a half-typed text.

import { html, setText } from "../shared/dom.js";
import { Link } from "../shared/link.js";
import { questionsForm } from "./questions.js";

const DOUBLE_TAP_MS = 600;

/** `adapt(screen, setup)` may put another screen in the place of the one that was sent. */
export function showScreens(root, adapt = (screen) => screen) {
  const link = new Link("/participant/socket");
  const trouble = html("p", { class: "trouble", role: "alert" });
  let setup;
  let shown = {};
  // The last questions outlive a pause or a restart of RealAct, with whatever has been entered.
  let form = {};
  let settling;

  link.on("setup", (given) => {
    setup = given;
    root.lang = document.documentElement.lang = setup.language;
  });
  link.on("online", () => {
    setText(trouble, "");
    shown.body?.resend?.();
  });
  link.on("offline", () => setText(trouble, setup?.wording.offline ?? ""));
  link.on("screen", (sent) => {
    const screen = adapt(sent, setup);
    const turned = screen.page !== shown.page;
    if (turned) show(screen);
    shown.body.update?.(screen);
    if (turned) shown.body.resend?.();
  });

  function show(screen) {
    const act = (action) => link.act({ page: screen.page, ...action });
    shown = screen.page === form.page ? form : { page: screen.page, body: BODIES[screen.kind](screen, setup, act) };
    if (screen.kind === "questions") form = shown;
    const { above = [], nodes } = shown.body;
    const heading = html("h1", { id: "screen-title", tabindex: -1, dir: "auto" }, screen.title);
    const progress = html("p", { class: "progress", dir: "auto" }, screen.progress ?? "");
    root.replaceChildren(trouble, progress, heading, ...above, ...prose(screen.text), ...nodes);
    Object.assign(root.dataset, { kind: screen.kind, page: screen.page });
    document.title = screen.title;
    heading.focus();
    root.scrollIntoView();
    // The second half of a double tap must not reach what has just appeared under the finger.
    root.style.pointerEvents = "none";
    clearTimeout(settling);
    settling = setTimeout(() => (root.style.pointerEvents = ""), DOUBLE_TAP_MS);
  }

  link.start();
}

const button = (label, click, kind = "") => html("button", { type: "button", class: kind, click }, label);
const buttons = (...all) => html("div", { class: "buttons" }, ...all);

const BODIES = {
  notice: () => ({ nodes: [] }),
  text: (screen, _setup, act) => ({ nodes: [buttons(button(screen.button, () => act({ do: "proceed" }), "primary"))] }),
  questions: questionsForm,
  consent(screen, { wording }, act) {
    const video = html("input", { type: "checkbox" });
    const answer = (agrees) => () => act({ do: "consent", agrees, video: video.checked });
    const filming = html("label", { class: "option filming", dir: "auto" }, video, screen.video_consent);
    // Neither answer is made to look like the expected one.
    const answers = buttons(button(wording.agree, answer(true)), button(wording.decline, answer(false)));
    return { nodes: screen.video_consent ? [filming, answers] : [answers] };
  },
};

/** Empty lines part the paragraphs, and lines that start with "- " make a list. The rest is plain text. */
function prose(text) {
  const paragraphs = text.split(/\n\s*\n/).filter(Boolean);
  return paragraphs.flatMap((paragraph) => {
    const [lead, ...items] = paragraph.split(/^\s*- /m);
    const list = html("ul", { dir: "auto" }, ...items.map((item) => html("li", {}, item)));
    return [...(lead ? [html("p", { dir: "auto" }, lead)] : []), ...(items.length ? [list] : [])];
  });
}
