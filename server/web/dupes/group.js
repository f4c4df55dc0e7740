// One group of copies, as a card.

import { urlOf } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { button, icon } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { baseName, bytes, counted, folderName, pixels } from "../lib/format.js";
import { compare, relationOf } from "./compare.js";

/**
 * A path a line, the one to keep first. One that would spill onto another line is quoted.
 * @param {Group} group
 */
export function listOf({ files }) {
  return files
    .map(({ name }) => `${/\p{Cc}/u.test(name) ? JSON.stringify(name) : name}\n`)
    .join("");
}

/**
 * @param {Group} group
 * @param {Copy} file
 * @param {number} index
 */
function fileCard(group, file, index) {
  const image = h("img", { src: urlOf(file.item, "thumbnail"), alt: "", loading: "lazy" });
  const relation = relationOf(file);
  const badge = h(
    "span",
    { class: index ? "badge" : "badge keep" },
    !index && icon("check"),
    relation,
  );
  const label = `Compare ${baseName(file.name)}: ${relation}`;
  return h(
    "li",
    { title: file.name },
    h("button", { "aria-label": label, onclick: () => compare(group, index || 1) }, image, badge),
    h("strong", {}, baseName(file.name)),
    h("small", { class: "folder" }, h("bdi", {}, folderName(file.name))),
    h(
      "small",
      {},
      [pixels(file), bytes(file.bytes)].filter(Boolean).join(" · "),
      file.offline && " · its drive is away",
    ),
  );
}

/**
 * @param {Group} group
 * @param {() => unknown} dismiss
 */
export function groupCard(group, dismiss) {
  const { files, waste, why } = group;
  const title = counted(files.length, "file") + (waste ? ` · ${bytes(waste)} in copies` : "");
  const actions = [
    button("Compare", () => compare(group, 1), "flip"),
    button("Copy paths", () => copy(listOf(group), counted(files.length, "path")), "copies"),
    button("Not duplicates", dismiss, "close"),
  ];
  return h(
    "article",
    { class: "group" },
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, title), h("small", {}, `Keep the first: ${why}.`)),
      h("div", { class: "row" }, ...actions),
    ),
    h("ul", {}, ...files.map((file, n) => fileCard(group, file, n))),
  );
}
