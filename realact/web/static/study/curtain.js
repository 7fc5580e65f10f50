// Covers the stage between a study's interactions, with the participant's pages or a pointer to their tablet.

import { html } from "../shared/dom.js";
import { showScreens } from "./screens.js";

export function coverStage({ tablet }) {
  const root = html("div", { class: "study" });
  const curtain = html("dialog", { id: "curtain", closedby: "none", "aria-labelledby": "screen-title" }, root);
  let onShow = false;
  const draw = () => (onShow ? curtain.close() : curtain.open || curtain.showModal());

  // Escape must not lift it.
  curtain.addEventListener("cancel", (event) => event.preventDefault());
  curtain.addEventListener("close", draw);
  document.head.append(html("link", { rel: "stylesheet", href: "/static/study/study.css" }));
  document.body.append(curtain);
  draw();

  showScreens(root, (screen, { title, wording }) => {
    onShow = screen.stage;
    draw();
    if (!tablet || screen.kind === "notice") return screen;
    return { page: "elsewhere", kind: "notice", title, text: wording.come_back };
  });
}
