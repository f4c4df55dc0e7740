// The search bar: the chips, a field for words with its suggestions, and a button for each tool.

import { go, hrefOfQuery } from "../lib/address.js";
import { icon, iconButton } from "../lib/controls.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { hasMethod, onLibrary } from "../lib/library.js";
import { chips, removeLastChip } from "./chips.js";
import { toolButton } from "./panel.js";
import { pickPicture } from "./pictures.js";
import { suggestionsFor } from "./suggestions.js";

const list = h("ul", {
  id: "suggestions",
  role: "listbox",
  "aria-label": "Suggestions",
  hidden: true,
});
const field = h("input", {
  id: "words",
  role: "combobox",
  autocomplete: "off",
  enterKeyHint: "search",
  "aria-label": "Search by words",
  "aria-controls": list.id,
  "aria-expanded": false,
  oninput: () => suggest(field.value),
  onfocus: () => suggest(field.value),
  onblur: () => suggest(""),
});

/** @type {import("./suggestions.js").Suggestion[]} */
let suggestions = [];
let chosen = 0;

/** @param {number} n */
function choose(n) {
  chosen = (n + suggestions.length) % suggestions.length;
  [...list.children].forEach((row, m) => row.setAttribute("aria-selected", String(m === chosen)));
  field.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
}

/** @param {number} n */
function accept(n) {
  if (!suggestions[n]) return;
  const { changes } = suggestions[n];
  suggest((field.value = ""));
  go(hrefOfQuery(changes));
}

/** @param {string} text */
function suggest(text) {
  suggestions = text.trim() ? [...suggestionsFor(text.trim())] : [];
  const rows = suggestions.map(({ sign, label, note }, n) => {
    const properties = { id: `suggestion-${n}`, role: "option", onclick: () => accept(n) };
    return h("li", properties, sign, h("span", {}, label), h("small", {}, note));
  });
  fill(list, ...rows).hidden = !rows.length;
  field.setAttribute("aria-expanded", String(!list.hidden));
  choose(0);
}

// A press on the list must not take the focus, whose loss closes it.
list.addEventListener("mousedown", (event) => event.preventDefault());

onKeys(field, {
  Enter: () => accept(chosen),
  ArrowDown: () => (list.hidden ? false : choose(chosen + 1)),
  ArrowUp: () => choose(chosen - 1),
  Backspace: (event) => (field.value || event.repeat ? false : removeLastChip()),
  Escape: () => (field.value ? suggest((field.value = "")) : field.blur()),
});
onKeys(document.documentElement, { "/": () => field.focus() });

onLibrary(() => {
  const words = hasMethod("clip") ? "Describe a scene" : "Search by words";
  field.placeholder = matchMedia("(width < 800px)").matches
    ? words
    : `${words}, or drop a picture here`;
});

const tools = h(
  "div",
  { class: "tools" },
  iconButton("image", "Search by a picture", pickPicture),
  toolButton("color"),
  toolButton("sketch"),
  toolButton("options"),
);

export const bar = h(
  "div",
  { class: "bar", role: "search" },
  icon("search"),
  h("div", { class: "query" }, chips, field),
  tools,
  list,
);
