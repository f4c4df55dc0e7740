// The API's `after` and `before` name the start of a year, month or day; people name both ends.

import { day, month } from "../lib/format.js";

const DAY = 86400;

/** @param {string} date as 2019, 2019-07 or 2019-07-21 */
const startOf = (date) => Date.parse(date) / 1000;

/** @param {number} seconds */
export function isoDay(seconds) {
  return Number.isNaN(seconds) ? "" : new Date(seconds * 1000).toISOString().slice(0, 10);
}

/** @param {string} date */
export const firstDay = (date) => isoDay(startOf(date));

/** @param {string} date */
export const dayBefore = (date) => isoDay(startOf(date) - DAY);

/**
 * The filter for one year, month or day.
 * @param {string} after
 */
export function period(after) {
  const [year, months, days] = after.split("-").map(Number);
  const end = days ? [year, months - 1, days + 1] : months ? [year, months, 1] : [year + 1, 0, 1];
  return { after, before: isoDay(Date.UTC(end[0], end[1], end[2]) / 1000).slice(0, after.length) };
}

/**
 * @param {string} after
 * @param {string} before
 */
export function describeDates(after, before) {
  const [first, last] = [startOf(after), startOf(before) - DAY];
  if ((after && Number.isNaN(first)) || (before && Number.isNaN(last)))
    return `${after} – ${before}`;
  if (!after) return `Until ${day(last)}`;
  if (!before) return `From ${day(first)}`;
  if (period(after).before !== before) return `${day(first)} – ${day(last)}`;
  return [after, month(first), day(first)][after.split("-").length - 1];
}
