// The experimenter's page: progress, health, and the few things that may be done to a running study.

import { showHealth } from "../console/health.js";
import { byId, html, setText } from "../shared/dom.js";
import { Link } from "../shared/link.js";
import { showFollowed } from "./followed.js";
import { showParticipants, showRounds } from "./tables.js";

const DOUBLE_CLICK_MS = 800;

const link = new Link("/experimenter/socket");
const steering = [...byId("steering").children];
const [resume, next] = steering;
let setup;
let settling;

for (const button of steering) {
  button.addEventListener("click", () => {
    const { does, asks, participant } = button.dataset;
    if (button.ariaDisabled || (asks && !confirm(asks))) return;
    link.act({ do: does, participant });
    settle();
  });
}
byId("pair").addEventListener("click", () => link.act({ do: "pair" }));

link.on("setup", (given) => {
  setup = given;
  setText(byId("title"), setup.title);
  setText(byId("kind"), `${setup.kind} data`);
  byId("kind").dataset.kind = setup.kind;
  byId("tablet").hidden = !setup.tablet;
});

link.on("progress", (progress) => {
  const complete = progress.participants.filter(({ status }) => status === "complete").length;
  const wanted = setup.wanted ? ` of ${setup.wanted}` : "";
  setText(byId("count"), `${complete}${wanted} complete; balanced with every ${setup.balance}`);
  byId("game").hidden = !progress.rounds.length;
  setText(byId("latest"), progress.latest ? `Session of ${progress.latest}` : "Session");
  setText(byId("activity"), progress.activity);
  setText(byId("alert"), progress.alert);
  offer(progress);
  byId("blocks").replaceChildren(...progress.blocks.map(blockItem));
  showRounds(link, progress);
  showParticipants(link, progress);
});

link.on("pairing", ({ url, code }) => {
  if (url) byId("code").src = code;
  setText(byId("link"), url);
  byId("pairing").hidden = !url;
});

link.on("offline", () => {
  setText(byId("alert"), "RealAct is not answering.");
  // A code does not outlive the run that made it.
  byId("pairing").hidden = true;
});

/** Ignores the buttons for a moment, since the next one appears where the last was clicked. */
function settle() {
  for (const button of steering) button.ariaDisabled = true;
  clearTimeout(settling);
  settling = setTimeout(() => steering.forEach((button) => (button.ariaDisabled = null)), DOUBLE_CLICK_MS);
}

function offer({ offered, participants }) {
  const focused = steering.find((button) => button === document.activeElement);
  const unfinished = offered.includes("resume") && participants.findLast(({ status }) => status === "active")?.id;
  for (const button of steering) button.hidden = !offered.includes(button.dataset.does);
  resume.hidden = !unfinished;
  resume.dataset.participant = unfinished;
  setText(resume, `Resume ${unfinished}`);
  next.classList.toggle("primary", !unfinished);
  next.dataset.asks = unfinished ? `${unfinished} has not finished. Go on to a new participant all the same?` : "";
  if (focused?.hidden) steering.find((button) => !button.hidden)?.focus();
}

function blockItem({ name, condition, state, other_person }) {
  const label = html("span", {}, name, " ", html("span", { class: "note" }, condition ?? ""));
  const flag = other_person ? html("span", { class: "flag" }, "another person was followed") : "";
  return html("li", { "data-state": state }, label, flag, html("span", {}, state));
}

showFollowed(link);
showHealth(link, () => true);
link.start();
