// The participant's pages on a screen of their own, such as a tablet.

import { byId } from "../shared/dom.js";
import { showScreens } from "./screens.js";

showScreens(byId("study"));
