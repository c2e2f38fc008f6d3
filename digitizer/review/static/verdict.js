// The panel's title, status and warnings, and the buttons that act on all of it.

import { button, byId, element, field, fill } from "./dom.js";
import { accept, edit } from "./edits.js";
import { entries, step } from "./navigation.js";
import { currentPanel, watch } from "./state.js";

export const STATUS_NAMES = {
  ok: "Checked",
  reviewed: "Accepted",
  review: "Needs review",
  failed: "No values",
  empty: "No chart",
};

const NOTHING = "No chart was found. If there is one, choose Add panel and drag a box around it.";

function heading({ title, name, status }) {
  const rename = (text) => edit("name-panel", { text });
  return element(
    "div",
    { className: "row" },
    field("Panel title", title, rename, { className: "plain wide", placeholder: name }),
    element("span", { className: `status ${status}` }, STATUS_NAMES[status]),
  );
}

function commands({ series, status }) {
  const canAccept = series.length > 0 && status !== "reviewed";
  return element(
    "div",
    { className: "buttons" },
    button("Accept", accept, { className: "primary", title: "A", disabled: !canAccept }),
    entries().length > 1 && button("Next", () => step(1), { title: "N" }),
    element("span", { className: "wide" }),
    button("Read again", () => edit("read-again"), {
      title: "Read the series anew, with these axes",
    }),
    button("Delete panel", () => edit("delete-panel")),
  );
}

watch(["sheet", "panel"], () => {
  const panel = currentPanel();
  if (!panel) return fill(byId("verdict"), element("p", {}, NOTHING));
  const warnings = panel.warnings.map(({ message }) => element("li", {}, message));
  fill(
    byId("verdict"),
    heading(panel),
    warnings.length > 0 && element("ul", {}, warnings),
    commands(panel),
  );
});
