// The list of keys.

import { iconButton } from "../lib/controls.js";
import { h, onKeys } from "../lib/dom.js";

const KEYS = [
  ["/", "Type words"],
  ["G", "Go to the pictures"],
  ["← ↑ ↓ →", "Move among them"],
  ["Enter", "Open the large view"],
  ["M", "More like this"],
  ["L", "Less like this"],
  ["B", "Search for a box in it"],
  ["W", "Why this match"],
  ["T", "Add a tag"],
  ["I", "Show or hide the details"],
  ["Space", "Flip between two duplicates"],
  ["Esc", "Close"],
];

const rows = KEYS.flatMap(([keys, action]) => [
  h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, key))),
  h("dd", {}, action),
]);

/** @type {HTMLDialogElement} */
export const help = h(
  "dialog",
  { class: "help", "aria-label": "Keys" },
  h(
    "header",
    {},
    h("h2", {}, "Keys"),
    iconButton("close", "Close", () => help.close()),
  ),
  h("dl", {}, ...rows),
);

onKeys(document.documentElement, { "?": () => help.open || help.showModal() });
