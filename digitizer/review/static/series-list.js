// The panel's series: choose, rename, trace anew, merge and delete.

import { button, byId, element, field, fill, menu } from "./dom.js";
import { edit } from "./edits.js";
import { colorOf } from "./painting.js";
import { currentPanel, state, update, watch } from "./state.js";
import { pickUp } from "./tools.js";

const KINDS = [["points"], ["curve"], ["bars"]];
const TOOL = { className: "plain tool" };

export const seriesChoices = (except) =>
  currentPanel()
    .series.map(({ name }, number) => [String(number), name])
    .filter((_, number) => number !== except);

function line(one, series) {
  const dot = element("i", { className: "dot" });
  dot.style.background = colorOf(one);
  const label = `series ${series + 1}`;
  const others = seriesChoices(series);
  const merge = (to) => edit("merge-series", { series: [series], to: Number(to) });
  const choose = () => series !== state.series && update({ series, selection: [], end: null });
  return element(
    "div",
    { className: "row", onpointerdown: choose },
    dot,
    field(`Name of ${label}`, one.name, (text) => edit("rename-series", { series, text }), {
      className: "plain wide",
      title: one.name,
      onfocus: choose,
    }),
    button("Retrace", () => pickUp("trace", { series }), {
      ...TOOL,
      title: "Then click it in the picture",
    }),
    others.length > 0 &&
      menu(`Merge ${label}`, [["", "Merge"], ...others], "", merge, {
        className: "plain tool merge",
      }),
    button("✕", () => edit("delete-series", { series: [series] }), {
      ...TOOL,
      "aria-label": `Delete ${label}`,
    }),
  );
}

function starter() {
  const choices = [["", "New series by hand"], ...KINDS, ["follow", "curve, following a line"]];
  const start = (kind) => pickUp(kind === "follow" ? "follow" : "add", { kind });
  return menu("New series", choices, "", start, { className: "plain quiet" });
}

function matcher() {
  return button("Match legend", () => edit("match-legend"), {
    className: "plain quiet",
    title: "Find the markers of each legend entry anew",
    disabled: !currentPanel(),
  });
}

/** Stray ink comes as series without a name, often many. */
function sweeper(all) {
  const series = [...all.keys()].filter((number) => /^series \d+$/.test(all[number].name));
  const sweep = () => edit("delete-series", { series });
  return (
    series.length > 1 &&
    button(`Delete ${series.length} unnamed`, sweep, { className: "plain quiet" })
  );
}

/** The menus of the series whose points the table shows. */
export function seriesMenus({ kind, axis }) {
  const { series } = state;
  const sides = [
    ["y", "left axis"],
    ["y2", "right axis"],
  ];
  const plain = { className: "plain" };
  const models = seriesChoices(series);
  const align = (to) => edit("align-series", { series, to: Number(to) });
  return [
    models.length > 0 &&
      menu("Same x as", [["", "Same x as"], ...models], "", align, { className: "plain short" }),
    menu("Kind", KINDS, kind, (kind) => edit("set-kind", { series, kind }), plain),
    currentPanel().axes.y2 &&
      menu("Axis", sides, axis, (axis) => edit("set-series-axis", { series, axis }), plain),
  ];
}

watch(["sheet", "panel"], () => {
  const all = currentPanel()?.series ?? [];
  fill(
    byId("series"),
    all.map(line),
    element("div", { className: "buttons" }, starter(), matcher(), sweeper(all)),
  );
});
watch(["sheet", "panel", "series"], () => {
  byId("series")
    .querySelectorAll(".row")
    .forEach((row, series) => {
      row.setAttribute("aria-current", series === state.series);
      if (series === state.series) row.scrollIntoView({ block: "nearest" });
    });
});
