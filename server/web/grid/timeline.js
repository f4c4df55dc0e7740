// The years down the side of a long listing. Dragging along them scrolls there.

import { drag, fill, h, pointIn } from "../lib/dom.js";
import { month } from "../lib/format.js";

const LEAST_ENTRIES = 100;
const LABEL_HEIGHT = 22;

/** @param {import("./grid.js").Grid} grid */
export function timeline(grid) {
  const years = h("div");
  const thumb = h("div", { class: "thumb" });
  const bubble = h("div", { class: "bubble" });
  // The keyboard has the grid's own keys and the date filter.
  const element = h(
    "div",
    { class: "timeline", "aria-hidden": true, hidden: true },
    years,
    thumb,
    bubble,
  );
  const travel = () => Math.max(1, grid.element.scrollHeight - grid.element.clientHeight);
  const dateAt = (/** @type {number} */ y) => grid.entries[grid.rows[grid.rowAt(y)].first].date;
  let marked = grid.rows;

  function* yearLabels() {
    let [lastYear, lastTop] = [NaN, -Infinity];
    const [height, scale] = [element.clientHeight, 1 / travel()];
    for (const row of grid.rows.filter(({ first, end }) => first === end)) {
      const year = new Date(grid.entries[row.first].date * 1000).getUTCFullYear();
      const top = Math.min(1, row.top * scale);
      if (year !== lastYear && (top - lastTop) * height >= LABEL_HEIGHT) {
        const label = h("span", {}, String(year));
        label.style.top = `${100 * (lastTop = top)}%`;
        yield label;
      }
      lastYear = year;
    }
  }

  /** @param {PointerEvent} event */
  function point(event) {
    const y = Math.max(0, Math.min(1, pointIn(event, element).y));
    bubble.textContent = month(dateAt(y * travel()));
    bubble.style.top = `${100 * y}%`;
    return y * travel();
  }

  element.addEventListener("pointermove", point);
  element.onpointerdown = (press) => {
    const scroll = (/** @type {PointerEvent} */ event) => (grid.element.scrollTop = point(event));
    scroll(press);
    drag(element, press, scroll);
  };

  function update() {
    element.hidden = !grid.byMonth || grid.entries.length < LEAST_ENTRIES;
    if (element.hidden) return;
    if (marked !== grid.rows) fill(years, ...yearLabels());
    marked = grid.rows;
    thumb.style.top = `${(100 * grid.element.scrollTop) / travel()}%`;
  }

  return { element, update };
}
