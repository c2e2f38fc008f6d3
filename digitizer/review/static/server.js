// Talks to the server, one task at a time and in order. Addresses are relative, so they carry the token.

import { dismiss, notify } from "./notices.js";

const GONE = "digitize is no longer running. Earlier edits are saved; start it again to go on.";

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error(GONE);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: GONE }));
  throw new Error(error);
}

export const get = async (address) => (await request(address)).json();
export const post = async (address, body) =>
  (await request(address, { method: "POST", body })).json();

let last = Promise.resolve();
let waiting = 0;

/** Runs a task after those before it. A failure is shown, and gives `undefined`. */
export function inTurn(task, doing = null) {
  count(1);
  last = last
    .then(async () => {
      if (doing) notify(doing, { seconds: 600 });
      const answer = await task();
      if (doing) dismiss();
      return answer;
    })
    .catch((error) => notify(error.message, { isError: true }))
    .finally(() => count(-1));
  return last;
}

function count(change) {
  waiting += change;
  document.body.classList.toggle("busy", waiting > 0);
}
