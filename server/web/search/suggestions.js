// What typed text may mean: words, a category, a date or a colour.

import { icon } from "../lib/controls.js";
import { library } from "../lib/library.js";
import { allBut } from "./clues.js";
import { describeDates, firstDay, period } from "./dates.js";
import { PALETTE, swatch } from "./palette.js";

/**
 * @typedef {object} Suggestion
 * @property {Node} sign
 * @property {string} label
 * @property {string} note
 * @property {import("../lib/address.js").Changes} changes
 */

const MOST_CATEGORIES = 6;

/** @param {string} text without case or accents */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} text */
export function categoriesWith(text) {
  const wanted = plain(text.trim());
  return library.categories.filter(({ name }) => plain(name).includes(wanted));
}

/** @param {Category} category */
export function categoryIcon(category) {
  return icon(category.sources.every((source) => source === "folder") ? "folder" : "tag");
}

/**
 * The first is always to search for the words.
 * @param {string} text
 * @returns {Generator<Suggestion>}
 */
export function* suggestionsFor(text) {
  const words = [...allBut("text", text), text];
  yield { sign: icon("search"), label: text, note: "Words", changes: { text: words } };
  if (/^(19|20)\d\d(-\d\d){0,2}$/.test(text) && firstDay(text)) {
    const dates = period(text);
    const label = describeDates(dates.after, dates.before);
    yield { sign: icon("calendar"), label, note: "Date", changes: dates };
  }
  const color = /^#([\da-f]{3}){1,2}$/i.test(text) ? text : PALETTE.get(plain(text));
  if (color) yield { sign: swatch(color), label: text, note: "Colour", changes: { color } };
  for (const category of categoriesWith(text).slice(0, MOST_CATEGORIES)) {
    const { name, items } = category;
    const note = items.toLocaleString();
    yield { sign: categoryIcon(category), label: name, note, changes: { category: name } };
  }
}
