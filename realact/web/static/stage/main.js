// The stage page: the character, and the scenario's display around it.

import { showCaptions } from "../shared/captions.js";
import { byId } from "../shared/dom.js";
import { Link } from "../shared/link.js";
import { personalityButtons } from "../shared/personalities.js";
import { Voice } from "../shared/voice.js";
import { showAdvice } from "./advice.js";
import { reportFrames, showCharacter } from "./character.js";
import { offerComparison } from "./comparison.js";
import { offerControls } from "./controls.js";
import { showGame } from "./game.js";
import { lockDown } from "./kiosk.js";
import { offerLanguages, translate } from "./languages.js";
import { isEmbedded, showLook } from "./look.js";
import { offerMicrophone } from "./microphone.js";
import { Scene } from "./scene.js";
import { showSelfView } from "./self-view.js";
import { Sound } from "./sound.js";

const link = new Link("/stage/socket");

link.on("setup", (setup) => {
  translate(setup.texts);
  if (setup.kiosk && !isEmbedded) lockDown();
  document.body.classList.toggle("in-study", Boolean(setup.study));
  byId("personalities").append(...personalityButtons(link, setup.personalities));
  byId("overlay").hidden = false;

  const scene = new Scene(link, setup.scenario);
  const voice = new Voice(link, setup.texts.sound);
  // In a study only the design decides whether the character speaks.
  const sound = new Sound(byId("sound"), setup.sound, (wanted) => (voice.wanted = wanted || Boolean(setup.study)));
  showGame(link, scene, setup, sound);
  showAdvice(scene, setup.texts);
  offerControls(link, scene, setup);
  if (setup.microphone && !isEmbedded) offerMicrophone();
  const scenery = showLook(scene, setup);
  if (!setup.study) offerLanguages(link, scene, setup);
  if (setup.self_view) showSelfView(link, scene);
  if (setup.study) import("../study/curtain.js").then(({ coverStage }) => coverStage(setup.study));
  byId("compare").hidden = !setup.avatar || Boolean(setup.study);
  if (!setup.avatar) return reportFrames(link, true);
  showCaptions(link, byId("caption"));
  if (!setup.study && !isEmbedded) offerComparison(link, setup);
  showCharacter(link, voice, setup, scenery);
});

link.start();
