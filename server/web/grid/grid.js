// A grid of any length. Only the rows near the view have elements.

import { hrefOfQuery } from "../lib/address.js";
import { h, onKeys, place } from "../lib/dom.js";
import { month } from "../lib/format.js";
import { addExamples } from "../search/clues.js";
import { isoDay, period } from "../search/dates.js";
import { bisect, boxesOf, layOut } from "./layout.js";
import { makeTile } from "./tile.js";

/** @typedef {import("./layout.js").Row} Row */
/** @typedef {{element: HTMLElement, remove: () => void}} Piece */

/** Pixels above and below the view that are kept ready. */
const MARGIN = 600;

/** @param {number} date */
function makeHeading(date) {
  const href = hrefOfQuery(period(isoDay(date).slice(0, 7)));
  const element = h("h2", { class: "month" }, h("a", { href, tabIndex: -1 }, month(date)));
  return { element, remove: () => element.remove() };
}

export class Grid {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Row[]} */
  rows = [];
  byMonth = false;
  /** The entry that has the keyboard, or would get it. */
  current = 0;
  /** @type {Map<number, ReturnType<typeof makeTile>>} by item */
  tiles = new Map();
  /** @type {Map<Row, Piece>} */
  headings = new Map();
  width = 0;

  /** @param {() => void} onDraw */
  constructor(onDraw) {
    this.onDraw = onDraw;
    this.sheet = h("div", { class: "sheet", role: "list", "aria-label": "Pictures" });
    this.element = h(
      "div",
      { class: "grid", tabIndex: -1, onscroll: () => this.draw() },
      this.sheet,
    );
    new ResizeObserver(() => this.fit()).observe(this.element);
    this.sheet.addEventListener("focusin", ({ target }) => {
      const tile = target instanceof Element && target.closest(".tile");
      if (tile) this.current = Number(tile.ariaPosInSet) - 1;
      this.draw();
    });
    onKeys(this.sheet, {
      ArrowLeft: () => this.focus(this.current - 1),
      ArrowRight: () => this.focus(this.current + 1),
      ArrowUp: () => this.focus(this.neighbour(-1)),
      ArrowDown: () => this.focus(this.neighbour(1)),
      PageUp: () => this.focus(this.neighbour(-this.element.clientHeight)),
      PageDown: () => this.focus(this.neighbour(this.element.clientHeight)),
      Home: () => this.focus(0),
      End: () => this.focus(this.entries.length - 1),
      m: () => addExamples("like", this.entries[this.current].item),
      l: () => !this.byMonth && addExamples("unlike", this.entries[this.current].item),
    });
  }

  /** @param {number} y the first row that reaches below this */
  rowAt(y) {
    const { rows } = this;
    return Math.min(
      rows.length - 1,
      bisect(rows.length, (n) => rows[n].top + rows[n].height > y),
    );
  }

  /** @param {number} index of an entry */
  rowOf(index) {
    return bisect(this.rows.length, (n) => this.rows[n].end > index);
  }

  /** Where the view is, in terms that outlast a new layout. */
  get bookmark() {
    const { scrollTop } = this.element;
    const row = scrollTop ? this.rows[this.rowAt(scrollTop)] : undefined;
    if (!row) return undefined;
    const { item, date } = this.entries[row.first];
    return { item, date, offset: scrollTop - this.rows[this.rowOf(row.first)].top };
  }

  /**
   * @param {Entry[]} entries
   * @param {boolean} byMonth
   * @param {Grid["bookmark"]} bookmark
   */
  show(entries, byMonth, bookmark) {
    const hadFocus = this.sheet.contains(document.activeElement);
    const focused = this.entries[this.current]?.item;
    Object.assign(this, { entries, byMonth, width: this.sheet.clientWidth });
    this.rows = this.width ? layOut(entries, this.width, byMonth) : [];
    const last = this.rows.at(-1);
    this.sheet.style.height = `${last ? last.top + last.height : 0}px`;
    const marked = this.rows[this.rowOf(this.indexOf(bookmark?.item))];
    this.element.scrollTop = bookmark && marked ? marked.top + bookmark.offset : 0;
    this.current = bookmark || hadFocus ? Math.max(0, this.indexOf(focused)) : 0;
    this.draw();
    if (hadFocus && !this.sheet.contains(document.activeElement)) this.focus(this.current);
  }

  /** @param {number | undefined} item */
  indexOf(item) {
    return this.entries.findIndex((entry) => entry.item === item);
  }

  fit() {
    const width = this.sheet.clientWidth;
    if (width && width !== this.width) this.show(this.entries, this.byMonth, this.bookmark);
    else this.draw();
  }

  /** The rows near the view, and the one with the keyboard wherever it is. */
  wantedRows() {
    const { scrollTop, clientHeight } = this.element;
    const [first, last] = [scrollTop - MARGIN, scrollTop + clientHeight + MARGIN].map((y) =>
      this.rowAt(y),
    );
    const near = this.rows.slice(first, last + 1);
    const held = this.rows[this.rowOf(this.current)];
    if (!held || near.includes(held)) return near;
    if (this.sheet.contains(document.activeElement))
      return [...near, held].sort((a, b) => a.top - b.top);
    this.current = this.rows[this.rowAt(scrollTop)].first;
    return near;
  }

  /**
   * @param {Row} row
   * @returns {Piece[]}
   */
  piecesOf(row) {
    if (row.first === row.end) {
      const heading = this.headings.get(row) ?? makeHeading(this.entries[row.first].date);
      this.headings.set(row, heading);
      heading.element.style.top = `${row.top}px`;
      return [heading];
    }
    return boxesOf(this.entries, row).map((box, n) => {
      const index = row.first + n;
      const entry = this.entries[index];
      const tile = this.tiles.get(entry.item) ?? makeTile(entry.item);
      this.tiles.set(entry.item, tile);
      tile.update(entry, index === this.current);
      tile.element.ariaPosInSet = String(index + 1);
      tile.element.ariaSetSize = String(this.entries.length);
      place(tile.element, box, "px");
      return tile;
    });
  }

  draw() {
    const wanted = new Set(this.wantedRows().flatMap((row) => this.piecesOf(row)));
    for (const pieces of /** @type {Map<unknown, Piece>[]} */ ([this.tiles, this.headings]))
      for (const [key, piece] of pieces) {
        if (wanted.has(piece)) continue;
        piece.remove();
        pieces.delete(key);
      }
    // Screen readers go by the order of the elements.
    let next = this.sheet.firstElementChild;
    for (const { element } of wanted) {
      if (element === next) next = element.nextElementSibling;
      else this.sheet.insertBefore(element, next);
    }
    this.onDraw();
  }

  /** @param {number} distance the entry straight below the current one by this, or by a row */
  neighbour(distance) {
    const from = this.rowOf(this.current);
    const { x, y, width } = boxesOf(this.entries, this.rows[from])[
      this.current - this.rows[from].first
    ];
    const step = Math.sign(distance);
    let to = Math.abs(distance) > 1 ? this.rowAt(y + distance) : from + step;
    if (this.rows[to] && this.rows[to].first === this.rows[to].end) to += to ? step : 1;
    const row = this.rows[to];
    if (!row) return this.current;
    const boxes = boxesOf(this.entries, row);
    return row.first + bisect(boxes.length - 1, (n) => boxes[n + 1].x > x + width / 2);
  }

  /** @param {number} index of the entry to bring into view, if there is one */
  reveal(index) {
    const row = this.rows[this.rowOf(index)];
    if (!this.entries[index] || !row) return;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = index
      ? Math.min(row.top, Math.max(scrollTop, row.top + row.height - clientHeight))
      : 0;
    this.current = index;
    this.draw();
  }

  /** @param {number} index of the entry to give the keyboard, if there is one */
  focus(index) {
    this.reveal(index);
    this.tiles.get(this.entries[index]?.item)?.link.focus({ preventScroll: true });
  }
}
