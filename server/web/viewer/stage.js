// Shows or plays one item of any kind.

import { urlOf } from "../lib/api.js";
import { button, icon } from "../lib/controls.js";
import { fill, h, place } from "../lib/dom.js";
import { fitted, framed, toFractions } from "../lib/picture.js";
import { boxPicker } from "../search/box.js";
import { addExamples, exampleOfPart } from "../search/clues.js";
import { player } from "./player.js";

const AWAY = "Its drive is away. This is the preview that the index keeps.";
const CHANGED = "The file has moved or changed. This is the preview that the index keeps.";

/**
 * @param {HTMLElement} caption
 * @param {string} text
 */
function warn(caption, text) {
  fill(caption, icon("warning"), text).setAttribute("role", "status");
}

/**
 * Marks where a result holds the example.
 * @param {HTMLElement} frame
 * @param {Entry | undefined} entry
 */
export function markFound(frame, entry) {
  if (!entry?.box) return;
  const [x, y, width, height] = entry.box;
  place(
    frame.appendChild(h("div", { class: "found" })),
    toFractions({ x, y, width, height }, entry),
    "%",
  );
}

/**
 * @param {Item} item
 * @param {Entry | undefined} entry
 * @returns {{element: HTMLElement, pickPart?: () => void}}
 */
export function makeStage(item, entry) {
  const isAway = item.files.every(({ offline }) => offline);
  const caption = h("p", { class: "caption" });
  /** @param {HTMLElement} content */
  const around = (content) => h("div", { class: "exhibit" }, fitted(content), caption);
  if (item.kind === "video" || item.kind === "sound") {
    const onFailure = (/** @type {string} */ reason) => warn(caption, isAway ? AWAY : reason);
    return { element: around(player(item, entry?.seconds ?? 0, caption, onFailure)) };
  }
  if (item.kind === "mesh")
    return { element: around(h("img", { src: urlOf(item.item, "thumbnail"), alt: "The model" })) };

  const alt = item.labels.find(({ source }) => /caption|alt|title/.test(source))?.text ?? "";
  const frame = framed(item.item, item, alt, () => warn(caption, isAway ? AWAY : CHANGED));
  markFound(frame, entry);
  const search = (/** @type {Box} */ part) =>
    addExamples("like", exampleOfPart(item.item, item, part));
  const picker = boxPicker(frame, search, true);
  fill(caption, h("span", { class: "for-mouse" }, "Drag a box to search for a part"));
  function pickPart() {
    fill(
      caption,
      "Drag another box, or move this one with the arrows.",
      button("Search", picker.choose, "search"),
    );
    picker.start();
  }
  return { element: around(frame), pickPart };
}
