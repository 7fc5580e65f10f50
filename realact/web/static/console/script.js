// Draws a script: its phases from the start downward, and the ways between them. A click takes a way out.

import { byId, html, svg } from "../shared/dom.js";
import { spaced } from "./words.js";

const [HEIGHT, ROW, GAP, LETTER, MARGIN, LANE] = [28, 74, 36, 7.6, 12, 16];

/** Gives each phase a box, one row below the lowest phase that leads on to it. */
function placed(phases) {
  const boxes = new Map(phases.map((each) => [each.name, { ...each, width: 24 + LETTER * each.name.length, row: 0 }]));
  const [seen, ordered] = [new Set(), []];
  const visit = (box) => {
    if (seen.has(box)) return;
    seen.add(box);
    for (const way of box.ways) visit(boxes.get(way.phase));
    ordered.unshift(box);
  };
  boxes.forEach(visit);
  ordered.forEach((box, place) => {
    for (const goal of box.ways.map((way) => boxes.get(way.phase))) {
      if (ordered.indexOf(goal) > place) goal.row = Math.max(goal.row, box.row + 1);
    }
  });
  const rows = [];
  for (const box of boxes.values()) (rows[box.row] ??= []).push(box);
  for (const row of rows) {
    let x = -row.reduce((sum, box) => sum + box.width + GAP, -GAP) / 2;
    for (const box of row) {
      Object.assign(box, { x: x + box.width / 2, y: box.row * ROW });
      x += box.width + GAP;
    }
  }
  return boxes;
}

/** A way to the next row goes straight there. Any other goes round in a lane: down on the right, back on the left. */
function route(from, to, lanes) {
  if (to.row === from.row + 1) {
    const [top, end] = [from.y + HEIGHT, to.x + (from.x - to.x) / 5];
    const label = { x: (from.x + 3 * end) / 4 + (to.x < from.x ? -8 : 8), y: to.y - 16 };
    return { d: `M${from.x} ${top}L${end} ${to.y - 2}`, label, anchor: to.x < from.x ? "end" : "start" };
  }
  const side = to.row > from.row ? 1 : -1;
  const [lane, top, bottom] = [side * (lanes[side] += LANE), from.y + HEIGHT + 10, to.y - 10];
  const [start, end] = [from, to].map((box) => box.x + side * (box.width / 2 - 8));
  const d = `M${start} ${from.y + HEIGHT}V${top}H${lane}V${bottom}H${end}V${to.y - 2}`;
  return { d, label: { x: start + side * 16, y: top - 4 }, anchor: side > 0 ? "start" : "end" };
}

export function showScript(link, phases) {
  const boxes = placed(phases);
  const edge = Math.max(...[...boxes.values()].map((box) => Math.abs(box.x) + box.width / 2)) + 70;
  const [lanes, arrows, marks] = [{ 1: edge, "-1": edge }, [], []];
  let present = "";
  for (const box of boxes.values()) {
    for (const goal of new Set(box.ways.map((way) => way.phase))) {
      const ways = box.ways.filter((way) => way.phase === goal);
      const { d, label, anchor } = route(box, boxes.get(goal), lanes);
      const click = () => present === box.name && link.act({ do: "command", name: ways[0].trigger });
      const words = ways.map((way) => spaced(way.label)).filter((each) => each !== "next");
      const text = svg("text", { ...label, "text-anchor": anchor }, words.join(", "));
      arrows.push(svg("g", { class: "way", "data-phase": box.name, click }, svg("path", { d }), text));
    }
    const frame = svg("rect", { x: box.x - box.width / 2, y: box.y, width: box.width, height: HEIGHT, rx: 8 });
    const name = svg("text", { x: box.x, y: box.y + 19, "text-anchor": "middle" }, spaced(box.name));
    const title = svg("title", {}, box.reachable ? box.name : `${box.name}: no way leads here`);
    marks.push(svg("g", { class: "phase", "data-phase": box.name, "data-reachable": box.reachable }, title, frame, name));
  }
  const width = lanes[1] + lanes[-1] + 2 * MARGIN;
  const height = Math.max(...[...boxes.values()].map((box) => box.y)) + HEIGHT + 2 * MARGIN;
  const tip = { id: "arrow-tip", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" };
  const viewBox = `${-lanes[-1] - MARGIN} ${-MARGIN} ${width} ${height}`;
  const drawing = svg("svg", { viewBox, width, height, role: "img", "aria-label": "The script's phases" });
  drawing.append(svg("marker", tip, svg("path", { d: "M0 0L8 4L0 8z" })), ...arrows, ...marks);
  const panel = byId("phase-panel").appendChild(html("div", { id: "script", tabindex: 0 }, drawing));

  link.on("phase", ({ phase }) => {
    present = phase;
    for (const node of [...arrows, ...marks]) node.classList.toggle("present", node.dataset.phase === phase);
    const scale = drawing.getBoundingClientRect().height / height;
    panel.scrollTop = scale * (boxes.get(phase)?.y ?? 0) - panel.clientHeight / 3;
  });
}
