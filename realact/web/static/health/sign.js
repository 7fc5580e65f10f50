// The privacy sign, as the present settings make it.

import { byId, html } from "../shared/dom.js";

const items = (texts) => texts.map((text) => html("li", {}, text));

byId("print").addEventListener("click", () => print());
const sign = await (await fetch("/health/sign.json")).json();
for (const { language, title, sections } of [sign, ...sign.translations]) {
  const parts = Object.entries(sections).flatMap(([name, texts]) => [html("h2", {}, name), html("ul", {}, ...items(texts))]);
  byId("sign").append(html("article", { lang: language, dir: "auto" }, html("h1", {}, title), ...parts));
}
byId("notes").append(...items(sign.notes));
