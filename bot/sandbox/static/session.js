// Who is looking, at what, and the two calls that the page makes.

import { toast } from "./dom.js";

// `place` mirrors the address: as, channel, thread and tab. With no thread, the latest is shown; "none" shows none.
export const session = { place: {}, state: null, refresh: () => {} };

const ERRORS = {
  dispatch_failed: "The app is not connected, or it failed.",
  operation_timeout: "The app did not answer within 3 seconds.",
  unknown_command: "The app has no such command. Type / to see its commands.",
  cant_invite: "In a channel, type /invite and a name, such as /invite @Rubricate.",
  action_not_found: "That has just changed. Try again.",
};

export const me = () => session.state.users[session.place.as];
export const fileAddress = (id) => `/page/files/${id}?as=${session.place.as}`;

export function go(changes) {
  const entries = Object.entries({ ...session.place, ...changes }).filter(([, value]) => value);
  session.place = Object.fromEntries(entries);
  history.replaceState(null, "", `/?${new URLSearchParams(session.place)}`);
  return session.refresh();
}

// Resolves to the form's errors by block id, or to null if the act failed.
export async function act(details) {
  try {
    const response = await fetch(`/page/act?as=${session.place.as}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(details),
    });
    if (response.status === 413) throw new Error("That is too large for the sandbox.");
    const { error, errors } = await response.json();
    if (error) throw new Error(ERRORS[error] ?? `That did not work: ${error}`);
    await session.refresh();
    return errors;
  } catch (error) {
    toast(error.message);
    return null;
  }
}

export async function uploads(files) {
  const read = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve([file.name, reader.result.split("base64,")[1] ?? ""]);
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(file);
    });
  return { uploads: await Promise.all([...files].map(read)) };
}
