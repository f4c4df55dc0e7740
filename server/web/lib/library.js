// What the index holds and what the indexer is doing, kept current by polling.

import { call } from "./api.js";
import { complaint } from "./format.js";

const BUSY_POLL = 1000;
const IDLE_POLL = 4000;

export const library = {
  /** @type {Info | undefined} */
  info: undefined,
  /** @type {Category[]} */
  categories: [],
  /** @type {Indexing} */
  indexing: { running: false, revision: -1 },
  /** Why the server gives no news, if it does not. */
  trouble: "",
};

/** @type {(() => unknown)[]} */
const listeners = [];
let timer = 0;

/** @param {() => unknown} listener called whenever anything in `library` changes */
export function onLibrary(listener) {
  listeners.push(listener);
}

/** @param {string} method */
export function hasMethod(method) {
  return Boolean(library.info?.methods.some(({ name }) => name === method));
}

async function fetchNews() {
  /** @type {Indexing} */
  const indexing = await call("indexing");
  const { revision, running } = library.indexing;
  if (indexing.revision !== revision || indexing.running !== running) {
    const [info, { categories }] = await Promise.all([call("info"), call("categories")]);
    Object.assign(library, { info, categories });
  }
  Object.assign(library, { indexing, trouble: "" });
}

/** Asks for news now, and from then on while the page is in view. */
export async function followLibrary() {
  const summary = () => JSON.stringify([library.indexing, library.trouble]);
  const before = summary();
  await fetchNews().catch((error) => (library.trouble = complaint(error)));
  if (summary() !== before) listeners.forEach((listener) => listener());
  clearTimeout(timer);
  if (!document.hidden)
    timer = setTimeout(followLibrary, library.indexing.running ? BUSY_POLL : IDLE_POLL);
}

export async function rescan() {
  await call("indexing", {}, { method: "POST" });
  await followLibrary();
}

document.addEventListener("visibilitychange", followLibrary);
