// Two files of a group in one place, to flip between, with what differs.

import { onAddress } from "../lib/address.js";
import { getItem, getMatches } from "../lib/api.js";
import { iconButton, press, segments } from "../lib/controls.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { baseName, bytes, capital, folderName, moment, pixels } from "../lib/format.js";
import { fitted, framed } from "../lib/picture.js";
import { fitAffine, toTransform } from "./align.js";

const MOVED = /cropped|rotated|bordered|similar/;

/** @type {Record<string, (file: Copy, item: Item) => string>} */
const FACTS = {
  Name: (file) => baseName(file.name),
  Folder: (file) => folderName(file.name),
  Pixels: pixels,
  Size: (file) => bytes(file.bytes),
  Format: (_, item) => item.format.toUpperCase(),
  Taken: (_, item) => (item.dated ? moment(item.date) : "Not recorded"),
  Camera: (_, item) => item.camera ?? "Not recorded",
  Tags: (_, item) => item.tags.map(({ name }) => name).join(", ") || "None",
};

export const comparison = h("dialog", {
  class: "comparison full",
  "aria-label": "Compare two files",
  tabIndex: -1,
});

/** @type {{flip: () => void, step: (by: number) => void} | undefined} */
let controls;

/** @param {Copy} file */
export function relationOf({ relation, via }) {
  return capital(relation) + (via ? `, against ${baseName(via)}` : "");
}

/** @param {Copy[]} files */
async function factTable(files) {
  const items = await Promise.all(files.map(({ item }) => getItem(item)));
  const rows = Object.entries(FACTS).map(([name, read]) => {
    const values = files.map((file, n) => read(file, items[n]));
    const differ = values[0] !== values[1];
    const cells = differ
      ? values.map((value) => h("td", {}, h("mark", {}, value)))
      : [h("td", { colSpan: 2 }, values[0])];
    return h("tr", {}, h("th", { scope: "row" }, name), ...cells);
  });
  const heads = ["Keep", "Copy"].map((name) => h("th", { scope: "col" }, name));
  return h("table", {}, h("tr", {}, h("td"), ...heads), ...rows);
}

/**
 * The copy lies over the one to keep, on the part of it that it shows if that can be found.
 * @param {Copy} keep
 * @param {Copy} copy
 */
async function layers(keep, copy) {
  const [under, over] = [keep, copy].map((file) => framed(file.item, file, baseName(file.name)));
  const moved = Boolean(copy.via) || MOVED.test(copy.relation);
  const map = moved ? fitAffine(await getMatches(keep.item, copy.item)) : new DOMMatrix();
  if (map && !moved && copy.relation.includes("mirrored")) map.translateSelf(1, 0).scaleSelf(-1, 1);
  over.classList.add(map ? "aligned" : "apart");
  if (map) over.style.transform = toTransform(map, keep.width / keep.height);
  const frame = h("div", { class: "frame layers", "data-show": "Keep" }, under, over);
  frame.style.cssText = under.style.cssText;
  return { frame, isAligned: Boolean(map) };
}

/**
 * @param {Group} group
 * @param {number} index of the file to set against the first
 */
export async function compare(group, index) {
  const [keep, copy] = [group.files[0], group.files[index]];
  const [table, { frame, isAligned }] = await Promise.all([
    factTable([keep, copy]),
    layers(keep, copy),
  ]);
  const names = ["Keep", "Copy", ...(isAligned ? ["Difference"] : [])];
  const show = (/** @type {string} */ name) => {
    frame.dataset.show = name;
    for (const button of views.children) press(button, button.textContent === name);
  };
  const views = segments("Show", names, show);
  const count = group.files.length - 1;
  const flip = () => show(frame.dataset.show === "Keep" ? "Copy" : "Keep");
  const step = (/** @type {number} */ by) =>
    count > 1 && compare(group, 1 + ((index - 1 + by + count) % count));
  controls = { flip, step };
  frame.onclick = flip;

  const steps =
    count > 1
      ? [
          iconButton("previous", "Previous copy", () => step(-1)),
          iconButton("next", "Next copy", () => step(1)),
        ]
      : [];
  const title = h("h2", {}, relationOf(copy), count > 1 && h("small", {}, ` ${index} of ${count}`));
  const caption = h(
    "p",
    { class: "caption" },
    "Click or press Space to flip.",
    isAligned && " In Difference, black is the same.",
  );
  const exhibit = h(
    "div",
    { class: "exhibit" },
    h("div", { class: "row" }, views),
    fitted(frame),
    caption,
  );
  fill(
    comparison,
    h(
      "header",
      {},
      iconButton("back", "Close", () => comparison.close()),
      title,
      ...steps,
    ),
    h("div", { class: "scene" }, exhibit),
    h(
      "aside",
      { class: "details" },
      h(
        "section",
        {},
        h("h3", {}, "Which to keep"),
        h("p", {}, `Keep ${baseName(keep.name)}: ${group.why}.`),
      ),
      table,
    ),
  );
  if (!comparison.open) comparison.showModal();
  comparison.focus();
}

onKeys(comparison, {
  " ": ({ target }) => target === comparison && controls?.flip(),
  ArrowLeft: () => controls?.step(-1),
  ArrowRight: () => controls?.step(1),
});
onAddress(() => comparison.close());
