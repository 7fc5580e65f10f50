// Puts the page's texts in place, and offers a site's languages to the visitor.

import { byId, html } from "../shared/dom.js";

export function translate(texts) {
  document.documentElement.lang = texts.language;
  document.title = texts.title;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = texts[node.dataset.text];
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = texts[node.dataset.label];
    if (node.matches("a, button")) node.title = node.ariaLabel;
  }
}

/** `languages` has the scenario as it is shown in each, by code. `texts` is kept up to date for the other parts. */
export function offerLanguages(link, scene, { languages, texts }) {
  const codes = Object.keys(languages);
  if (codes.length < 2) return;
  const buttons = codes.map((language) => {
    const name = new Intl.DisplayNames([language], { type: "language" }).of(language);
    const click = () => link.act({ do: "language", language });
    return html("button", { type: "button", lang: language, click }, name[0].toLocaleUpperCase() + name.slice(1));
  });
  byId("overlay").append(html("div", { id: "languages", role: "group" }, ...buttons));

  function show(wanted) {
    const language = [wanted, wanted.split("-")[0], codes[0]].find((code) => codes.includes(code));
    for (const button of buttons) button.ariaPressed = button.lang === language;
    translate(Object.assign(texts, languages[language].texts));
    for (const node of document.querySelectorAll("[data-personality]"))
      node.textContent = texts[node.dataset.personality.toLowerCase()];
    scene.replaceScenario(languages[language]);
  }

  link.on("language", ({ language }) => show(language));
  // After a restart the engine is back in the first language, and reports only a change.
  link.on("online", () => show(codes[0]));
}
