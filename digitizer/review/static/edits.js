// Asks the server for edits. It computes every value, and saves before it answers.

import { entries, isDoubtful, load, show } from "./navigation.js";
import { notify } from "./notices.js";
import { inTurn, post } from "./server.js";
import { currentPanel, pointAt, select, state, update } from "./state.js";

const SLOW = {
  trace: "Tracing…",
  match: "Matching…",
  "match-legend": "Matching…",
  bins: "Reading the bins…",
  "leave-out": "Reading the panel…",
  follow: "Following the line…",
  "add-panel": "Reading the panel…",
  "read-again": "Reading the panel…",
  "set-axis": "Setting the axis…",
};

/** Resolves to true if the edit was made. `details` may be a function, called when its turn comes. */
export function edit(action, details = {}) {
  const {
    document,
    panel,
    sheet: { figure },
  } = state;
  return inTurn(async () => {
    if (document !== state.document) return false;
    const given = typeof details === "function" ? details() : details;
    const order = { action, revision: state.sheet.revision, figure, panel, ...given };
    try {
      const sheet = await post(`documents/${document}/edits`, JSON.stringify(order));
      await show(document, sheet, sheet.panel);
      return true;
    } catch (error) {
      await load({ document, figure, panel }); // takes back whatever was shown ahead of the answer
      throw error;
    }
  }, SLOW[action]);
}

export async function accept() {
  if (!currentPanel() || !(await edit("accept"))) return;
  const next = entries().find(isDoubtful);
  if (next) await inTurn(() => load(next));
  else notify("Accepted. No doubtful panel is left.");
}

/** Moves the selected points, or the selected end of an error bar. */
export function moveSelection(by) {
  const { selection, end } = state;
  if (!end) return edit("move-points", { points: selection, by });
  return edit("place-end", () => {
    const now = pointAt(selection[0]).ends.find((one) => sameEnd(one, end)) ?? end;
    return { point: selection[0], side: end.side, pixel: now.pixel + by[end.side === "x" ? 0 : 1] };
  });
}

export function deleteSelection() {
  const { selection, end } = state;
  select([]);
  if (end) edit("set-end", { point: selection[0], side: end.side, end: end.end, text: "" });
  else if (selection.length) edit("delete-points", { points: selection });
}

export const sameEnd = (one, other) => one.side === other?.side && one.end === other?.end;

export function selectLastSeries() {
  update({ series: currentPanel().series.length - 1, selection: [], end: null });
}
