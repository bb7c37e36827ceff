// Lists of messages.

import { block } from "./blocks.js";
import { el, sync } from "./dom.js";
import { fileAddress, go, me, session } from "./session.js";
import { mrkdwn } from "./text.js";

const LONG_PASTE = 700;

export function showMessages(list, messages, where) {
  const moved = list.where !== where;
  const wasAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 80;
  if (moved) list.replaceChildren();
  const count = list.children.length;
  list.where = where;
  sync(list, messages, message);
  // Whoever has just sent a message wants to see it, wherever they had scrolled to.
  const sent = messages.slice(count).some(({ user }) => user === session.place.as);
  if (!moved && !sent && !(wasAtEnd && messages.length > count)) return;
  // Show the end, unless that would hide the start of the newest long message.
  const unread = [...list.children].slice(moved ? 0 : count);
  const long = unread.findLast((node) => node.offsetHeight > list.clientHeight * 0.8);
  list.scrollTop = long && (moved || !sent) ? long.offsetTop : list.scrollHeight;
}

function message(data) {
  const { name, teacher } = session.state.users[data.user];
  const source = { channel: session.place.channel, ts: data.ts };
  const time = new Date(data.ts * 1000).toLocaleTimeString("en-US", { timeZone: me().tz, timeStyle: "short" });
  const initials = name.split(" ").map((word) => word[0]).join("");
  const content = el("div.content", {}, data.blocks?.map((b) => block(b, source)) ?? el("div.block", {}, mrkdwn(data.text)));
  // The open thread shows this message in full.
  if (data.open && data.bot_id && JSON.stringify(data.blocks ?? "").length > LONG_PASTE) content.classList.add("folded");
  const byline = el(
    "div.byline",
    {},
    el("strong", {}, name),
    data.bot_id && el("span.badge", {}, "APP"),
    el("time", {}, time),
    data.edited && el("span", {}, "(edited)"),
    data.private && el("span", {}, "Only visible to you"),
  );
  return el(
    `article.message.${data.private ? "private" : ""}`,
    { "data-ts": data.ts },
    el(`div.avatar.${data.bot_id ? "bot" : teacher ? "teacher" : ""}`, { "aria-hidden": "true" }, initials),
    el("div.body", {}, byline, content, !data.bot_id && fold(content, data), data.files?.map(file), replies(data)),
  );
}

function fold(content, data) {
  if (data.text.length < LONG_PASTE) return null;
  const onclick = ({ target }) => (target.textContent = content.classList.toggle("folded") ? "Show more" : "Show less");
  content.classList.add("folded");
  return el("button.link", { onclick }, "Show more");
}

function replies({ ts, replies, private: hidden }) {
  if (replies === undefined || hidden) return null;
  const label = replies ? `${replies} ${replies === 1 ? "reply" : "replies"}` : "Reply in thread";
  return el(`button.link.replies.${replies ? "" : "none"}`, { onclick: () => go({ thread: ts }) }, label);
}

function file({ id, name, size, mimetype }) {
  const href = fileAddress(id);
  const picture = /^image\/(png|jpeg|gif|webp)$/.test(mimetype);
  const kind = el("span.kind", { "aria-hidden": "true" }, name.match(/\.(\w{1,4})$/)?.[1] ?? "file");
  const label = el("span", {}, el("strong", {}, name), el("small", {}, `${Math.ceil(size / 1000)} kB`));
  const preview = picture && el("img.preview", { src: href, alt: name, onclick: () => window.open(href) });
  return el("div.file", {}, el("a", { href, download: name }, kind, label), preview);
}
