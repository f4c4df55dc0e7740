// Why a result matches: the example beside it, with the points they share or the regions of each.

import { active } from "../grid/results.js";
import { address } from "../lib/address.js";
import { getMatches, urlOf } from "../lib/api.js";
import { segments } from "../lib/controls.js";
import { fill, h, svg } from "../lib/dom.js";
import { complaint, counted } from "../lib/format.js";
import { turns } from "../lib/pace.js";
import { fitted } from "../lib/picture.js";
import { readExample, withoutWeight } from "../search/clues.js";
import { readColors } from "../search/colors.js";
import { swatch } from "../search/palette.js";
import { matchedWords } from "./details.js";
import { markFound } from "./stage.js";

const MOST_LINES = 60;

/**
 * @param {number | string} id
 * @param {"thumbnail" | "regions"} form
 * @param {string} alt
 * @param {number} [seconds]
 */
function side(id, form, alt, seconds) {
  const image = h("img", { src: urlOf(id, form, seconds), alt });
  const frame = h("div", { class: "frame" }, image);
  image.onload = () =>
    frame.style.setProperty("--shape", String(image.naturalWidth / image.naturalHeight));
  return frame;
}

/**
 * Joins the points of two frames, wherever the layout puts them.
 * @param {HTMLElement} pair
 * @param {HTMLElement[]} frames
 * @param {PointPair[]} points
 */
function join(pair, frames, points) {
  const overlay = pair.appendChild(svg("svg", { class: "lines", "aria-hidden": "true" }));
  const some = points.filter((_, n) => n % Math.ceil(points.length / MOST_LINES) === 0);
  /** @type {ResizeObserver} */
  const observer = new ResizeObserver(() => {
    if (!overlay.isConnected) return observer.disconnect();
    const [origin, a, b] = [pair, ...frames].map((element) => element.getBoundingClientRect());
    const at = (/** @type {DOMRect} */ { x, y, width, height }, /** @type {number[]} */ [u, v]) => [
      x - origin.x + u * width,
      y - origin.y + v * height,
    ];
    const lines = some.map((point) => {
      const ends = [at(a, point), at(b, point.slice(2))];
      const dots = ends.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 }));
      return svg(
        "g",
        { color: `hsl(${300 * point[1]} 95% 62%)` },
        svg("path", { d: `M${ends.join("L")}` }),
        ...dots,
      );
    });
    fill(overlay, ...lines);
  });
  for (const element of [pair, ...frames]) observer.observe(element);
}

/** @param {Entry} entry */
function verdict(entry) {
  const figure = (/** @type {number} */ value) =>
    value.toLocaleString(undefined, { maximumSignificantDigits: 3 });
  const { distance, score = 0 } = entry;
  const measure =
    distance === undefined ? `score ${figure(score)}` : `distance ${figure(distance)}`;
  return [`Place ${active.grid.indexOf(entry.item) + 1}`, active.answer?.how, measure]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Entry} entry
 * @param {string[]} examples
 * @param {HTMLElement} pair
 * @param {HTMLElement} caption
 * @returns the controls that choose what `pair` shows
 */
function compareWithExamples(entry, examples, pair, caption) {
  const nextTurn = turns();
  let [example, regions] = [examples[0], false];

  async function show(nextExample = example, nextRegions = regions) {
    [example, regions] = [nextExample, nextRegions];
    const turn = nextTurn();
    const form = regions ? "regions" : "thumbnail";
    const frames = [
      side(readExample(example).id, form, "The example"),
      side(entry.item, form, "The result"),
    ];
    fill(pair, ...frames.map(fitted));
    fill(
      caption,
      regions
        ? "Each picture cut into regions of like colour and texture."
        : "Looking for shared points…",
    );
    if (regions) return;
    markFound(frames[1], entry);
    const text = await getMatches(example, entry.item).then((points) => {
      if (!turn.aborted) join(pair, frames, points);
      return points.length
        ? `${counted(points.length, "point")} match, so both show the same thing.`
        : "No points match: the two look alike, but no one object was found in both.";
    }, complaint);
    if (!turn.aborted) fill(caption, text);
  }

  const names = examples.map((_, n) => `Example ${n + 1}`);
  show();
  return [
    segments("Evidence", ["Points", "Regions"], (name) => show(example, name === "Regions")),
    names.length > 1 && segments("Example", names, (name) => show(examples[names.indexOf(name)])),
  ];
}

/** @param {Entry} entry beside what it was searched by, where no points can be matched */
function* cluesAndResult(entry) {
  const [picture] = [...address().getAll("like"), ...address().getAll("sketch")];
  if (picture) yield side(readExample(picture).id, "thumbnail", "The clue");
  const colors = address().getAll("color").flatMap(readColors);
  const swatches = h("div", { class: "row" }, ...colors.map(({ color }) => swatch(color)));
  const words = entry.matches?.map(matchedWords) ?? [];
  if (colors.length || words.length) yield h("div", { class: "reasons" }, swatches, ...words);
  yield side(entry.item, "thumbnail", "The result", entry.seconds);
}

/** @param {Entry} entry */
export function explain(entry) {
  const examples = address().getAll("like").map(withoutWeight);
  const pair = h("div", { class: "pair" });
  const caption = h("p", { class: "caption", role: "status" });
  const hasPoints = examples.length > 0 && entry.kind === "image";
  const controls = hasPoints ? compareWithExamples(entry, examples, pair, caption) : [];
  if (!hasPoints) fill(pair, ...[...cluesAndResult(entry)].map(fitted));
  const heading = h("div", { class: "row" }, h("strong", {}, verdict(entry)), ...controls);
  return h("div", { class: "exhibit" }, heading, pair, caption);
}
