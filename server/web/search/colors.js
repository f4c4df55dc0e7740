// The tool for searching by colours, each with its share of the picture if the user gives one.

import { address, go, hrefOfQuery } from "../lib/address.js";
import { iconButton } from "../lib/controls.js";
import { h, refill } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { withoutWeight } from "./clues.js";
import { nameOfColor, palette, swatch } from "./palette.js";

/** @typedef {{color: string, percent: number}} Share a percent of 0 leaves it open */

/**
 * @param {string} clue as in "navy:60%,#fc0"
 * @returns {Share[]}
 */
export function readColors(clue) {
  return withoutWeight(clue)
    .split(",")
    .filter(Boolean)
    .map((part) => {
      const [color, share = "0"] = part.split(":");
      const number = parseFloat(share);
      return { color, percent: share.includes("%") || number > 1 ? number : 100 * number };
    });
}

const chosen = () => readColors(address().get("color") ?? "");

/** @param {Share[]} shares */
function search(shares) {
  const parts = shares.map(({ color, percent }) => (percent ? `${color}:${percent}%` : color));
  go(hrefOfQuery({ color: parts.join() }));
}

/** @param {string} color */
function toggle(color) {
  const others = chosen().filter((share) => share.color !== color);
  search(others.length < chosen().length ? others : [...others, { color, percent: 0 }]);
}

/** @param {Share} share */
function shareRow({ color, percent }) {
  const name = nameOfColor(color);
  const amount = h("output");
  const slider = h("input", {
    type: "range",
    step: 5,
    value: percent,
    "aria-label": `Share of ${name}`,
  });
  const showAmount = () => (amount.value = slider.valueAsNumber ? `${slider.value}%` : "Auto");
  slider.oninput = showAmount;
  slider.onchange = () =>
    search(
      chosen().map((old) => (old.color === color ? { color, percent: slider.valueAsNumber } : old)),
    );
  showAmount();
  const remove = iconButton("close", `Remove ${name}`, () => toggle(color));
  return h("li", { title: capital(name) }, swatch(color), slider, amount, remove);
}

/** @returns {import("./panel.js").Tool} */
export function colorTool() {
  const colors = palette(toggle);
  const rows = h("ul", { class: "shares" });
  const hint = h(
    "p",
    { class: "hint" },
    "Pick one or more. A slider sets how much of the picture it covers.",
  );
  return {
    element: h("div", { class: "tool" }, colors.element, rows, hint),
    update() {
      colors.mark(chosen().map(({ color }) => color));
      refill(rows, ...chosen().map(shareRow));
    },
  };
}
