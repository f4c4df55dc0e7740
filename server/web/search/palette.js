// Colours to choose from, as they occur in photographs.

import { h } from "../lib/dom.js";

export const PALETTE = new Map([
  ["red", "#c62828"],
  ["orange", "#ef7d1a"],
  ["yellow", "#f2cb30"],
  ["lime", "#93b83a"],
  ["green", "#3c7a32"],
  ["teal", "#23959b"],
  ["sky", "#86b9e6"],
  ["blue", "#2f66c0"],
  ["navy", "#1b2a55"],
  ["purple", "#7647a8"],
  ["pink", "#ec8fb5"],
  ["brown", "#71492b"],
  ["sand", "#d6bc90"],
  ["white", "#f4f4f2"],
  ["grey", "#888a8c"],
  ["black", "#141414"],
]);

/** @param {string} color as the API takes it */
export function swatch(color) {
  const dot = h("span", { class: "swatch" });
  dot.style.backgroundColor = /^[\da-f]+$/i.test(color) ? `#${color}` : color;
  return dot;
}

/** @param {string} color */
export function nameOfColor(color) {
  return [...PALETTE].find(([, hex]) => hex === color)?.[0] ?? color;
}

/**
 * A button for each colour, and the system's picker for any other.
 * @param {(color: string) => unknown} onPick
 */
export function palette(onPick) {
  const buttons = [...PALETTE].map(([name, value]) =>
    h(
      "button",
      { value, title: name, "aria-label": name, onclick: () => onPick(value) },
      swatch(value),
    ),
  );
  const label = "Another colour";
  const other = h("input", { type: "color", title: label, "aria-label": label });
  other.onchange = () => onPick(other.value);
  const group = { class: "palette", role: "group", "aria-label": "Colours" };
  return {
    element: h("div", group, ...buttons, h("span", { class: "other" }, other)),
    /** @param {string[]} colors */
    mark: (colors) =>
      buttons.forEach((one) =>
        one.setAttribute("aria-pressed", String(colors.includes(one.value))),
      ),
  };
}
