// Each axis's title, unit, scale and ticks.

import { byId, element, field, fill, menu } from "./dom.js";
import { edit } from "./edits.js";
import { currentPanel, watch } from "./state.js";

export const SCALES = ["linear", "log", "date", "category", "other"].map((scale) => [scale]);

const tickLabel = (axis, index) => `${axis} tick ${index + 1}`;

export function focusTick(axis, index) {
  const input = byId("axes").querySelector(`[aria-label="${tickLabel(axis, index)}"]`);
  input.focus();
  input.select();
}

function heading(axis, { title, unit, scale }) {
  const name = (part) => (text) => edit("name-axis", { axis, part, text });
  return element(
    "div",
    { className: "row" },
    element("b", {}, axis),
    field(`${axis} title`, title, name("title"), { className: "plain wide", placeholder: "title" }),
    field(`${axis} unit`, unit, name("unit"), { className: "plain unit", placeholder: "unit" }),
    menu(`${axis} scale`, SCALES, scale, (scale) => edit("set-scale", { axis, scale }), {
      className: "plain",
    }),
  );
}

function tickRow(axis, { ticks }) {
  const fields = ticks.map(({ value, labelled }, tick) => {
    const correct = (text) => edit("correct-tick", { axis, tick, text });
    const input = field(tickLabel(axis, tick), value, correct, {
      className: labelled ? "" : "quiet",
    });
    input.style.width = `${Math.min(value.length, 16) + 2}ch`;
    return input;
  });
  // Upright axes are listed from the bottom up.
  return element("div", { className: "ticks" }, axis === "x" ? fields : fields.reverse());
}

function unread(axis) {
  const advice = element(
    "span",
    { className: "quiet" },
    "Not read. Choose Set axis and click two of its ticks.",
  );
  return element("div", { className: "row" }, element("b", {}, axis), advice);
}

watch(["sheet", "panel"], () => {
  const axes = { x: null, y: null, ...currentPanel()?.axes };
  const parts = ([name, axis]) =>
    axis ? [heading(name, axis), tickRow(name, axis)] : [unread(name)];
  fill(byId("axes"), Object.entries(axes).flatMap(parts));
});
