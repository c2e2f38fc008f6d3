// Asks for the values at the two clicks that set an axis.

import { SCALES } from "./axis-list.js";
import { byId, fill, options } from "./dom.js";
import { currentPanel } from "./state.js";

const dialog = byId("axis-dialog");

/** Resolves to the details of the edit, or to null if it is cancelled. */
export async function askForAxis(from, to) {
  const isLevel = Math.abs(to[0] - from[0]) > Math.abs(to[1] - from[1]);
  const {
    box: [left, , right],
    axes,
  } = currentPanel();
  const upright = axes.y && from[0] > (left + right) / 2 ? "y2" : "y";
  byId("axis-heading").textContent = isLevel ? "The x axis" : "The y axis";
  byId("axis-values").value = "";
  fill(byId("axis-scale"), options([["", "from the values"], ...SCALES]));
  byId("axis-scale").value = axes[isLevel ? "x" : upright]?.scale === "log" ? "log" : "";
  byId("axis-side").hidden = isLevel;
  byId("axis-name").value = upright;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) return null;
  const typed = byId("axis-values").value;
  return {
    from,
    to,
    axis: isLevel ? "x" : byId("axis-name").value,
    texts: typed.split(typed.includes(";") ? ";" : ","),
    scale: byId("axis-scale").value || null,
  };
}
