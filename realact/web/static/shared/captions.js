// Shows what is being said. A line that is over too soon to be read stays up, above the next.

import { setText } from "./dom.js";

const SHORTEST_MS = 2000;
const MOST_LINES = 4;

export function showCaptions(link, node) {
  const shownSince = new Map();
  let spoken = [];
  let timer;

  function redraw() {
    const now = performance.now();
    const ends = [];
    for (const [line, since] of shownSince) {
      if (spoken.includes(line)) continue;
      if (now < since + SHORTEST_MS && shownSince.size <= MOST_LINES) ends.push(since + SHORTEST_MS);
      else shownSince.delete(line);
    }
    setText(node, [...shownSince.keys()].join("\n"));
    clearTimeout(timer);
    if (ends.length) timer = setTimeout(redraw, Math.min(...ends) - now);
  }

  function show(text) {
    const lines = text.split("\n").filter(Boolean);
    for (const line of lines.filter((each) => !spoken.includes(each))) {
      shownSince.delete(line);
      shownSince.set(line, performance.now());
    }
    spoken = lines;
    redraw();
  }

  link.on("caption", ({ text }) => show(text));
  link.on("offline", () => show(""));
  // A replay that seeks comes online again, and what was said before the seek no longer belongs.
  link.on("online", () => {
    shownSince.clear();
    spoken = [];
    redraw();
  });
}
