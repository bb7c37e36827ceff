// Asks the sandbox what this person can see, twice a second, and draws it.

import { block } from "./blocks.js";
import { composer } from "./composer.js";
import { $, el, sync, toast } from "./dom.js";
import { showGuide } from "./guide.js";
import { showMessages } from "./messages.js";
import { showModals } from "./modal.js";
import { act, go, session } from "./session.js";

const FIRST_PERSON = "USTUDENT1";
const PEOPLE_SHOWN = 8;
const read = {}; // The latest ts that each person has had on screen in each channel.
let [requests, drawn, openTab, openThread] = [0, 0, null, null];

session.refresh = async () => {
  const [request, { place }] = [++requests, session];
  const state = await (await fetch(`/page/state?${new URLSearchParams(place)}`)).json();
  if (request < drawn || place !== session.place) return;
  if (state.error) return go({ as: FIRST_PERSON });
  if (!state.channels[place.channel] || (place.tab && state.channels[place.channel].kind !== "im")) {
    return go({ channel: landing(state.channels, place.tab), thread: null });
  }
  [drawn, session.state] = [request, state];
  read[[place.as, place.channel]] = state.channels[place.channel].latest;
  showGuide(state);
  drawSidebar(state, place);
  drawThread(state, place);
  drawChannel(state, place);
  showModals(state.modals);
};

// Where the latest news is, or else the DM with the app.
function landing(channels, tab) {
  const ids = Object.keys(channels);
  const dm = ids.find((id) => channels[id].kind === "im");
  return tab ? dm : ids.reduce((best, id) => (channels[id].latest > channels[best].latest ? id : best), dm);
}

const title = (channel, { users, bot }) =>
  channel.kind === "im" ? users[bot].name : `${channel.kind === "group" ? "🔒" : "#"} ${channel.name}`;

function drawSidebar(state, place) {
  const people = Object.keys(state.users).filter((id, i) => id !== state.bot && (i <= PEOPLE_SHOWN || id === place.as));
  sync($("#people"), people.map((id) => [id, id === place.as]), ([id, current]) => {
    const onclick = () => go({ as: id, channel: null, thread: null, tab: null });
    return el("button", { "data-user": id, "aria-current": String(current), onclick }, state.users[id].name);
  });
  const unread = (id) => state.channels[id].latest > (read[[place.as, id]] ?? "");
  const rows = Object.keys(state.channels).map((id) => [id, id === place.channel, unread(id)]);
  sync($("#channels"), rows, ([id, current, news]) => {
    const attributes = { "data-channel": id, "aria-current": String(current) };
    const onclick = () => go({ channel: id, thread: null, tab: null });
    return el(`button.${news ? "unread" : ""}`, { ...attributes, onclick }, title(state.channels[id], state));
  });
}

function drawChannel(state, place) {
  const channel = state.channels[place.channel];
  const tab = channel.kind === "im" ? (place.tab ?? "messages") : null;
  const name = title(channel, state);
  $("#title").textContent = channel.bot ? name : `${name} (the app is not in this channel)`;
  $("#composer textarea").placeholder = `Message ${name}`;
  $("#tabs").hidden = !tab;
  for (const other of ["home", "messages"]) $(`#tab-${other}`).setAttribute("aria-current", other === tab);
  $("#home").hidden = tab !== "home";
  $("#messages").hidden = $("#composer").hidden = tab === "home";
  if (tab && openTab !== place.as + tab) act({ kind: "tab", tab });
  openTab = place.as + tab;

  const view = state.home?.id;
  sync($("#home"), state.home?.blocks ?? [], (data) => block(data, { view }), (data) => view + JSON.stringify(data));
  const roots = state.threads.map((thread) => ({ ...thread[0], replies: thread.length - 1, open: thread === openThread }));
  showMessages($("#messages"), roots, [place.as, place.channel, tab].join());
}

function drawThread({ threads }, { as, thread, tab }) {
  const wanted = (messages) => (thread ? messages[0].ts === thread : messages.length > 1);
  openThread = tab === "home" ? null : threads.findLast(wanted);
  $("aside").hidden = !openThread;
  showMessages($("#thread"), openThread ?? [], as + openThread?.[0].ts);
}

async function poll() {
  await session.refresh().catch((error) => {
    console.error(error);
    toast("The sandbox is not answering. Is it still running?");
  });
  setTimeout(poll, 500);
}

composer($("#composer"));
composer($("#thread-composer"), () => openThread[0].ts);
$("#tab-home").onclick = () => go({ tab: "home" });
$("#tab-messages").onclick = () => go({ tab: null });
$("#close-thread").onclick = () => go({ thread: "none" });
session.place = { as: FIRST_PERSON, ...Object.fromEntries(new URLSearchParams(location.search)) };
poll();
