// The rounds and the participants. A row is rebuilt only when it has changed, so that it keeps the focus.

import { byId, html } from "../shared/dom.js";

const HANDS = ["rock", "paper", "scissors"];
const WINNERS = { visitor: "participant", character: "character", draw: "draw" };

function showRows(body, facts, cellsOf) {
  const old = new Map([...body.children].map((row) => [row.dataset.facts, row]));
  const focused = document.activeElement.id;
  const rows = facts.toReversed().map((fact) => {
    const key = JSON.stringify(fact);
    return old.get(key) ?? html("tr", { "data-facts": key }, ...cellsOf(fact).map((cell) => html("td", {}, cell)));
  });
  const kept = new Set(rows);
  for (const row of old.values()) if (!kept.has(row)) row.remove();
  rows.forEach((row, index) => body.children[index] === row || body.insertBefore(row, body.children[index] ?? null));
  if (focused && document.activeElement === document.body) byId(focused)?.focus();
}

const button = (label, click) => html("button", { type: "button", click }, label);
const together = (...parts) => html("div", { class: "together" }, ...parts.filter(Boolean));

export function showRounds(link, { rounds, repeatable }) {
  const facts = rounds.map(([block, round]) => ({ ...round, block, mayRepeat: round.id === repeatable }));
  showRows(byId("rounds"), facts, (round) => {
    const sure = round.confidence === null ? "" : ` (${Math.round(100 * round.confidence)}%)`;
    const counts = round.visitor && !round.repeated;
    const winner = counts ? WINNERS[round.corrected_winner ?? round.winner] : "played again";
    const repeat = round.mayRepeat && button("Repeat", () => link.act({ do: "repeat", round: round.id }));
    return [
      round.block,
      `${round.round}`,
      round.character,
      round.visitor ? round.visitor + sure : "unseen",
      counts ? correction(link, round) : "",
      together(html("span", {}, winner), repeat),
    ];
  });
}

function correction(link, { id, block, round, visitor, corrected_visitor }) {
  const option = (hand) => html("option", { value: hand }, hand === visitor ? "as read" : hand);
  const name = `The real hand in round ${round} of ${block}`;
  const select = html("select", { id: `round-${id}`, "aria-label": name }, ...HANDS.map(option));
  select.value = corrected_visitor ?? visitor;
  select.addEventListener("change", () => link.act({ do: "correct", round: id, hand: select.value }));
  return select;
}

export function showParticipants(link, { participants, offered }) {
  const facts = participants.map((each) => ({ ...each, idle: offered.includes("resume") }));
  showRows(byId("participants"), facts, ({ id, slot, status, note, video_consent, idle }) => {
    const recall = (how, label) => button(label, () => link.act({ do: how, participant: id }));
    const remove = (how, label) =>
      button(label, () => {
        const reason = prompt(`${label} ${id}: their data stays, and their slot goes to somebody else. Why?`);
        if (reason !== null) link.act({ do: how, participant: id, reason: reason.slice(0, 500) });
      });
    return [
      id,
      `${slot + 1}`,
      [status, video_consent && "filmed", note].filter(Boolean).join("; "),
      together(
        idle && (status === "active" ? recall("resume", "Resume") : recall("debrief", "Show debrief")),
        status === "active" && remove("drop", "Drop out"),
        status === "complete" && remove("exclude", "Exclude"),
        status === "excluded" && recall("reinstate", "Undo"),
      ),
    ];
  });
}
