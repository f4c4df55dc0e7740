// The main view: the query's results, or those of two methods side by side.

import { CLUES, FILTERS, OPTIONS, address, isSearch, onAddress, only } from "../lib/address.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { onLibrary } from "../lib/library.js";
import { paced, restAfter, sleep } from "../lib/pace.js";
import { Column } from "./column.js";

const COMPARED = 20;

const [first, second] = [new Column(), new Column()];
const agreement = h("p", { class: "agreement", role: "status" });
export const results = h("div", { class: "results" }, first.element, second.element, agreement);

/** The column that the large view steps through. */
export let active = first;
for (const column of [first, second])
  for (const type of ["focusin", "pointerdown"])
    column.element.addEventListener(type, () => (active = column));

function describeAgreement() {
  const [ours, theirs] = [first, second].map(({ grid }) =>
    grid.entries.slice(0, COMPARED).map(({ item }) => item),
  );
  const shared = ours.filter((item) => theirs.includes(item)).length;
  return ours.length && theirs.length
    ? `${shared} of the first ${ours.length} are the same on both sides`
    : "";
}

/** @type {Promise<unknown>} settles when the columns show what the address asks for */
export let loaded = Promise.resolve();

async function show() {
  const query = only(isSearch() ? [...CLUES, ...FILTERS, ...OPTIONS] : FILTERS);
  const versus = isSearch() && address().get("versus");
  second.element.hidden = !versus;
  if (!versus) active = first;
  const other = new URLSearchParams([...query].filter(([name]) => name !== "method"));
  other.append("method", versus || "");
  await Promise.all([first.show(query), versus && second.show(other)]);
  fill(agreement, versus && describeAgreement());
}

const refresh = paced(async () => {
  // The list under the large view must stand still.
  if (results.hidden || address().has("item")) return;
  const start = performance.now();
  await Promise.all([first.refresh(), second.element.hidden || second.refresh()]);
  await sleep(restAfter(start));
}, 0);

onAddress(async () => {
  results.hidden = address().get("view") === "dupes";
  if (results.hidden) return;
  await (loaded = show());
  if (first.answer) refresh();
});
onLibrary(refresh);
onKeys(document.documentElement, { g: () => active.grid.focus(active.grid.current) });
