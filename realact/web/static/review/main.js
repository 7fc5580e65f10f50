// The review page. It shows a change only once RealAct has stored it.

import { byId, html, setText } from "../shared/dom.js";
import { roundCard } from "./rounds.js";

const DOUBLE_CLICK_MS = 600;

const chooser = byId("participant");
const cards = new Map();
let readOnly = true;
let layout = "";
let standingSetAt = -Infinity;
let queue = Promise.resolve();

/** Runs one task at a time, so that answers cannot overtake each other. */
function enqueue(task) {
  queue = queue.then(task).then(
    () => setText(byId("alert"), ""),
    (error) => setText(byId("alert"), error.message),
  );
}

async function request(path, options) {
  const response = await fetch(`/review/${path}`, options).catch(() => {
    throw new Error("RealAct does not answer, so nothing can be shown or saved.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.status === 204 ? null : response.json();
}

function change(action) {
  enqueue(async () => {
    try {
      await request("change", { method: "POST", body: JSON.stringify(action) });
    } finally {
      await refresh();
    }
  });
}

async function refresh() {
  const { title, kind, read_only, participants } = await request("participants");
  readOnly = read_only;
  setText(byId("title"), `Review: ${title}`);
  setText(byId("kind"), `${kind} data${readOnly ? ", read-only" : ""}`);
  const chosen = participants.find(({ id }) => `#${id}` === location.hash) ?? participants[0];
  if (!chosen) return setText(byId("standing"), "Nobody has taken part yet.");
  const labels = participants.map(({ id, status }) => [`${id} (${status})`, id]);
  if (chooser.textContent !== labels.map(([label]) => label).join("")) {
    chooser.replaceChildren(...labels.map((each) => new Option(...each)));
  }
  chooser.value = chosen.id;
  show(await request(`participants/${chosen.id}`));
}

function show({ id, status, note, games, log }) {
  setText(byId("standing"), note && `Reason: ${note}`);
  byId("exclude").hidden = readOnly || status !== "complete";
  byId("reinstate").hidden = readOnly || status !== "excluded";
  // Cards are rebuilt only when rounds come or go, so that each keeps its picture and the focus.
  const shape = JSON.stringify([id, games.map((game) => [game.filmed, game.rounds.map((r) => [r.id, r.repeated])])]);
  if (shape !== layout) {
    layout = shape;
    cards.clear();
    byId("games").replaceChildren(...(games.length ? games.map(gameSection) : [`${id} has played no rounds.`]));
  }
  for (const round of games.flatMap((game) => game.rounds)) cards.get(round.id).show(round);

  const names = new Map(games.map((game) => [game.id, game.name]));
  const entry = ({ at, block, event, detail }) =>
    html("li", {}, [new Date(at).toLocaleString(), event, names.get(block), detail].filter(Boolean).join(" · "));
  byId("log").replaceChildren(...log.map(entry));
  byId("changes").hidden = !log.length;
}

function gameSection(game) {
  const correct = readOnly ? null : (round, hand) => change({ do: "correct", round, hand });
  for (const round of game.rounds) cards.set(round.id, roundCard(game, round, correct));
  const remarks = [!game.counts && "does not count", !game.filmed && "not filmed"].filter(Boolean);
  return html(
    "section",
    {},
    html("h2", {}, game.name + (remarks.length ? ` (${remarks.join(", ")})` : "")),
    html("div", { class: "rounds" }, ...game.rounds.map((round) => cards.get(round.id).card)),
  );
}

/** The two buttons take each other's place, so a double click must not reach the second. */
function setStanding(action, askReason) {
  if (performance.now() - standingSetAt < DOUBLE_CLICK_MS) return;
  const participant = chooser.value;
  const reason = askReason ? prompt(`Exclude ${participant}: their data stays, and their slot is freed. Why?`) : "";
  standingSetAt = performance.now();
  if (reason !== null) change({ do: action, participant, reason: reason.slice(0, 500) });
}

byId("exclude").onclick = () => setStanding("exclude", true);
byId("reinstate").onclick = () => setStanding("reinstate", false);
chooser.onchange = () => (location.hash = chooser.value);
for (const event of ["hashchange", "focus"]) addEventListener(event, () => enqueue(refresh));
enqueue(refresh);
