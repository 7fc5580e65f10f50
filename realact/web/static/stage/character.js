// Draws the character. Each frame asks RealAct for the pose of that moment, so none ever waits in a queue.

import { byId, nextFrame, pause, setText } from "../shared/dom.js";
import { ballAt } from "../viewer/ball.js";
import { Viewer } from "../viewer/viewer.js";

const RELOAD_AVATAR_MS = 2000;
const BARE_FRAME_MS = 250;
// A screen that is faster than about 80 Hz gets every other frame.
const SHORTEST_FRAME_MS = 12;

export async function showCharacter(link, voice, { avatar, screen, texts }, scenery) {
  let viewer;
  try {
    viewer = new Viewer(byId("character"), { screen, scenery });
  } catch {
    setText(byId("drawing"), texts.no_webgl);
    byId("compare").hidden = true;
    return reportFrames(link, false);
  }
  setText(byId("drawing"), texts.loading);
  let flight = null;
  link.on("reflex", ({ ball }) => (flight = ball ?? flight));
  for (const type of ["offline", "online"]) link.on(type, () => (flight = null));
  const figure = await loadFigure(link, viewer, avatar, texts);

  async function draw(pose) {
    figure.pose(pose);
    viewer.ball = ballAt(flight, link.now());
    link.reportFrame(await viewer.draw());
    setText(byId("drawing"), "");
    document.body.dataset.character ??= "drawn";
  }

  for (let drawnAt = 0; ;) {
    const time = await nextFrame();
    // The first frame is slow to make, so it is drawn even behind a study's curtain.
    const covered = document.body.dataset.character && document.querySelector("dialog[open]");
    if (covered) link.reportFrame(true);
    if (covered || time - drawnAt < SHORTEST_FRAME_MS) continue;
    if (await voice.drawFrame(draw)) drawnAt = time;
  }
}

/** For a page with no character on it. */
export async function reportFrames(link, drawn) {
  for (;;) {
    await nextFrame();
    link.reportFrame(drawn);
    await pause(BARE_FRAME_MS);
  }
}

/** Keeps trying, because RealAct may be restarting just now, or the file may be half copied. */
async function loadFigure(link, viewer, avatar, texts) {
  let online = true;
  link.on("online", () => (online = true));
  link.on("offline", () => (online = false));
  for (;;) {
    try {
      const figure = await addFigure(viewer, avatar);
      byId("compare").ariaDisabled = false;
      return figure;
    } catch (error) {
      console.warn("The avatar did not load.", error);
      setText(byId("drawing"), online ? texts.no_avatar : "");
      byId("compare").ariaDisabled = true;
      link.reportFrame(false);
      await pause(RELOAD_AVATAR_MS);
    }
  }
}

export const addFigure = (viewer, { description }) => viewer.add("/avatar", description);
