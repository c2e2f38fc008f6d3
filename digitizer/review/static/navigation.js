// Goes from panel to panel. The address remembers the place, for a reload.

import { get, inTurn, request } from "./server.js";
import { state, update, watch } from "./state.js";

const URGENCY = ["failed", "review", "empty", "ok", "reviewed"];
export const isDoubtful = ({ status }) => status === "failed" || status === "review";

/** Every panel, and every figure without one, the doubtful ones first. */
export function entries() {
  const all = state.documents.flatMap(({ source, figures }, document) =>
    figures.flatMap(({ figure, name: figureName, panels }) =>
      (panels.length ? panels : [{ name: "No chart found", status: "empty" }]).map(
        ({ name, status }, panel) => ({
          document,
          figure,
          panel,
          name,
          status,
          source,
          figureName,
        }),
      ),
    ),
  );
  return all.sort((one, other) => URGENCY.indexOf(one.status) - URGENCY.indexOf(other.status));
}

export const isCurrent = ({ document, figure, panel }) =>
  document === state.document && figure === state.sheet?.figure && panel === state.panel;

export const figureAddress = (document, figure) => `documents/${document}/figures/${figure}`;

export async function load({ document, figure, panel }) {
  await show(document, await get(figureAddress(document, figure)), panel);
}

export const go = (entry) => inTurn(() => load(entry));

export function step(by) {
  return inTurn(async () => {
    const all = entries();
    if (all.length) await load(all.at((all.findIndex(isCurrent) + by) % all.length));
  });
}

/** Puts a figure on the page, keeping as much of the selection as still applies. */
export async function show(document, sheet, wanted) {
  const isSameFigure = document === state.document && sheet.figure === state.sheet?.figure;
  const picture = isSameFigure ? state.picture : await pictureOf(document, sheet.figure);
  const panel = Math.max(Math.min(wanted, sheet.panels.length - 1), 0);
  const stays = isSameFigure && panel === state.panel;
  const series = sheet.panels[panel]?.series ?? [];
  const keepsPoints = stays && counts(series) === counts(state.sheet.panels[panel]?.series ?? []);
  update({
    documents: state.documents.with(document, sheet.summary),
    document,
    sheet,
    picture,
    panel,
    series: stays ? Math.max(Math.min(state.series, series.length - 1), 0) : 0,
    ...(keepsPoints ? {} : { selection: [], end: null, hovered: null }),
    ...(stays ? {} : { tool: "select", target: null, gesture: null }),
  });
}

const counts = (series) => series.map(({ points }) => points.length).join();

async function pictureOf(document, figure) {
  const response = await request(`${figureAddress(document, figure)}/picture`);
  return createImageBitmap(await response.blob());
}

export function resume() {
  return inTurn(async () => {
    update({ documents: await get("documents") });
    const all = entries();
    const entry = all.find((one) => hashOf(one) === location.hash) ?? all[0];
    if (entry) await load(entry);
  });
}

const hashOf = ({ document, figure, panel }) => `#${document}.${figure}.${panel}`;

watch(["sheet", "panel"], () => {
  history.replaceState(null, "", hashOf({ ...state, figure: state.sheet.figure }));
});
