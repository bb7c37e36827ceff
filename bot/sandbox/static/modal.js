// The open form. As in Slack, what was typed survives an update or a pushed view while the input keeps its ids.

import { block } from "./blocks.js";
import { $, el, sync } from "./dom.js";
import { entries } from "./inputs.js";
import { act } from "./session.js";
import { plain } from "./text.js";

const dialog = $("#modal");
const top = () => $("#modal-blocks").lastElementChild;
const key = (data) => JSON.stringify(data.type === "input" ? [data.block_id, data.element.action_id] : data);

export function showModals(views) {
  sync($("#modal-blocks"), views, () => el("div"), (view) => view.id);
  const view = views.at(-1);
  if (!view) return dialog.close();
  for (const layer of $("#modal-blocks").children) layer.hidden = layer !== top();
  const heading = top().firstElementChild;
  sync(top(), view.blocks, (data) => block(data, { view: view.id }), key);
  if (top().firstElementChild !== heading) $("#modal-blocks").scrollTop = 0;
  $("#modal-title").textContent = plain(view.title);
  $("#modal-close").textContent = view.close ? plain(view.close) : view.submit ? "Cancel" : "Close";
  $("#modal-submit").textContent = view.submit ? plain(view.submit) : "";
  $("#modal-submit").hidden = !view.submit;
  if (dialog.open) return;
  dialog.showModal();
  (top().querySelector("input, textarea, select") ?? $("#modal-close")).focus({ preventScroll: true });
}

function close(event) {
  event.preventDefault();
  act({ kind: "close" });
}

async function submit(event) {
  event.preventDefault();
  const layer = top();
  $("#modal-submit").disabled = true;
  const errors = await act({ kind: "submit", entries: await entries(layer) });
  $("#modal-submit").disabled = false;
  for (const node of layer.querySelectorAll(".input")) {
    node.querySelector(".error").textContent = errors?.[node.dataset.block] ?? "";
  }
  layer.querySelector(".error:not(:empty)")?.parentElement.scrollIntoView({ block: "nearest" });
}

dialog.oncancel = $("#modal-close").onclick = close;
dialog.onsubmit = submit;
