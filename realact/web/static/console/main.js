// The operator's console. Whatever is done here reaches the engine as an input, so it is recorded.

import { byId, setText } from "../shared/dom.js";
import { Link } from "../shared/link.js";
import { showEmotion } from "./emotion.js";
import { showHealth } from "./health.js";
import { showQueues } from "./queues.js";
import { offerReplay } from "./replay.js";
import { showRoom } from "./room.js";
import { showScript } from "./script.js";
import { offerTraits } from "./traits.js";
import { offerBml, offerCommands, offerStartles } from "./wizard.js";

const link = new Link("/console/socket");

function showConnection(online) {
  setText(byId("connection"), online ? "Live" : "RealAct is not answering; trying again…");
  byId("connection").dataset.working = online;
  document.body.dataset.online = online;
}

link.on("online", () => showConnection(true));
link.on("offline", () => showConnection(false));

link.on("setup", (setup) => {
  setText(byId("run"), `Scenario ${setup.scenario_name} · seed ${setup.seed}`);
  // A seek plays only so much before its goal. So that it shows what playing would, a replay lists nothing older.
  const isListed = (t) => t > link.now() - (setup.replay?.look_back ?? Infinity);
  showRoom(link, setup);
  offerStartles(link, isListed);
  offerCommands(link, setup.scenario, Boolean(setup.script));
  if (setup.script) showScript(link, setup.script);
  offerBml(link, setup);
  showEmotion(link);
  offerTraits(link, setup);
  showQueues(link, isListed);
  showHealth(link, isListed);
  if (setup.replay) offerReplay(link, setup.replay);
});

link.start();
