// The active series' points. Only the rows in sight exist, so a series may be of any length.

import { button, byId, element, field, fill, menu } from "./dom.js";
import { deleteSelection, edit } from "./edits.js";
import { seriesChoices, seriesMenus } from "./series-list.js";
import { currentPanel, currentSeries, samePlace, select, state, update, watch } from "./state.js";
import { reveal } from "./viewport.js";

const [scroller, table] = [byId("scroller"), byId("table")];
const ROW_HEIGHT = 24;
const SPARE_ROWS = 10;
const ENDS = ["x", "y"].flatMap((side) => ["low", "high"].map((end) => ({ side, end })));

const endOf = (point, { side, end }) =>
  point.ends.find((one) => one.side === side && one.end === end);

function row(point, index, ends) {
  const place = [state.series, index];
  const cell = (name, text, commit) => {
    const input = field(`${name} of point ${index + 1}`, text, commit, {
      className: "plain",
      readOnly: true,
    });
    // One click selects the row and leaves the keys to the picture; a second one edits.
    input.ondblclick = () => Object.assign(input, { readOnly: false }).select();
    return element("td", {}, input);
  };
  const choose = () => {
    select([place]);
    reveal(point.pixel);
  };
  return element(
    "tr",
    {
      "data-index": index,
      onpointerdown: choose,
      onpointerenter: () => update({ hovered: place }),
    },
    ["x", "y"].map((side) =>
      cell(side, point[side], (text) => edit("set-value", { point: place, side, text })),
    ),
    ends.map((which) =>
      cell(`${which.side} ${which.end}`, endOf(point, which)?.value, (text) =>
        edit("set-end", { point: place, ...which, text }),
      ),
    ),
    element("td", {}, point.origin),
  );
}

function spacer(rows) {
  const filler = element("tr");
  filler.style.height = `${rows * ROW_HEIGHT}px`;
  return filler;
}

function render() {
  const series = currentSeries();
  if (!series) return fill(table);
  const { points } = series;
  const { axes } = currentPanel();
  const ends = ENDS.filter((which) => points.some((point) => endOf(point, which)));
  const names = [
    axes.x?.title ?? "x",
    axes[series.axis]?.title ?? "y",
    ...ends.map(({ side, end }) => `${side} ${end}`),
    "origin",
  ];
  const first = Math.min(
    Math.max(Math.floor(scroller.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0),
    points.length,
  );
  const shown = points.slice(first, first + innerHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
  fill(
    table,
    element(
      "thead",
      {},
      element(
        "tr",
        {},
        names.map((name) => element("th", { title: name }, name)),
      ),
    ),
    element(
      "tbody",
      {},
      spacer(first),
      shown.map((point, index) => row(point, first + index, ends)),
      spacer(points.length - first - shown.length),
    ),
  );
  markRows();
}

function markRows() {
  const selected = new Set(
    state.selection.filter(([series]) => series === state.series).map(([, index]) => index),
  );
  for (const line of table.querySelectorAll("[data-index]")) {
    const index = Number(line.dataset.index);
    line.setAttribute("aria-selected", selected.has(index));
    line.classList.toggle("hovered", samePlace([state.series, index], state.hovered));
  }
}

function scrollToSelection() {
  if (!state.selection.length) return;
  const top = state.selection[0][1] * ROW_HEIGHT;
  const room = scroller.clientHeight - 2 * ROW_HEIGHT; // less the heading and the row itself
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top - room), top);
}

function renderCaption() {
  const [series, { selection, end }] = [currentSeries(), state];
  const caption = (text) => element("span", { className: "quiet wide" }, text);
  if (!series) return fill(byId("selection"));
  if (!selection.length)
    return fill(byId("selection"), caption(`${series.points.length} points`), seriesMenus(series));
  const choices = [["", "Move to"], ...seriesChoices(), ["new", "a new series"]];
  const reassign = (to) =>
    edit("reassign-points", { points: selection, to: to === "new" ? null : Number(to) });
  fill(
    byId("selection"),
    caption(end ? "End of an error bar" : `${selection.length} selected`),
    !end && menu("Move to series", choices, "", reassign, { className: "plain short" }),
    button("Delete", deleteSelection, { className: "plain" }),
  );
}

watch(["sheet", "panel", "series"], render);
watch(["sheet", "panel", "series", "selection", "end"], renderCaption);
watch(["selection", "hovered"], markRows);
watch(["selection"], scrollToSelection);
scroller.onscroll = render;
scroller.onpointerleave = () => update({ hovered: null });
