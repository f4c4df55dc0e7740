// Calls the server; ../../openapi.json describes the calls.

/** @typedef {Record<string, string | number> | string[][] | URLSearchParams} Query */

/**
 * Fails with an Error whose message is for the user.
 * @param {string} path below /api/
 * @param {Query} [query]
 * @param {RequestInit} [request]
 * @returns {Promise<any>} the answer's JSON, if it has any
 */
export async function call(path, query = {}, request = {}) {
  const search = new URLSearchParams(/** @type {string[][]} */ (query));
  const response = await fetch(`/api/${path}?${search}`, request).catch(() => {
    throw new Error("Likeness is not answering. Run “likeness serve” again");
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const answer = isJson ? await response.json() : undefined;
  if (!response.ok) throw new Error(answer?.error ?? response.statusText);
  return answer;
}

/** @param {number[]} items */
export function itemList(items) {
  return items.map((item) => ["item", String(item)]);
}

/** @param {number | string} id an item's number, or an upload's id */
export function isUpload(id) {
  return String(id).startsWith("u");
}

/**
 * @param {number | string} id
 * @param {"thumbnail" | "picture" | "file" | "stream" | "regions"} form
 * @param {number} [seconds] into a video
 */
export function urlOf(id, form, seconds) {
  const moment = seconds === undefined ? "" : `?seconds=${seconds}`;
  return `/api/${isUpload(id) ? "uploads" : "items"}/${encodeURIComponent(id)}/${form}${moment}`;
}

/**
 * @param {number | string} item
 * @returns {Promise<Item>}
 */
export function getItem(item) {
  return call(`items/${encodeURIComponent(item)}`);
}

/**
 * @param {Blob} body
 * @returns {Promise<Size & {id: string}>}
 */
export function upload(body) {
  return call("uploads", body instanceof File ? { name: body.name } : {}, { method: "POST", body });
}

/**
 * @param {number | string} like an example, perhaps with a box
 * @param {number} item
 * @returns {Promise<PointPair[]>}
 */
export async function getMatches(like, item) {
  return (await call("matches", { like, item })).points;
}
