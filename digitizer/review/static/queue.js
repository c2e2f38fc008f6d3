// The list of panels at the left.

import { button, byId, element, fill } from "./dom.js";
import { fileName } from "./header.js";
import { entries, go, isCurrent, isDoubtful } from "./navigation.js";
import { state, watch } from "./state.js";
import { STATUS_NAMES } from "./verdict.js";

const WINDOW = 200; // entries on either side of the current one; keys reach the rest

function line(entry) {
  const { name, status, source, figureName } = entry;
  const where = [state.documents.length > 1 && fileName(source), figureName]
    .filter(Boolean)
    .join(", ");
  const parts = [
    element("i", { className: `dot ${status}` }),
    element("span", {}, name),
    element("span", { className: "quiet" }, where || STATUS_NAMES[status]),
  ];
  const title = `${source}: ${name} (${STATUS_NAMES[status]})`;
  return button(parts, () => go(entry), { title, "aria-current": isCurrent(entry) });
}

watch(["documents", "panel"], () => {
  const [queue, all] = [byId("queue"), entries()];
  const doubtful = all.filter(isDoubtful).length;
  const first = Math.max(all.findIndex(isCurrent) - WINDOW, 0);
  queue.hidden = all.length < 2;
  fill(
    queue,
    element("p", { className: "quiet" }, `${doubtful || "None"} of ${all.length} to review`),
    all.slice(first, first + 2 * WINDOW).map(line),
  );
  queue.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
});
