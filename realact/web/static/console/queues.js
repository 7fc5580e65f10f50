// What the scheduler did with each request, and why: as a timeline and as a list.

import { byId, html } from "../shared/dom.js";
import { Timeline } from "./timeline.js";
import { clockTime } from "./words.js";

const MAX_ROWS = 300;
const REDRAW_MS = 66;

const isRoutine = ({ priority, source }) => priority === "low" || source === "face.emotion";

export function showQueues(link, isListed) {
  const timeline = new Timeline(byId("timeline"));
  const list = byId("decisions");
  const xmlById = new Map();
  let unlisted = [];

  function row({ id, priority, source, decision, reason }, t) {
    const xml = xmlById.get(id);
    const copy = () => (byId("bml").value = xml);
    const block = xml ? html("button", { type: "button", title: "Copy to the BML box", click: copy }, id) : id;
    const cells = [clockTime(t), priority, block, source, decision, reason];
    return html(
      "tr",
      { "data-priority": priority, "data-decision": decision, "data-t": t },
      ...cells.map((cell) => html("td", {}, cell)),
    );
  }

  function listLater(decision, t) {
    if (isRoutine(decision) && !byId("list-routine").checked) return;
    unlisted = [...unlisted.slice(-MAX_ROWS), [decision, t]];
  }

  link.on("online", () => {
    timeline.clear();
    list.replaceChildren();
    xmlById.clear();
    unlisted = [];
  });
  link.on("phase", ({ phase }, t) => timeline.enterPhase(phase, t));
  link.on("cue", ({ cue, hand }, t) => timeline.markCue(hand ?? cue, t));
  link.on("block", (block, t) => {
    timeline.startBlock(block, t);
    if (block.xml) xmlById.set(block.id, block.xml);
    if (xmlById.size > 10 * MAX_ROWS) xmlById.delete(xmlById.keys().next().value);
  });
  link.on("decision", (decision, t) => {
    timeline.markDecision(decision, t);
    listLater(decision, t);
  });
  link.on("feedback", ({ id, realizer, warning, detail }, t) => {
    if (!warning) return timeline.endBlock(id.split(":")[0], t);
    listLater({ id, priority: "", source: realizer, decision: "warning", reason: `${warning}: ${detail ?? ""}` }, t);
  });

  setInterval(() => {
    if (document.hidden || byId("freeze").checked) return;
    timeline.draw(link.now());
    list.prepend(
      ...unlisted
        .splice(0)
        .map(([decision, t]) => row(decision, t))
        .reverse(),
    );
    while (list.children.length > MAX_ROWS || (list.lastChild && !isListed(Number(list.lastChild.dataset.t))))
      list.lastChild.remove();
  }, REDRAW_MS);
}
