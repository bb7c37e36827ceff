// Block Kit. `source` says where the blocks are, for a click: {channel, ts} or {view}.

import { $, el } from "./dom.js";
import { entries, input } from "./inputs.js";
import { act, fileAddress } from "./session.js";
import { follow, mrkdwn, plain, richText, textObject } from "./text.js";

export function block(data, source) {
  const control = (element) => drawControl(element, data, source);
  switch (data.type) {
    case "header":
      return el("h3.block", {}, plain(data.text));
    case "divider":
      return el("hr.block");
    case "section": {
      const fields = data.fields && el("div.fields", {}, data.fields.map((field) => el("div", {}, textObject(field))));
      const body = el("div.body", {}, data.text && textObject(data.text), fields);
      return el("div.block.section", {}, body, data.accessory && control(data.accessory));
    }
    case "context": {
      const part = (element) => (element.type === "image" ? image(element) : el("span", {}, textObject(element)));
      return el("div.block.context", {}, data.elements.map(part));
    }
    case "actions":
      return el("div.block.actions", {}, data.elements.map(control));
    case "input":
      return inputBlock(data, source);
    case "image":
      return el("div.block", {}, image(data));
    case "table": {
      const row = (cells) => el("tr", {}, cells.map((cell) => el("td", {}, richText(cell))));
      return el("div.block.table", {}, el("table", {}, data.rows.map(row)));
    }
    case "markdown":
      return el("div.block", {}, mrkdwn(fromMarkdown(data.text)));
    default:
      return el("div.block", {}, richText(data));
  }
}

const fromMarkdown = (text) =>
  text
    .replace(/\*\*(.+?)\*\*|\*(\S.*?)\*/g, (all, bold, italic) => (bold ? `*${bold}*` : `_${italic}_`))
    .replace(/^#+ (.+)/gm, "*$1*")
    .replace(/\[([^\]]+)\]\(([^)\s]+)\)/g, "<$2|$1>");

// The page loads nothing from another host, so a picture from outside shows as its description.
function image({ slack_file, alt_text }) {
  return slack_file?.id ? el("img.preview", { src: fileAddress(slack_file.id), alt: alt_text }) : el("em", {}, alt_text);
}

function inputBlock(data, source) {
  const id = `input-${crypto.randomUUID()}`;
  const control = input(data.element, id);
  if (data.dispatch_action) control.onchange = () => use(data.element, data, source, control);
  const node = el(
    "div.block.input",
    { "data-block": data.block_id },
    el("label", { for: id, id: `${id}-label` }, plain(data.label)),
    data.optional && el("small.optional", {}, " (optional)"),
    control,
    data.hint && el("small", {}, plain(data.hint)),
    el("div.error", { role: "alert" }),
  );
  return Object.assign(node, { control });
}

function drawControl(element, data, source) {
  if (element.type === "image") return image(element);
  const button = element.type === "button";
  const node = button ? el(`button.button.${element.style ?? ""}`, { type: "button" }, plain(element.text)) : input(element);
  node.addEventListener(button ? "click" : "change", () => use(element, data, source, node));
  return node;
}

async function use(element, { block_id }, source, node) {
  const others = source.view ? await entries(node.closest(".scroll")) : {};
  // Only now, since Home can be drawn again, without this node, while the question is open.
  if (element.confirm && !(await confirmed(element.confirm))) return;
  if (element.url) follow(element.url);
  const { action_id, value } = element;
  await act({ kind: "use", ...source, block_id, action_id, value, entry: await node.read?.(), entries: others });
}

function confirmed({ title, text, confirm, deny, style }) {
  const dialog = $("#confirm");
  const buttons = [
    el("button.button", { id: "confirm-no" }, plain(deny)),
    el(`button.button.${style ?? "primary"}`, { id: "confirm-yes", value: "yes" }, plain(confirm)),
  ];
  const parts = [el("header", {}, el("h2", {}, plain(title))), el("div.scroll", {}, el("div.block", {}, textObject(text)))];
  dialog.replaceChildren(el("form", { method: "dialog" }, parts, el("footer", {}, buttons)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
