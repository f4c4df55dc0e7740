// The tool for how a search ranks: method, metric, re-ranker, route, and a method to set beside it.

import { address, go, hrefOfQuery } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { library } from "../lib/library.js";

/**
 * @param {string} name of the parameter
 * @param {string} label
 * @param {Choice[]} choices
 * @param {Choice} unset
 */
function menu(name, label, choices, unset) {
  const options = choices.map((choice) => new Option(choice.name, choice.name));
  const onchange = () => go(hrefOfQuery({ [name]: select.value }));
  const select = h("select", { name, onchange }, new Option(unset.name, ""), ...options);
  const summary = h("small");
  const update = () => {
    const value = address().get(name) ?? "";
    // An address may hold a fusion, such as look+gabor.
    if (![...select.options].some((option) => option.value === value))
      select.add(new Option(value));
    select.value = value;
    const choice = value ? choices.find((other) => other.name === value) : unset;
    summary.textContent = capital(choice?.summary ?? "");
  };
  return { element: h("div", { class: "field" }, h("label", {}, label, select), summary), update };
}

/** @returns {import("./panel.js").Tool} */
export function optionsTool() {
  const choices = library.info?.choices;
  const indexed = (library.info?.methods ?? []).map(
    ({ name }) => choices?.methods.find((choice) => choice.name === name) ?? { name, summary: "" },
  );
  const automatic = (/** @type {string} */ summary) => ({ name: "Automatic", summary });
  const menus = [
    menu("method", "Method", indexed, automatic("What is compared of each picture")),
    menu("versus", "Side by side with", indexed, { name: "Nothing", summary: "A second method" }),
    menu("metric", "Metric", choices?.metrics ?? [], automatic("How distance is measured")),
    menu("rerank", "Re-ranker", choices?.rerankers ?? [], automatic("A closer look at the best")),
    menu("via", "Route", choices?.routes ?? [], automatic("How the nearest are found")),
  ];
  return {
    element: h("div", { class: "tool options" }, ...menus.map(({ element }) => element)),
    update: () => menus.forEach(({ update }) => update()),
  };
}
