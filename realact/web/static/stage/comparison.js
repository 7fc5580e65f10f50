// Two opposite personalities side by side, played from poses that RealAct has computed beforehand.

import { byId, html, nextFrame, setText } from "../shared/dom.js";
import { Viewer } from "../viewer/viewer.js";
import { addFigure } from "./character.js";

export function offerComparison(link, { avatar, comparison, personalities, texts }) {
  const { rate, seconds, events } = comparison;
  const dialog = byId("comparison");
  const labelOf = (name) => personalities.find((personality) => personality.name === name).label;
  byId("compared-names").append(...comparison.personalities.map((name) => html("li", { dir: "auto" }, labelOf(name))));

  let viewer, figures;
  let showing = null;

  async function play() {
    const thisShowing = (showing = Symbol());
    const stillOn = () => dialog.open && showing === thisShowing;
    setText(byId("comparison-event"), texts.loading);
    byId("comparison-progress").value = 0;
    dialog.showModal();
    link.act({ do: "hold_game" });

    viewer ??= new Viewer(byId("compared-view"));
    figures ??= addInTurn(viewer, avatar, comparison.personalities.length);
    const [pair, poses] = await Promise.all([figures, fetchPoses()]);
    const poseLength = poses.length / (pair.length * seconds * rate);

    async function drawAt(t) {
      pair.forEach((figure, column) => {
        const start = (column * seconds * rate + Math.floor(t * rate)) * poseLength;
        figure.pose(poses.subarray(start, start + poseLength));
      });
      await viewer.draw();
    }

    await drawAt(0); // The first picture is slow to make, so the clock starts after it.
    const began = await nextFrame();
    for (let t = 0; t < seconds && stillOn(); t = ((await nextFrame()) - began) / 1000) {
      const { name } = events.findLast((event) => event.t <= t) ?? events[0];
      setText(byId("comparison-event"), texts[`compare_${name}`]);
      byId("comparison-progress").value = t / seconds;
      await drawAt(t);
    }
    if (stillOn()) dialog.close();
  }

  dialog.addEventListener("close", () => dialog.open || link.act({ do: "release_game" }));
  link.on("online", () => dialog.open && link.act({ do: "hold_game" }));
  byId("compare").addEventListener("click", () => {
    if (byId("compare").ariaDisabled === "true") return;
    play().catch((error) => {
      console.warn("The comparison could not be shown.", error);
      viewer?.dispose();
      viewer = figures = null;
      dialog.close();
    });
  });
}

/** One after the other, because the viewer gives out its columns in the order of arrival. */
async function addInTurn(viewer, avatar, count) {
  const figures = [];
  while (figures.length < count) figures.push(await addFigure(viewer, avatar));
  return figures;
}

async function fetchPoses() {
  const response = await fetch("/comparison");
  if (!response.ok) throw new Error(response.statusText);
  return new Float32Array(await response.arrayBuffer());
}
