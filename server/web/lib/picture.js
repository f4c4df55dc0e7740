// A picture as large as its place allows, in a frame of exactly its shape, for marks to be laid on.

import { isUpload, urlOf } from "./api.js";
import { h } from "./dom.js";

/**
 * The preview shows at once, and the full picture over it when that has come.
 * @param {number | string} id
 * @param {Size} size
 * @param {string} alt
 * @param {() => void} [onMissing] called if only the preview can be had
 */
export function framed(id, size, alt, onMissing) {
  const preview = h("img", { src: urlOf(id, "thumbnail"), alt, draggable: false });
  const frame = h("div", { class: "frame" }, preview);
  frame.style.setProperty("--shape", String(size.width / size.height || 1));
  if (isUpload(id)) return frame;
  const full = h("img", { src: urlOf(id, "picture"), alt, draggable: false });
  full.decode().then(
    () => preview.replaceWith(full),
    () => onMissing?.(),
  );
  return frame;
}

/** @param {HTMLElement} content which then takes as much of this element as its shape allows */
export function fitted(content) {
  return h("div", { class: "fitted" }, content);
}

/**
 * @param {Box} box in pixels
 * @param {Size} size
 */
export function toFractions(box, { width, height }) {
  return {
    x: box.x / width,
    y: box.y / height,
    width: box.width / width,
    height: box.height / height,
  };
}
