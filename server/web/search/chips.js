// The query's clues and filters, each as a chip that can be taken away.

import { CLUES, OPTIONS, address, go, hrefOfQuery, onAddress } from "../lib/address.js";
import { urlOf } from "../lib/api.js";
import { icon, iconButton } from "../lib/controls.js";
import { h, place, refill } from "../lib/dom.js";
import { toFractions } from "../lib/picture.js";
import { allBut, readExample, sizeOf } from "./clues.js";
import { readColors } from "./colors.js";
import { describeDates } from "./dates.js";
import { swatch } from "./palette.js";
import { openPanel } from "./panel.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{label: string, face: Child[], edit?: () => unknown}} Look */

/** @type {Record<string, import("../lib/controls.js").Icon>} */
const FILTER_ICONS = {
  category: "tag",
  in: "folder",
  kind: "image",
  camera: "camera",
  rating: "spark",
};

export const chips = h("ul", { class: "chips", "aria-label": "Clues and filters" });

/** @param {string} clue an example, of which only the box shows if it has one */
function miniature(clue) {
  const { id, box } = readExample(clue);
  const image = h("img", { src: urlOf(id, "thumbnail"), alt: "", onerror: () => image.remove() });
  const crop = (/** @type {Size | null} */ size) => {
    if (!box || !size) return;
    const side = Math.min(box.width, box.height);
    const [x, y] = [box.x + (box.width - side) / 2, box.y + (box.height - side) / 2];
    const whole = { x: -x, y: -y, width: size.width, height: size.height };
    place(image, toFractions(whole, { width: side, height: side }), "%");
  };
  if (box) sizeOf(id).then(crop);
  return h("span", { class: "miniature" }, image);
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {Look}
 */
function lookOfClue(name, value) {
  if (name === "text") return { label: value, face: [value] };
  if (name === "color") {
    const dots = readColors(value).map(({ color }) => swatch(color));
    return { label: "Colours", face: dots, edit: () => openPanel("color") };
  }
  if (name === "sketch")
    return { label: "Sketch", face: [miniature(value), "Sketch"], edit: () => openPanel("sketch") };
  const label = name === "unlike" ? "Unlike" : readExample(value).box ? "Part" : "Like";
  return { label, face: [miniature(value), label], edit: () => openPanel("part", name, value) };
}

/**
 * @param {string} kind
 * @param {Look} look
 * @param {import("../lib/address.js").Changes} removal
 */
function chip(kind, { label, face, edit }, removal) {
  const body = edit
    ? h("button", { class: "face", onclick: edit, "aria-label": `Edit: ${label}` }, ...face)
    : h("span", { class: "face", title: label }, ...face.map((part) => h("span", {}, part)));
  const remove = iconButton("close", `Remove: ${label}`, () => go(hrefOfQuery(removal)));
  return h("li", { class: `chip ${kind}` }, body, remove);
}

function* currentChips() {
  const query = address();
  for (const [name, value] of query) {
    const removal = { [name]: allBut(name, value) };
    if (CLUES.includes(name)) yield chip(name, lookOfClue(name, value), removal);
    else if (Object.hasOwn(FILTER_ICONS, name))
      yield chip("filter", { label: value, face: [icon(FILTER_ICONS[name]), value] }, removal);
    else if ([...OPTIONS, "versus"].includes(name))
      yield chip("filter", { label: `${name} ${value}`, face: [`${name}: ${value}`] }, removal);
  }
  if (query.has("after") || query.has("before")) {
    const label = describeDates(query.get("after") ?? "", query.get("before") ?? "");
    yield chip("filter", { label, face: [icon("calendar"), label] }, { after: "", before: "" });
  }
}

export function removeLastChip() {
  chips.lastElementChild?.lastElementChild?.dispatchEvent(new MouseEvent("click"));
}

onAddress(() => {
  const before = chips.childElementCount;
  refill(chips, ...currentChips());
  if (chips.childElementCount > before)
    chips.lastElementChild?.scrollIntoView({ block: "nearest" });
});
