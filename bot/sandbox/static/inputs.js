// Selects, pickers and fields. Each node has `read()`, which gives its entry as the server takes it.

import { el } from "./dom.js";
import { me, session, uploads } from "./session.js";
import { plain, textObject } from "./text.js";

const FIELDS = {
  plain_text_input: "text",
  number_input: "number",
  url_text_input: "url",
  email_text_input: "email",
  datepicker: "date",
  timepicker: "time",
  datetimepicker: "datetime-local",
};

export function input(element, id) {
  if (element.type === "file_input") return filePicker(element, id);
  if (element.type in FIELDS) return field(element, id);
  const ticked = /^(multi_|checkboxes|radio_buttons)/.test(element.type);
  return (ticked ? ticks : menu)(element, id, choices(element), initial(element));
}

// Whatever its kind, an element has at most one `initial_` field.
function initial(element) {
  const [, value] = Object.entries(element).find(([key]) => key.startsWith("initial_")) ?? [];
  return [value ?? []].flat().map((one) => one.value ?? one);
}

function choices(element) {
  const { users, channels, bot } = session.state;
  const option = (value, text) => ({ value, text: { text } });
  if (element.type.includes("users")) {
    return Object.entries(users).flatMap(([id, user]) => (id === bot ? [] : option(id, user.name)));
  }
  if (/conversations|channels/.test(element.type)) {
    const kinds = element.type.includes("channels") ? ["public"] : (element.filter?.include ?? ["public", "private"]);
    const offered = ([, channel]) => kinds.includes({ channel: "public", group: "private" }[channel.kind]);
    return Object.entries(channels).filter(offered).map(([id, channel]) => option(id, `#${channel.name}`));
  }
  return (element.option_groups ?? [element]).flatMap((group) => group.options ?? []);
}

function field(element, id) {
  let [value = ""] = initial(element);
  if (value && element.type === "datetimepicker") {
    value = new Date(value * 1000).toLocaleString("sv", { timeZone: me().tz }).slice(0, 16);
  }
  const node = el(element.multiline ? "textarea" : "input", {
    id,
    type: FIELDS[element.type],
    placeholder: element.placeholder && plain(element.placeholder),
    min: element.min_value,
    max: element.max_value,
    step: element.is_decimal_allowed && "any",
  });
  return Object.assign(node, { value, read: () => node.value });
}

function filePicker(element, id) {
  const accept = element.filetypes?.map((suffix) => `.${suffix}`).join();
  const node = el("input", { id, type: "file", multiple: element.max_files !== 1, accept });
  return Object.assign(node, { read: () => uploads(node.files) });
}

function menu(element, id, options, chosen) {
  const prompt = element.placeholder ? plain(element.placeholder) : element.type === "overflow" ? "⋯" : "Choose";
  const items = options.map(({ value, text }) => el("option", { value, selected: chosen.includes(value) }, plain(text)));
  const node = el("select", { id, "aria-label": !id && prompt }, el("option", { value: "" }, prompt), items);
  return Object.assign(node, { read: () => node.value });
}

function ticks(element, id, options, chosen) {
  const type = element.type === "radio_buttons" ? "radio" : "checkbox";
  const name = crypto.randomUUID();
  const items = options.map(({ value, text, description }) =>
    el(
      "label.tick",
      {},
      el("input", { type, name, value, checked: chosen.includes(value) }),
      el("span", {}, textObject(text), description && el("small", {}, textObject(description))),
    ),
  );
  const node = el("div.ticks", { id, role: "group", "aria-labelledby": id && `${id}-label` }, items);
  const values = () => [...node.querySelectorAll(":checked")].map((box) => box.value);
  return Object.assign(node, { read: () => (type === "radio" ? (values()[0] ?? "") : values()) });
}

// The entries of a view's inputs, by block id.
export async function entries(container) {
  const blocks = [...container.querySelectorAll(".input")];
  return Object.fromEntries(await Promise.all(blocks.map(async (b) => [b.dataset.block, await b.control.read()])));
}
