// Slack's kinds of text: plain, mrkdwn and rich text.

import { el, toast } from "./dom.js";
import { fileAddress, go, me, session } from "./session.js";

const EMOJI = {
  white_check_mark: "✅", heavy_check_mark: "✔️", x: "❌", warning: "⚠️", hourglass_flowing_sand: "⏳", hourglass: "⌛",
  memo: "📝", mag: "🔍", books: "📚", bulb: "💡", eyes: "👀", wave: "👋", tada: "🎉", star: "⭐", lock: "🔒", "+1": "👍",
  question: "❓", grey_question: "❔", information_source: "ℹ️", page_facing_up: "📄", raising_hand: "🙋", bell: "🔔",
};
const STYLES = { "*": "strong", _: "em", "~": "s", bold: "strong", italic: "em", strike: "s", code: "code" };
const CODE = "(?<!\\u00ad)`(?<code>[^`\\n]+)`";
const REFERENCE = String.raw`<(?<target>[^<>|\n]+)(?:\|(?<label>[^<>]*))?>`;
const OPENING = String.raw`(?<![\p{L}\p{N}\u200b\u00ad])(?<mark>[*_~])(?![\s\u200b])`;
const CLOSING = String.raw`(?<![\s\u200b])\k<mark>(?![\p{L}\p{N}])`;
const INLINE = new RegExp(`${CODE}|${REFERENCE}|${OPENING}(?<inner>(?:<[^<>\n]*>|[^<\n])+?)${CLOSING}`, "gu");

const unescape = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
const emojify = (text) => text.replace(/:([\w+]+):/g, (all, name) => (Object.hasOwn(EMOJI, name) ? EMOJI[name] : all));
export const plain = (object) => (object.emoji === false ? unescape(object.text) : emojify(unescape(object.text)));
export const textObject = (object) => (object.type === "mrkdwn" ? mrkdwn(object.text) : plain(object));

export function mrkdwn(text) {
  return text.split(/```\n?([^]*?)```\n?/).map((part, i) => (i % 2 ? el("pre", {}, unescape(part)) : quoted(part)));
}

function quoted(text) {
  const unquote = (lines) => inline(lines.replace(/^(>|&gt;) ?/gm, "").replace(/\n$/, ""));
  const parts = text.split(/((?:^(?:>|&gt;).*\n?)+)/m);
  return parts.map((part, i) => (i % 2 ? el("blockquote", {}, unquote(part)) : inline(part)));
}

function inline(text) {
  const nodes = [];
  let from = 0;
  for (const match of text.matchAll(INLINE)) {
    const { code, target, label, mark, inner } = match.groups;
    nodes.push(plain({ text: text.slice(from, match.index) }));
    if (code) nodes.push(el("code", {}, unescape(code)));
    else if (target) nodes.push(reference(unescape(target), label && unescape(label)));
    else nodes.push(el(STYLES[mark], {}, inline(inner)));
    from = match.index + match[0].length;
  }
  return [...nodes, plain({ text: text.slice(from) })];
}

function reference(target, label) {
  const id = target.slice(1);
  const { users, channels } = session.state;
  if (target.startsWith("!date^")) return date(...target.split("^").slice(1, 3), label);
  if (target[0] === "@") return el("span.mention", {}, `@${users[id]?.name ?? label ?? id}`);
  if (target[0] === "!") return el("span.mention.everyone", {}, label ?? `@${id}`);
  if (target[0] !== "#") return link(target, label || target);
  return el("span.mention", {}, `#${channels[id]?.name ?? label ?? "private-channel"}`);
}

function date(seconds, pattern, fallback) {
  const moment = new Date(seconds * 1000);
  const format = (options) => moment.toLocaleString("en-US", { timeZone: me().tz, ...options });
  if (Number.isNaN(moment.getTime()) || !pattern) return fallback;
  return pattern.replace(/\{(\w+?)(?:_pretty)?\}/g, (all, token) => {
    if (token === "date_num") return moment.toLocaleDateString("sv", { timeZone: me().tz });
    if (token.startsWith("time")) return format({ timeStyle: token === "time" ? "short" : "medium" });
    return format({ dateStyle: { date_short: "medium", date_long: "full" }[token] ?? "long" });
  });
}

export function link(address, label) {
  if (!/^(https?:\/\/|mailto:)/i.test(address) || !URL.canParse(address)) return label;
  const onclick = (event) => {
    event.preventDefault();
    follow(address);
  };
  return el("a", { href: address, onclick }, label);
}

// A link into this workspace opens in place, for the same person.
export function follow(address) {
  const url = new URL(address);
  const ours = ["127.0.0.1", "localhost"].includes(url.hostname);
  const [, channel, seconds, fraction] = (ours && url.pathname.match(/^\/archives\/(\w+)\/p(\d+)(\d{6})$/)) || [];
  const [, file] = (ours && url.pathname.match(/^\/page\/files\/(\w+)$/)) || [];
  if (channel && !session.state.channels[channel]) toast("That message is in a conversation that you are not in.");
  else if (channel) go({ channel, tab: null, thread: url.searchParams.get("thread_ts") ?? `${seconds}.${fraction}` });
  else if (/^(https?|mailto):$/.test(url.protocol)) window.open(file ? fileAddress(file) : url, "_blank", "noopener");
}

export function richText(node) {
  const children = () => node.elements.map(richText);
  switch (node.type) {
    case "rich_text":
    case "rich_text_section":
      return el("div", {}, children());
    case "rich_text_quote":
      return el("blockquote", {}, children());
    case "rich_text_preformatted":
      return el("pre", {}, children());
    case "rich_text_list": {
      const items = children().map((item) => el("li", {}, item));
      const list = el(node.style === "ordered" ? "ol" : "ul", { start: (node.offset ?? 0) + 1 }, items);
      list.style.marginLeft = `${1.5 * (node.indent ?? 0)}em`;
      return list;
    }
    default: {
      const styles = Object.keys(node.style ?? {}).filter((style) => node.style[style] && STYLES[style]);
      return styles.reduce((inner, style) => el(STYLES[style], {}, inner), leaf(node));
    }
  }
}

function leaf(node) {
  if (node.type === "link") return link(node.url, node.text || node.url);
  if (node.type === "user") return reference(`@${node.user_id}`);
  if (node.type === "channel") return reference(`#${node.channel_id}`);
  if (node.type === "broadcast") return reference(`!${node.range}`);
  if (node.type === "date") return date(node.timestamp, node.format, node.fallback);
  if (node.type === "emoji") return emojify(`:${node.name}:`);
  return String(node.text ?? "");
}
