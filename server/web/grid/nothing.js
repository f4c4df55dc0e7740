// What to say, and to offer, when a grid has nothing to show.

import { FILTERS, OPTIONS, address, hrefWith, isSearch, only } from "../lib/address.js";
import { button, emptyState, progressBar } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { complaint } from "../lib/format.js";
import { hasMethod, library } from "../lib/library.js";

/**
 * A link that takes parameters out of the query, if it has any of them.
 * @param {string} label
 * @param {string[]} names
 */
function without(label, names) {
  const href = hrefWith(Object.fromEntries(names.map((name) => [name, ""])));
  return String(only(names)) && h("a", { class: "button", href }, label);
}

const startOver = () =>
  location.search && h("a", { class: "button", href: "/" }, "Show everything");

function emptyIndex() {
  if (library.indexing.running) {
    const promise = h("p", {}, "They appear here as they are read, and can be searched at once.");
    return emptyState(
      "image",
      "Looking for pictures…",
      promise,
      progressBar(library.indexing.progress),
    );
  }
  const advice = library.info?.folders.length
    ? "No picture was found in the folders so far. Add another with"
    : "Name a folder, and its pictures appear here. Likeness only ever reads them.";
  return emptyState(
    "image",
    "No pictures yet",
    h("p", {}, advice),
    h("code", {}, "likeness index ~/Pictures"),
  );
}

export function nothingFound() {
  if (!library.info?.items) return emptyIndex();
  const advice = [];
  if (address().has("text"))
    advice.push(h("p", {}, "Words are looked for in names, folders, captions, keywords and tags."));
  if (address().has("text") && !hasMethod("clip"))
    advice.push(
      h("p", {}, "With a model, words also find what is in a picture that has no caption:"),
      h("code", {}, "likeness index --model clip"),
    );
  if (library.indexing.running)
    advice.push(h("p", {}, "Indexing is still under way, so more may turn up."));
  const ways = h(
    "div",
    { class: "row" },
    isSearch() && without("Remove the filters", FILTERS),
    startOver(),
  );
  return emptyState("search", "Nothing matches", ...advice, ways);
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  const ways = [
    button("Try again", retry, "refresh"),
    without("Reset the options", [...OPTIONS, "versus"]),
    startOver(),
  ];
  const reason = h("p", { role: "alert" }, complaint(error));
  return emptyState("warning", "That did not work", reason, h("div", { class: "row" }, ...ways));
}
