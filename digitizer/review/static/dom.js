// Builds elements. Text goes in as text nodes only, so a label can never become markup.

export const byId = (id) => document.getElementById(id);

/** Names with a dash are attributes, and the others properties. Children that are falsy are left out. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  node.append(...children.flat().filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  return node;
}

export const button = (text, onclick, properties = {}) =>
  element("button", { onclick, ...properties }, text);

/** A text box that hands over its text on Enter or on leaving, and gives it up on Escape. */
export function field(label, text, commit, properties = {}) {
  const input = element("input", { "aria-label": label, defaultValue: text ?? "", ...properties });
  input.spellcheck = false;
  input.onblur = () => {
    if (input.value === input.defaultValue || !document.hasFocus()) return;
    input.defaultValue = input.value;
    commit(input.value);
  };
  input.onkeydown = ({ key }) => {
    if (key === "Escape") input.value = input.defaultValue;
    if (key === "Escape" || key === "Enter") input.blur();
  };
  return input;
}

export const options = (choices) =>
  choices.map(([value, text]) => element("option", { value }, text ?? value));

/** `choices` are [value, text] pairs. The empty value is a prompt that cannot be chosen. */
export function menu(label, choices, value, choose, properties = {}) {
  const select = element("select", { "aria-label": label, value, ...properties }, options(choices));
  for (const option of select.options) option.hidden = option.value === "";
  select.onchange = () => {
    select.blur();
    choose(select.value);
  };
  return select;
}

/** Replaces a part of the page. Whoever is typing in it keeps their place and their text. */
export function fill(parent, ...children) {
  const old = parent.querySelector("input:focus");
  const selection = old && [old.selectionStart, old.selectionEnd];
  if (old) old.onblur = null;
  parent.replaceChildren(...children.flat().filter(Boolean));
  const twin = old && parent.querySelector(`input[aria-label="${old.getAttribute("aria-label")}"]`);
  if (!twin) return;
  twin.focus({ preventScroll: true });
  if (old.value !== old.defaultValue) twin.value = old.value;
  twin.setSelectionRange(...selection);
}
