// The date filter: a first and a last day, both included.

import { address, go, hrefOfQuery, onAddress } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { dayBefore, firstDay, period } from "../search/dates.js";

/**
 * @param {string} label
 * @param {string} name of the parameter
 * @param {(day: string) => string} write
 * @param {(parameter: string) => string} read
 */
function dayField(label, name, write, read) {
  // The bounds also keep a year that is still being typed from counting.
  const input = h("input", { type: "date", name, min: "1000-01-01", max: "9998-12-31" });
  input.onchange = () =>
    input.validity.valid && go(hrefOfQuery({ [name]: input.value && write(input.value) }));
  onAddress(() => {
    const day = read(address().get(name) ?? "");
    if (input.value !== day) input.value = day;
  });
  return h("label", {}, label, input);
}

export const dateFilter = h(
  "div",
  { class: "dates" },
  dayField("From", "after", (day) => day, firstDay),
  dayField("To", "before", (day) => period(day).before, dayBefore),
);
