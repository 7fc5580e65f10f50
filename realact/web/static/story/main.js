// A story's page. Each frame asks RealAct for the whole cast at that moment.

import { showCaptions } from "../shared/captions.js";
import { byId, nextFrame, setText } from "../shared/dom.js";
import { Link } from "../shared/link.js";
import { Voice } from "../shared/voice.js";
import { Ensemble } from "../viewer/ensemble.js";
import { Viewer } from "../viewer/viewer.js";

const link = new Link("/story/socket");

async function show({ title, cast, texts }) {
  document.title = title;
  setText(byId("title"), title);
  const voice = new Voice(link, texts.sound);
  let notice = texts.loading;
  let over = false;
  function tell(text, isOver = over) {
    [notice, over] = [text, isOver];
    setText(byId("notice"), over ? texts.story_over : notice);
  }
  // RealAct ends when the story does.
  link.on("offline", () => tell(notice, true));
  link.on("online", () => tell(notice, false));

  tell(notice);
  let viewer, ensemble;
  try {
    viewer = new Viewer(byId("stage"));
    ensemble = await Ensemble.load(viewer, cast);
  } catch (error) {
    console.warn("The cast could not be drawn.", error);
    return tell(viewer ? texts.no_avatar : texts.no_webgl);
  }
  tell("");
  for (;;) {
    await nextFrame();
    await voice.drawFrame(async (frame) => {
      ensemble.pose(frame);
      await viewer.draw();
      document.body.dataset.cast ??= "drawn";
    });
  }
}

link.on("setup", show);
link.on("scene", ({ title }) => setText(byId("scene"), title));
showCaptions(link, byId("caption"));
link.start();
