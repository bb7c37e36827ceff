// The box for writing a message, in a channel or in a thread.

import { el, sync, toast } from "./dom.js";
import { act, go, session, uploads } from "./session.js";

// `thread` gives the ts of the thread to reply in. The channel's own composer has none.
export function composer(form, thread) {
  let files = [];
  const box = el("textarea", { rows: 1, "aria-label": thread ? "Reply" : "Message", placeholder: "Reply" });
  const picker = el("input", { type: "file", multiple: true, hidden: true });
  const [hints, chips] = [el("div.hints"), el("div.chips")];
  const tool = (label, onclick) => el("button.quiet", { type: "button", onclick }, label);
  const send = el("button.button.primary", { type: "submit" }, "Send");
  const mention = () => write(`@${session.state.users[session.state.bot].name} ${box.value}`);
  const commands = !thread && tool("/ Commands", () => write("/"));
  form.append(hints, box, chips, el("div.tools", {}, tool("+ Attach", () => picker.click()), tool("@ Mention", mention), commands, send), picker);

  function write(text) {
    box.value = text;
    box.focus();
    suggest();
  }

  function suggest() {
    const typing = !thread && box.value.startsWith("/");
    const offered = Object.entries(session.state.commands).filter(([name]) => typing && name.startsWith(box.value));
    sync(hints, offered, ([name, hint]) => tool([el("strong", {}, name), ` ${hint}`], () => write(`${name} `)));
  }

  function attach(list) {
    files = list;
    const chip = (file) => tool(`${file.name} ✕`, () => attach(files.filter((other) => other !== file)));
    chips.replaceChildren(...files.map(chip));
  }

  async function submit() {
    const { channel } = session.place;
    const [, command, text] = box.value.trim().match(/^(\/[\w-]+)(?:\s+([^]*))?$/) ?? [];
    if (!box.value.trim() && !files.length) return;
    if (command && thread) return toast("Commands cannot be run in a thread.");
    if (command && files.length) return toast("A command cannot carry a file.");
    const [typed, attached] = [box.value, files];
    write("");
    attach([]);
    const sent = await (command
      ? act({ kind: "command", channel, command, text: text ?? "" })
      : act({ kind: "send", channel, thread: thread?.(), text: typed, ...(await uploads(attached)) }));
    if (!sent) {
      write(typed);
      attach(attached);
    } else if (!thread && !command && channel === session.place.channel) go({ thread: null });
  }

  box.oninput = suggest;
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  // A newer thread must not take this one's place while a reply is being written.
  if (thread) box.onfocus = () => go({ thread: thread() });
  picker.onchange = () => {
    attach([...files, ...picker.files]);
    picker.value = "";
  };
  form.parentElement.ondragover = (event) => event.preventDefault();
  form.parentElement.ondrop = (event) => {
    event.preventDefault();
    attach([...files, ...event.dataTransfer.files]);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
}
