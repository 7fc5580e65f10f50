// The health page: asks for the report again and again, and says so plainly when no answer comes.

import { byId, html, pause, setText } from "../shared/dom.js";

const GAP_MS = 2000;
const PATIENCE_MS = 8000;
const URGENCY = ["problem", "attention"];
const FIGURES = {
  Visits: (day) => day.visits,
  "Passers-by": (day) => day.passers_by,
  "Average stay": (day) => (day.visits ? duration(day.mean_dwell_seconds) : "–"),
  "Games begun": (day) => day.games,
  "Games finished": (day) => day.games_finished,
  Faults: (day) => (day.fault_seconds ? `${day.faults} (${duration(day.fault_seconds)})` : day.faults),
  "Open for": (day) => duration(day.open_seconds),
};

function duration(seconds) {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return minutes >= 10 ? `${minutes} min` : minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

// Days and times are shown as the installation's own clock has them, wherever the reader is.
const dayName = (written) =>
  new Date(`${written.slice(0, 10)}T12:00Z`).toLocaleDateString("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    timeZone: "UTC",
  });
const timeOfDay = (written) => written.slice(11, 16);

/** Leaves unchanged items alone, so that a selection or a screen reader's place in them is kept. */
function fill(id, items) {
  const list = byId(id);
  items.forEach((item, index) => {
    const old = list.children[index];
    if (!old) list.append(item);
    else if (!old.isEqualNode(item)) old.replaceWith(item);
  });
  while (list.children.length > items.length) list.lastElementChild.remove();
}

const technical = (detail) => (detail ? [html("p", { class: "detail" }, `For the technician: ${detail}`)] : []);

function checkCard({ title, state, says, remedy, detail }) {
  const advice = remedy ? [html("p", {}, html("b", {}, "What to do: "), remedy)] : [];
  return html(
    "li",
    { class: "card", "data-state": state },
    html("span", { class: "mark", "aria-hidden": true }),
    html("div", {}, html("h3", {}, title), html("p", {}, says), ...advice, ...technical(detail)),
  );
}

function showVerdict(state, headline, since) {
  byId("verdict").dataset.state = state;
  setText(byId("headline"), headline);
  setText(byId("since"), since);
  document.title = `${headline} · ${byId("site").textContent}`;
}

function show({ site, state, headline, time, uptime_seconds, version, checks, today, days, events }) {
  setText(byId("site"), site);
  showVerdict(state, headline, `At ${timeOfDay(time)}. Running for ${duration(uptime_seconds)}. RealAct ${version}.`);
  const urgent = URGENCY.flatMap((level) => checks.filter((check) => check.state === level));
  fill("checks", [...new Set([...urgent, ...checks])].map(checkCard));
  const figures = Object.entries(FIGURES);
  fill(
    "today",
    figures.map(([name, of]) => html("div", { class: "card" }, html("dt", {}, name), html("dd", {}, of(today)))),
  );
  fill("columns", [html("tr", {}, ...["Day", ...Object.keys(FIGURES)].map((name) => html("th", { scope: "col" }, name)))]);
  const cells = (day) => figures.map(([, of]) => html("td", {}, of(day)));
  fill(
    "days",
    days.map((day) => html("tr", {}, html("th", { scope: "row" }, dayName(day.date)), ...cells(day))),
  );
  fill(
    "events",
    events.map(({ time, says, detail }) =>
      html("li", {}, html("time", {}, `${dayName(time)}, ${timeOfDay(time)}`), " ", says, ...technical(detail)),
    ),
  );
  byId("table").hidden = !days.length;
  byId("no-days").hidden = days.length > 0;
  byId("no-events").hidden = events.length > 0;
}

async function ask() {
  const answer = await fetch("/health.json", { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (answer.status === 401) location.reload();
  return answer.json();
}

async function follow() {
  for (;;) {
    // An edit restarts the pages for a moment, which is no cause for alarm.
    const report = await ask()
      .catch(() => pause(GAP_MS).then(ask))
      .catch(() => null);
    byId("report").hidden = !report;
    if (report) show(report);
    else {
      const remedy = "Check that its computer is on and on the network. If it is, restart it. This page keeps asking.";
      showVerdict("problem", "The installation does not answer", remedy);
    }
    await pause(GAP_MS);
  }
}

follow();
