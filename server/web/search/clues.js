// Adds clues to the query, and reads the examples in it: ID[@X,Y,WIDTH,HEIGHT][^WEIGHT].

import { address, go, hrefOfQuery } from "../lib/address.js";
import { getItem, isUpload, upload } from "../lib/api.js";

/** @param {string} clue */
export function withoutWeight(clue) {
  return clue.replace(/\^[\d.]+$/, "");
}

/** @param {string} clue */
export function readExample(clue) {
  const [id, part] = withoutWeight(clue).split("@");
  const [x, y, width, height] = part?.split(",").map(Number) ?? [];
  return { id, box: part ? { x, y, width, height } : undefined };
}

/**
 * @param {string} name
 * @param {string} value
 * @returns the values of a parameter, but for one
 */
export function allBut(name, value) {
  return address()
    .getAll(name)
    .filter((other) => other !== value);
}

/**
 * Adds examples. Each replaces any other use of its picture.
 * @param {"like" | "unlike"} name
 * @param {(number | string)[]} examples
 */
export function addExamples(name, ...examples) {
  const clues = examples.map(String);
  const ids = clues.map((clue) => readExample(clue).id);
  const others = (/** @type {string} */ side) =>
    address()
      .getAll(side)
      .filter((clue) => !ids.includes(readExample(clue).id));
  const sides = { like: others("like"), unlike: others("unlike") };
  sides[name].push(...new Set(clues));
  return go(hrefOfQuery(sides));
}

/**
 * @param {number | string} id
 * @param {Size} size
 * @param {Box} part in fractions
 */
export function exampleOfPart(id, { width, height }, part) {
  const box = [part.x * width, part.y * height, part.width * width, part.height * height];
  return `${id}@${box.map(Math.round)}`;
}

/**
 * The server tells an upload's size only once, so the tab remembers it.
 * @param {Blob} file
 */
export async function uploadExample(file) {
  const { id, width, height } = await upload(file);
  sessionStorage.setItem(id, JSON.stringify({ width, height }));
  return id;
}

/**
 * @param {string} id
 * @returns {Promise<Size | null>} null for what is no picture, or another tab uploaded
 */
export async function sizeOf(id) {
  if (isUpload(id)) return JSON.parse(sessionStorage.getItem(id) ?? "null");
  const item = await getItem(id);
  return item.kind === "image" ? item : null;
}
