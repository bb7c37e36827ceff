// The demo's guide: steps, each with a way to its place and the files that it needs.

import { $, el, sync } from "./dom.js";
import { go } from "./session.js";
import { mrkdwn } from "./text.js";

export function showGuide({ guide, users }) {
  $("#guide").hidden = !guide;
  if (!guide) return;
  $("#guide-about").textContent = guide.about;
  sync($("#guide-steps"), guide.steps, ({ title, text, place, files }) => {
    const onclick = () => go({ thread: null, tab: null, ...place });
    return el(
      "details",
      { name: "step", open: title === guide.steps[0].title },
      el("summary", {}, title),
      el("button.button", { onclick }, `Go there as ${users[place.as].name}`),
      el("div", {}, mrkdwn(text)),
      ...files.map((file) => el("a", { href: `/page/handouts/${encodeURIComponent(file)}`, download: file }, file)),
    );
  });
}
