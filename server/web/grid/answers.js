// Fetches what a query finds, and keeps the last few answers so that Back is immediate.

import { CLUES } from "../lib/address.js";
import { call } from "../lib/api.js";
import { library } from "../lib/library.js";

/**
 * @typedef {object} Answer
 * @property {Entry[]} entries
 * @property {boolean} ranked by clues; otherwise it is a listing, the newest first
 * @property {string} how the method and metric
 * @property {number} asked how many results, if a larger number may give more; otherwise 0
 * @property {number} revision of the index
 * @property {import("./grid.js").Grid["bookmark"]} [bookmark] where the user left it
 */

const FIRST_RESULTS = 100;
const KEPT = 8;

/** @type {Map<string, Answer>} the least recently used first */
const kept = new Map();

/** @param {URLSearchParams} query */
async function list(query) {
  /** @type {Photos} */
  const photos = await call("photos", query);
  const offline = new Set(photos.offline);
  const entries = photos.item.map((item, n) => ({
    item,
    width: photos.width[n],
    height: photos.height[n],
    date: photos.date[n],
    stack: photos.stack[n],
    kind: photos.kind?.[n],
    offline: offline.has(item),
  }));
  return { entries, ranked: false, how: "", asked: 0 };
}

/**
 * @param {URLSearchParams} query
 * @param {number} count
 */
async function rank(query, count) {
  const k = Math.min(count, library.info?.limits.results ?? count);
  /** @type {Results} */
  const { results, more, method, metric } = await call("search", [...query, ["k", String(k)]]);
  const how = [method, metric].filter(Boolean).join(", ");
  return { entries: results, ranked: true, how, asked: more ? k : 0 };
}

/**
 * @param {string} query
 * @param {Answer} answer
 */
function keep(query, answer) {
  kept.delete(query);
  kept.set(query, answer);
  if (kept.size > KEPT) kept.delete(kept.keys().next().value);
  return answer;
}

/**
 * @param {string} query
 * @param {number} [count] of results, in place of any answer that is kept
 * @returns {Promise<Answer>}
 */
export async function getAnswer(query, count) {
  const { revision } = library.indexing;
  const old = kept.get(query);
  if (old?.revision === revision && !count) return keep(query, old);
  const parameters = new URLSearchParams(query);

  const found = CLUES.some((name) => parameters.get(name))
    ? await rank(parameters, count ?? Math.max(FIRST_RESULTS, old?.entries.length ?? 0))
    : await list(parameters);
  return keep(query, {
    ...found,
    revision,

    bookmark: old?.bookmark,
  });
}
