// How each sensor and link is doing, and how quickly the character answers.

import { byId, html } from "../shared/dom.js";
import { milliseconds } from "./words.js";

const LATENCY_SAMPLES = 50;

export function showHealth(link, isListed) {
  let latencies = [];
  link.on("online", () => (latencies = []));
  link.on("block", ({ priority, latency }, t) => {
    // A block that a timer sent answers no event, and its latency is zero.
    if (priority === "high" && latency > 0) latencies = [...latencies.slice(1 - LATENCY_SAMPLES), { t, latency }];
  });
  link.on("health", ({ parts }) => {
    const none = html("tr", {}, html("td", { class: "note", colspan: 3 }, "No sensor or link has reported."));
    byId("parts").replaceChildren(...(parts.length ? parts.map(partRow) : [none]));
    const listed = latencies.filter(({ t }) => isListed(t)).map(({ latency }) => latency);
    byId("latency").replaceChildren(...summarise(listed));
  });
}

function partRow({ name, working, detail, rate, latency }) {
  const state = working === null ? "silent" : working ? "working" : "not working";
  return html(
    "tr",
    {},
    html(
      "td",
      {},
      html("p", { class: "state", "data-working": working }, name),
      html("p", { class: "note" }, detail ? `${state}: ${detail}` : state),
    ),
    html("td", {}, rate === null ? "–" : rate.toFixed(rate < 10 ? 1 : 0)),
    html("td", {}, latency === null ? "–" : milliseconds(latency)),
  );
}

function summarise(latencies) {
  if (!latencies.length) return [html("span", { class: "note" }, "No recent reaction.")];
  const sorted = latencies.toSorted((one, other) => one - other);
  const readings = { Last: latencies.at(-1), Median: sorted[sorted.length >> 1], Slowest: sorted.at(-1) };
  return Object.entries(readings).map(([name, seconds]) =>
    html("span", {}, `${name} `, html("b", {}, milliseconds(seconds))),
  );
}
