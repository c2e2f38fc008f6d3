// What a click or a drawn box means, for each tool.

import { askForAxis } from "./axis-dialog.js";
import { focusTick } from "./axis-list.js";
import { edit, selectLastSeries } from "./edits.js";
import { go } from "./navigation.js";
import { notify } from "./notices.js";
import { panelAt, pointsIn, tickAt } from "./picking.js";
import { currentPanel, currentSeries, pointAt, select, state, update } from "./state.js";

export const TOOLS = {
  select: {
    name: "Select",
    key: "v",
    hint: "Drag a point, or nudge it with the arrow keys. Shift-drag selects several. Scroll to zoom, drag to pan.",
    click: selectTickOrPanel,
    box: ({ from, to }) => select(pointsIn([...from, ...to])),
  },
  add: {
    name: "Add point",
    key: "p",
    hint: "Click to add points to the series. Escape stops.",
    click: addPoint,
  },
  end: {
    name: "Error bar",
    key: "e",
    hint: "Click where an error bar of the selected point ends.",
    click: placeEnd,
  },
  trace: {
    name: "Trace",
    key: "t",
    hint: "Click a missed series, where it stands alone.",
    click: trace,
  },
  match: {
    name: "Match",
    key: "m",
    hint: "Click a marker that stands alone, in the plot or the legend, to find all like it. Escape stops.",
    click: match,
  },
  bins: {
    name: "Bins",
    key: "h",
    hint: "Click the two top corners of one bin of a histogram.",
    click: markBin,
  },
  follow: {
    name: "Follow",
    key: "l",
    hint: "Click along a line to redraw the curve there; between clicks it follows the ink. Escape stops.",
    click: follow,
  },
  axis: {
    name: "Set axis",
    key: "x",
    hint: "Click two ticks of one axis, far apart.",
    click: markAxis,
  },
  frame: {
    name: "Plot area",
    key: "f",
    hint: "Drag a box around this panel's plot area. Only what lies in it is traced.",
    box: (corners) => edit("set-frame", corners).then(putDown),
  },
  without: {
    name: "Leave out",
    key: "w",
    hint: "Drag a box around a legend, note or inset that misleads; the panel is read again without it.",
    box: (corners) => edit("leave-out", corners).then(putDown),
  },
  panel: {
    name: "Add panel",
    key: "b",
    hint: "Drag a box around a missed panel, with its tick labels.",
    box: (corners) => edit("add-panel", corners).then(putDown),
  },
};

export const canUse = (tool) => tool === "select" || tool === "panel" || Boolean(currentPanel());

export function pickUp(tool, target = null) {
  if (canUse(tool)) update({ tool, target, gesture: null });
}

export const putDown = () => pickUp("select");

function selectTickOrPanel(place) {
  const [tick, panel] = [tickAt(place), panelAt(place)];
  select([]);
  if (tick) focusTick(tick.name, tick.index);
  else if (panel >= 0 && panel !== state.panel) go({ ...state, figure: state.sheet.figure, panel });
}

async function addPoint(at) {
  const { target } = state;
  const starts = Boolean(target) || (!currentSeries() && state.series === 0);
  const series = starts ? currentPanel().series.length : state.series;
  // Clicks that follow before the answer go to the series that this one starts.
  update({ target: null, series });
  if (!(await edit("add-point", starts ? { at, kind: target?.kind } : { at, series }))) return;
  const isNew = ({ pixel }) => Math.hypot(pixel[0] - at[0], pixel[1] - at[1]) < 0.01;
  select([[series, currentPanel().series[series].points.findIndex(isNew)]]);
}

function placeEnd([x, y]) {
  if (state.selection.length !== 1) return notify("Select the point first.");
  const [point] = state.selection;
  const [column, row] = pointAt(point).pixel;
  const isLevel = Math.abs(x - column) > Math.abs(y - row);
  edit("place-end", { point, side: isLevel ? "x" : "y", pixel: isLevel ? x : y });
}

async function trace(at) {
  const series = state.target?.series;
  if (!(await edit("trace", { at, series }))) return;
  if (series === undefined) selectLastSeries();
  else putDown();
}

async function match(at) {
  const count = currentPanel().series.length;
  if ((await edit("match", { at })) && currentPanel().series.length > count) selectLastSeries();
}

async function markBin(to) {
  const from = state.gesture?.from;
  update({ gesture: from ? null : { kind: "clicks", from: to } });
  if (!from || !(await edit("bins", { from, to }))) return;
  putDown();
  selectLastSeries();
}

async function follow(to) {
  const from = state.gesture?.from;
  update({ gesture: { kind: "clicks", from: to } });
  if (!from) return;
  const starts = Boolean(state.target) || currentSeries()?.kind !== "curve";
  if (!(await edit("follow", { from, to, series: starts ? null : state.series }))) {
    update({ gesture: { kind: "clicks", from } });
  } else if (starts) {
    update({ target: null });
    selectLastSeries();
  }
}

async function markAxis(place) {
  if (!state.gesture) return update({ gesture: { kind: "clicks", from: place } });
  const { from } = state.gesture;
  update({ gesture: { kind: "clicks", from, to: place } });
  const order = await askForAxis(from, place);
  update({ gesture: null });
  if (order && (await edit("set-axis", order))) putDown();
}
