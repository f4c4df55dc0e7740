// The address is the page's state. Its parameters are those of /api/search, and:
//   versus=METHOD   a second ranking beside the first
//   item=N          what the large view shows
//   view=dupes      the duplicates, with similar=true for other shots too

/** @typedef {Record<string, string | string[]>} Changes */

export const CLUES = ["like", "unlike", "text", "color", "sketch"];
export const FILTERS = ["category", "in", "after", "before", "kind", "camera", "rating"];
export const OPTIONS = ["method", "metric", "rerank", "via"];

/** @type {(() => unknown)[]} */
const listeners = [];
const announce = () => Promise.all(listeners.map((listener) => listener()));

/** @param {() => unknown} listener */
export function onAddress(listener) {
  listeners.push(listener);
}

export function address() {
  return new URLSearchParams(location.search);
}

/** @param {string[]} names */
export function only(names) {
  return new URLSearchParams([...address()].filter(([name]) => names.includes(name)));
}

export function isSearch() {
  return CLUES.some((name) => address().get(name));
}

/** @param {Changes} changes an empty value takes its parameter away */
export function hrefWith(changes) {
  const [old, next] = [address(), new URLSearchParams()];
  // A parameter keeps its place, and so does its chip.
  for (const name of new Set([...old.keys(), ...Object.keys(changes)])) {
    const values = Object.hasOwn(changes, name) ? [changes[name]].flat() : old.getAll(name);
    for (const value of values) if (value) next.append(name, value);
  }
  return `/?${next}`.replace(/\?$/, "");
}

/** @param {Changes} changes to the query, whose results are then in view */
export function hrefOfQuery(changes) {
  return hrefWith({ item: "", view: "", similar: "", ...changes });
}

/**
 * Resolves when the page has caught up.
 * @param {string} href
 * @param {boolean} [replace] Back skips the address that this one replaces
 */
export function go(href, replace = false) {
  if (replace) history.replaceState(history.state, "", href);
  else if (href !== hrefWith({})) history.pushState({ from: hrefWith({}) }, "", href);
  return announce();
}

/** @param {string} href reached by Back, if that is where the user came from */
export function returnTo(href) {
  if (history.state?.from === href) history.back();
  else go(href, true);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || link.pathname !== "/" || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.pathname + link.search);
}

export function followAddress() {
  addEventListener("click", followLink);
  addEventListener("popstate", announce);
  announce();
}
