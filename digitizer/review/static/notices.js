// A line at the foot of the page that comes and goes.

import { byId } from "./dom.js";

let timer;

export function notify(message, { isError = false, seconds = isError ? 8 : 2.5 } = {}) {
  const notice = byId("notice");
  notice.textContent = message[0].toUpperCase() + message.slice(1);
  notice.className = isError ? "error" : "";
  notice.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, seconds * 1000);
}

export function dismiss() {
  byId("notice").hidden = true;
}
