// Justified rows: each is scaled to fill the width, and ends where that leaves its height nearest
// the target. A dated listing also gets a heading for each month. One pass, with no elements.

/**
 * @typedef {object} Row the entries from `first` up to `end`; none if it is their heading
 * @property {number} first
 * @property {number} end
 * @property {number} top
 * @property {number} height
 */

const GAP = 4;
const HEADING = 48;
/** Browsers cut an element off at about this many pixels. */
const TALLEST = 16e6;

/** @param {Size} size panoramas and strips are cropped */
function shapeOf({ width, height }) {
  return Math.max(0.5, Math.min(2.5, width / height || 1));
}

/** @param {Entry} entry */
function monthOf({ date }) {
  const day = new Date(date * 1000);
  return 12 * day.getUTCFullYear() + day.getUTCMonth();
}

/**
 * The first index at which `isPast` holds, given that it holds from there on.
 * @param {number} length
 * @param {(n: number) => boolean} isPast
 */
export function bisect(length, isPast) {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {Entry[]} entries
 * @param {number} first
 * @param {number} limit
 * @param {number} width
 * @param {number} target
 */
function fillRow(entries, first, limit, width, target) {
  let height = Infinity;
  let end = first;
  for (let shapes = 0; end < limit && height > target; end++) {
    shapes += shapeOf(entries[end]);
    const next = (width - GAP * (end - first)) / shapes;
    if (target / next > height / target) return { end, height };
    height = next;
  }
  return { end, height: height > 1.2 * target ? target : height };
}

/**
 * @param {Entry[]} entries the newest first, if `byMonth`
 * @param {number} width
 * @param {boolean} byMonth
 */
export function layOut(entries, width, byMonth) {
  const roomy = Math.min(210, 76 + width / 10);
  const target = Math.min(roomy, Math.sqrt((TALLEST * width) / (2 * entries.length)));
  /** @type {Row[]} */
  const rows = [];
  let top = 0;
  for (let first = 0, limit = byMonth ? 0 : entries.length; first < entries.length; ) {
    if (first === limit) {
      const month = monthOf(entries[first]);
      limit = Math.max(
        first + 1,
        bisect(entries.length, (n) => monthOf(entries[n]) < month),
      );
      rows.push({ first, end: first, top, height: HEADING });
      top += HEADING;
    }
    const { end, height } = fillRow(entries, first, limit, width, target);
    rows.push({ first, end, top, height });
    top += Math.round(height) + GAP;
    first = end;
  }
  return rows;
}

/**
 * @param {Entry[]} entries
 * @param {Row} row
 * @returns {Box[]}
 */
export function boxesOf(entries, row) {
  let x = 0;
  return entries.slice(row.first, row.end).map((entry) => {
    const [left, right] = [x, x + row.height * shapeOf(entry)].map(Math.round);
    x += row.height * shapeOf(entry) + GAP;
    return { x: left, y: row.top, width: right - left, height: Math.round(row.height) };
  });
}
