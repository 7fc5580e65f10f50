// One clip, or two side by side. They have no controls, so the only way to their end is to watch them.

import { html, setText } from "../shared/dom.js";

export function clipPlayer(addresses, wording, act) {
  const ended = new Set();
  const resend = () => ended.forEach((clip) => act({ do: "watched", clip }));
  const advice = html("p", { class: "note", role: "status" });
  const play = html("button", { type: "button" }, wording.play);
  const sides = addresses.length === 2 ? [wording.left, wording.right] : [""];
  let failed = false;

  function fail(clip) {
    act({ do: "cannot_play", clip });
    failed = true;
    play.ariaDisabled = false;
    setText(advice, wording.cannot_play);
  }

  const videos = addresses.map((src, clip) => {
    const video = html("video", { src, preload: "auto", playsinline: "", disablepictureinpicture: "" });
    video.addEventListener("error", () => fail(clip));
    video.addEventListener("contextmenu", (event) => event.preventDefault());
    video.addEventListener("pause", () => (play.ariaDisabled = videos.some((each) => !each.paused && !each.ended)));
    video.addEventListener("ended", () => {
      ended.add(clip);
      resend();
    });
    return video;
  });

  play.addEventListener("click", () => {
    if (play.ariaDisabled === "true") return;
    play.ariaDisabled = true;
    for (const [clip, video] of videos.entries()) {
      if (failed) video.load();
      video.currentTime = 0;
      // A pause of the session takes the clip off the page, which aborts it.
      video.play().catch(({ name }) => name === "AbortError" || fail(clip));
    }
    if (failed) setText(advice, "");
    failed = false;
  });

  const figures = videos.map((video, clip) => html("figure", {}, video, html("figcaption", {}, sides[clip])));
  return {
    node: html("div", { class: "player" }, html("div", { class: "clips" }, ...figures), play, advice),
    update: (watched) => failed || setText(advice, watched ? "" : wording.watch_first),
    resend,
  };
}
