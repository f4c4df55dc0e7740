// What the index holds and what the indexer is doing, kept current by polling.

import { call } from "./api.js";
import { complaint } from "./format.js";
import { restAfter } from "./pace.js";

const BUSY_POLL = 1000;
const IDLE_POLL = 4000;

export const library = {
  /** @type {Info | undefined} */
  info: undefined,
  /** @type {Category[]} */
  categories: [],
  /** @type {[kind: string, items: number][]} those that the index has, besides images */
  kinds: [],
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

/** @param {Info} info */
async function countKinds(info) {
  const kinds = info.choices.kinds.map(({ name }) => name).filter((kind) => kind !== "image");
  const pages = await Promise.all(kinds.map((kind) => call("photos", { kind, limit: 1 })));
  return kinds.map((kind, n) => [kind, pages[n].total]).filter(([, items]) => items);
}

async function fetchNews() {
  /** @type {Indexing} */
  const indexing = await call("indexing");
  const { revision, running } = library.indexing;
  if (indexing.revision !== revision || indexing.running !== running) {
    const [info, { categories }] = await Promise.all([call("info"), call("categories")]);
    Object.assign(library, { info, categories, kinds: await countKinds(info) });
  }
  Object.assign(library, { indexing, trouble: "" });
}

/** Asks for news now, and from then on while the page is in view. */
export async function followLibrary() {
  const summary = () => JSON.stringify([library.indexing, library.trouble]);
  const [before, start] = [summary(), performance.now()];
  await fetchNews().catch((error) => (library.trouble = complaint(error)));
  if (summary() !== before) listeners.forEach((listener) => listener());
  clearTimeout(timer);
  const interval = library.indexing.running ? BUSY_POLL : IDLE_POLL;
  if (!document.hidden) timer = setTimeout(followLibrary, Math.max(interval, restAfter(start)));
}

export async function rescan() {
  await call("indexing", {}, { method: "POST" });
  await followLibrary();
}

document.addEventListener("visibilitychange", followLibrary);
