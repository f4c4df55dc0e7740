// What is known of an item: the words that matched, tags, metadata and files.

import { hrefOfQuery } from "../lib/address.js";
import { urlOf } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { KINDS, icon, iconButton } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { baseName, bytes, capital, clock, folderName, moment, pixels } from "../lib/format.js";
import { isoDay, period } from "../search/dates.js";
import { tagEditor } from "./tags.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/**
 * @param {string} title
 * @param {Child[]} content none leaves the section out
 */
function section(title, content) {
  return content.length > 0 && h("section", {}, h("h3", {}, title), ...content);
}

/**
 * @param {import("../lib/controls.js").Icon} sign
 * @param {Child} main
 * @param {Child[]} notes
 */
function fact(sign, main, ...notes) {
  const lines = notes.map((note) => note && h("small", {}, note));
  return h("div", { class: "fact" }, icon(sign), h("div", {}, main, ...lines));
}

/** @param {WordMatch} match */
export function matchedWords({ words, source, context }) {
  if (source === "meaning")
    return fact("spark", "Found by meaning", "None of its own words matched.");
  const [before, ...after] = context.split(words);
  const parts = after.length
    ? [before, h("mark", {}, words), after.join(words)]
    : [h("mark", {}, words)];
  return fact("check", h("span", {}, ...parts), capital(source));
}

/** @param {Item} item */
function facts({ date, dated, camera, rating, kind, format, duration, ...size }) {
  const when = h("a", { href: hrefOfQuery(period(isoDay(date))) }, moment(date));

  const extent = [
    (kind === "image" || kind === "video") && pixels(size),
    duration && clock(duration),
  ];
  return [
    fact("calendar", when, !dated && "When the file was last changed"),
    fact(KINDS[kind].sign, [format.toUpperCase(), ...extent].filter(Boolean).join(" · ")),
    camera && fact("camera", h("a", { href: hrefOfQuery({ camera }) }, camera)),
    Boolean(rating) && fact("spark", rating && rating > 0 ? "★".repeat(rating) : "Rejected"),
  ];
}

/** @param {Item["files"][number]} file */
function fileRow({ name, item, offline, bytes: size }) {
  const link = offline
    ? baseName(name)
    : h("a", { href: urlOf(item, "file"), download: "" }, baseName(name));
  const folder = h("a", { href: hrefOfQuery({ in: folderName(name) }) }, folderName(name));
  const row = fact(
    offline ? "offline" : "folder",
    link,
    folder,
    bytes(size) + (offline ? " · its drive is away" : ""),
  );
  row.append(iconButton("copies", "Copy the path", () => copy(name, "the path")));
  return row;
}

/**
 * @param {Item} item
 * @param {Entry | undefined} entry
 */
export function describe(item, entry) {
  const sources = [...new Set(item.labels.map(({ source }) => source))].filter(
    (source) => !/^(file|folder)/.test(source),
  );
  const textsOf = (/** @type {string} */ from) =>
    item.labels.filter(({ source }) => source === from).map(({ text }) => text);
  const words = sources.map((source) =>
    h("p", {}, textsOf(source).join(" · "), h("small", {}, capital(source))),
  );
  return [
    section("Matched", entry?.matches?.map(matchedWords) ?? []),
    section("Tags", [tagEditor(item)]),
    section("Details", facts(item)),
    section("Words", words),
    section(item.files.length > 1 ? `${item.files.length} files` : "File", item.files.map(fileRow)),
  ];
}
