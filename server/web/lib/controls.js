// Icons, and the small controls that every part of the page uses.

import { h, svg } from "./dom.js";

const RING = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0";
const ALIKE = "M4 9.5c5-6 11 5 16-1M4 15.5c5-6 11 5 16-1";
const FRAME = "M6 4h12a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z";

/** Strokes on a square of 24. */
const ICONS = {
  back: "M20 12H4M10 6l-6 6 6 6",
  box: "M4 9V6a2 2 0 0 1 2-2h3M15 4h3a2 2 0 0 1 2 2v3M20 15v3a2 2 0 0 1-2 2h-3M9 20H6a2 2 0 0 1-2-2v-3",
  calendar: `${FRAME}M3 10h18M8 2v4M16 2v4`,
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM15 13a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  color: "M12 3c4 4.5 6.5 7.5 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 10.5 8 7.5 12 3z",
  copies:
    "M10 8h9a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-9a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2zM4 16V6a2 2 0 0 1 2-2h10",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  flip: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1-1.5 2M12 17v.01`,
  image: `${FRAME}M3 16l5-5 6 6M12 15l3-3 6 5M16 8.5v.01`,
  info: `${RING}M12 11v6M12 7.5v.01`,
  less: `${ALIKE}M16 3L8 21`,
  menu: "M4 7h16M4 12h16M4 17h16",
  mesh: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  more: ALIKE,
  next: "M9 5l7 7-7 7",
  offline: "M3 14l3-8h12l3 8v5H3zM3 14h18M4 2l16 20",
  options: "M4 8h9M17 8h3M15 5v6M4 16h3M11 16h9M9 13v6",
  previous: "M15 5l-7 7 7 7",
  refresh: "M20 12a8 8 0 1 1-2.5-5.8L20 9M20 4v5h-5",
  search: "M18 11a7 7 0 1 1-14 0 7 7 0 0 1 14 0M16 16l5 5",
  sketch: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  sound: "M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2",
  spark: "M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z",
  tag: "M4 4h8l9 9-8 8-9-9zM8.5 8.5v.01",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  video: "M7 5l12 7-12 7z",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.01",
  why: "M8 7a2 2 0 1 1-4 0 2 2 0 0 1 4 0l8 2a2 2 0 1 1 0 .01M8 18a2 2 0 1 1-4 0 2 2 0 0 1 4 0l8-1a2 2 0 1 1 0 .01",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @type {Record<string, {sign: Icon, plural: string}>} */
export const KINDS = {
  image: { sign: "image", plural: "Pictures" },
  video: { sign: "video", plural: "Videos" },
  sound: { sign: "sound", plural: "Sounds" },
  mesh: { sign: "mesh", plural: "3D models" },
};

/** @param {Icon} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {Icon} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [caption] shown where there is room
 */
export function iconButton(name, label, onclick, caption) {
  const properties = { class: "round", title: label, "aria-label": label, onclick };
  return h("button", properties, icon(name), caption && h("span", {}, caption));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Icon} [name]
 */
export function button(label, onclick, name) {
  return h("button", { class: "button", onclick }, name && icon(name), h("span", {}, label));
}

/**
 * @param {Element} control
 * @param {boolean} pressed
 */
export function press(control, pressed) {
  control.setAttribute("aria-pressed", String(pressed));
}

/**
 * Buttons of which one is down, at first the first.
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => unknown} onChoose
 */
export function segments(label, names, onChoose) {
  const buttons = names.map((name, n) => {
    const onclick = () => {
      buttons.forEach((other, m) => press(other, m === n));
      onChoose(name);
    };
    return h("button", { onclick, "aria-pressed": n === 0 }, name);
  });
  return h("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
}

/**
 * What stands in place of content that is not there.
 * @param {Icon} name
 * @param {string} title
 * @param {import("./dom.js").Child[]} advice
 */
export function emptyState(name, title, ...advice) {
  return h("div", { class: "empty" }, icon(name), h("h2", {}, title), ...advice);
}

/** @param {Progress} [progress] */
export function progressBar(progress) {
  const value = progress?.total ? progress.done / progress.total : undefined;
  return h("progress", { value, "aria-label": progress?.stage || "Working" });
}
