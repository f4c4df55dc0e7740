// One thumbnail of a grid, with its badges and buttons.

import { hrefWith } from "../lib/address.js";
import { call, itemList, urlOf } from "../lib/api.js";
import { icon, iconButton } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { baseName, clock, day } from "../lib/format.js";
import { paced, sleep } from "../lib/pace.js";
import { addExamples } from "../search/clues.js";

const NAMES_AT_ONCE = 500;
const NAMING_DELAY = 200;

/** @type {Map<HTMLElement, Entry>} the links of listed entries, which come without names */
const unnamed = new Map();

const fetchNames = paced(async () => {
  await sleep(NAMING_DELAY);
  const batch = [...unnamed].slice(-NAMES_AT_ONCE);
  unnamed.clear();
  if (!batch.length) return;
  const { names } = await call("names", itemList(batch.map(([, { item }]) => item)));
  batch.forEach(([link, entry], n) => label(link, Object.assign(entry, { name: names[n] })));
}, 0);

/**
 * @param {HTMLElement} link
 * @param {Entry} entry
 */
function label(link, entry) {
  link.ariaLabel = link.title = baseName(entry.name ?? "") || day(entry.date);
}

/** @param {Entry} entry */
function isByMeaningAlone({ matches }) {
  return Boolean(matches?.length && matches.every(({ source }) => source === "meaning"));
}

/**
 * @param {import("../lib/controls.js").Icon} name
 * @param {string} title
 * @param {string} [text]
 */
function badge(name, title, text) {
  return h("span", { class: "badge", title, role: "img", "aria-label": title }, icon(name), text);
}

/** @param {Entry} entry */
function* badgesOf(entry) {
  const { kind, seconds, stack, offline, points, matches } = entry;
  const time = seconds === undefined ? "" : clock(seconds);
  if (kind === "video" || kind === "sound")
    yield badge(kind, time ? `${kind}, at ${time}` : kind, time);
  if (kind === "mesh") yield badge(kind, "3D model");
  if (stack > 1) yield badge("copies", `${stack} files`, String(stack));
  if (offline) yield badge("offline", "Its drive is away");
  if (points) yield badge("why", `${points} matched points`, String(points));
  if (isByMeaningAlone(entry)) yield badge("spark", "Found by meaning alone", "by meaning");
  else if (matches?.length) {
    const words = [...new Set(matches.map((match) => match.words.toLowerCase()))].join(", ");
    yield badge("check", `Matched: ${words}`, words);
  }
}

/** @param {number} item */
export function makeTile(item) {
  const image = h("img", { alt: "", draggable: false, decoding: "async" });
  image.onload = () => image.classList.add("loaded");
  const link = h("a", {}, image);
  const badges = h("div", { class: "badges" });
  const more = iconButton(
    "more",
    "More like this",
    () => addExamples("like", item),
    "More like this",
  );
  const less = iconButton("less", "Less like this", () => addExamples("unlike", item), "Less");
  const actions = h("div", { class: "actions" }, more, less);
  const element = h(
    "div",
    { class: "tile", role: "listitem", "data-item": item },
    link,
    badges,
    actions,
  );
  /** @type {Entry | undefined} */
  let shown;

  /**
   * @param {Entry} entry
   * @param {boolean} isCurrent whether Tab stops here
   */
  function update(entry, isCurrent) {
    for (const control of [link, more, less]) control.tabIndex = isCurrent ? 0 : -1;
    if (entry === shown) return;
    shown = entry;
    const src = urlOf(item, "thumbnail", entry.seconds);
    if (image.getAttribute("src") !== src) image.src = src;
    link.href = hrefWith({ item: String(item) });
    less.hidden = entry.score === undefined;
    element.dataset.kind = entry.kind ?? "image";
    fill(badges, ...badgesOf(entry));
    label(link, entry);
    if (entry.name !== undefined) return;
    unnamed.set(link, entry);
    fetchNames().catch(() => {}); // the date stands in, and a banner tells of a silent server
  }

  function remove() {
    image.removeAttribute("src"); // ends a download, so that scrolling fast queues none
    unnamed.delete(link);
    element.remove();
  }

  return { element, link, update, remove };
}
