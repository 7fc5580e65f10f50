// The participant's pages on a screen of their own, such as a tablet.

import { byId } from "../shared/dom.js";
import { showScreens } from "./screens.js";

// A tablet whose pairing has ended would otherwise wait for ever. Reloading shows it what to do.
showScreens(byId("study")).on("offline", async () => {
  const response = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
  if (response?.status === 401) location.reload();
});
