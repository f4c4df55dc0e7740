// The large view of the item in the address, over the grid that it came from.

import { active, loaded } from "../grid/results.js";
import { address, go, hrefWith, isSearch, onAddress, returnTo } from "../lib/address.js";
import { getItem, urlOf } from "../lib/api.js";
import { emptyState, icon, iconButton, press } from "../lib/controls.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { baseName, complaint } from "../lib/format.js";
import { turns } from "../lib/pace.js";
import { addExamples } from "../search/clues.js";
import { describe } from "./details.js";
import { stopPlayers } from "./player.js";
import { makeStage } from "./stage.js";
import { explain } from "./why.js";

const SWIPE = 60;

/** @type {{item: Item, entry?: Entry, pickPart?: () => void} | undefined} */
let shown;
let explaining = false;
let index = -1;
const nextTurn = turns();

const close = () => returnTo(hrefWith({ item: "" }));
const use = (/** @type {"like" | "unlike"} */ name) => shown && addExamples(name, shown.item.item);

const title = h("h2", { id: "viewer-title" });
const stage = h("div", { class: "stage" });
const details = h("aside", { class: "details", "aria-label": "Details", hidden: innerWidth < 900 });
const download = h(
  "a",
  { class: "round", title: "Download", "aria-label": "Download", download: "" },
  icon("download"),
);
const buttons = {
  more: iconButton("more", "More like this", () => use("like"), "More like this"),
  less: iconButton("less", "Less like this", () => use("unlike"), "Less"),
  part: iconButton("box", "Search for a part", pickPart, "Part"),
  why: iconButton("why", "Why this match", toggleWhy, "Why"),
  details: iconButton("info", "Details", () => showDetails(details.hidden)),
};
const previous = iconButton("previous", "Previous", () => step(-1));
const next = iconButton("next", "Next", () => step(1));

export const viewer = h(
  "dialog",
  { class: "viewer full", "aria-labelledby": title.id, tabIndex: -1 },
  h("header", {}, iconButton("back", "Close", close), title, ...Object.values(buttons), download),
  h("div", { class: "scene" }, stage, h("nav", { "aria-label": "Neighbours" }, previous, next)),
  details,
);

/** @param {boolean} visible */
function showDetails(visible) {
  details.hidden = !visible;
  press(buttons.details, visible);
}

/** @param {number} by */
function step(by) {
  const entry = index >= 0 && active.grid.entries[index + by];
  if (!entry) return;
  index += by;
  go(hrefWith({ item: String(entry.item) }), true);
}

/** @param {HTMLElement} [element] */
function setStage(element) {
  stopPlayers(stage);
  fill(stage, element);
}

function showStage() {
  if (!shown) return;
  const { item, entry } = shown;
  const { element, pickPart } =
    explaining && entry ? { element: explain(entry), pickPart: undefined } : makeStage(item, entry);
  shown.pickPart = pickPart;
  setStage(element);
  press(buttons.why, explaining);
  buttons.part.hidden = item.kind !== "image";
}

function toggleWhy() {
  explaining = !explaining && !buttons.why.hidden;
  showStage();
}

function pickPart() {
  if (explaining) toggleWhy();
  shown?.pickPart?.();
}

/** @param {Entry} entry */
function prefetch({ item, kind = "image", offline }) {
  if (kind === "image" && !offline) h("img", { src: urlOf(item, "picture") });
}

/** @param {Item} item */
function present(item) {
  const { entries } = active.grid;
  index = active.grid.indexOf(item.item);
  shown = { item, entry: entries[index] };
  fill(title, baseName(item.name));
  download.href = urlOf(item.item, "file");
  download.hidden = item.files.every(({ offline }) => offline);
  previous.hidden = index <= 0;
  next.hidden = index < 0 || index === entries.length - 1;
  buttons.less.hidden = !isSearch();
  buttons.why.hidden = !isSearch() || index < 0;
  fill(details, ...describe(item, shown.entry));
  showStage();
  active.grid.reveal(index); // which fetches more results near the end
  if (!next.hidden) prefetch(entries[index + 1]);
}

/** @param {unknown} error */
function presentFailure(error) {
  shown = undefined;
  fill(title);
  fill(details);
  setStage(emptyState("warning", "It cannot be shown", h("p", {}, complaint(error))));
}

function leave() {
  const item = shown?.item.item;
  [shown, explaining] = [undefined, false];
  setStage();
  viewer.close();
  loaded.then(() => active.grid.focus(Math.max(0, active.grid.indexOf(item))));
}

onAddress(async () => {
  const id = address().get("item");
  const turn = nextTurn();
  if (!id) return viewer.open && leave();
  try {
    const [item] = await Promise.all([getItem(id), loaded]);
    if (!turn.aborted) present(item);
  } catch (error) {
    if (!turn.aborted) presentFailure(error);
  }
  if (turn.aborted) return;
  if (!viewer.open) viewer.showModal();
  // What had the keyboard may have gone with the last item.
  if (!document.activeElement?.matches(".scene nav :not([hidden])")) viewer.focus();
});

stage.addEventListener("pointerdown", (touch) => {
  stage.onpointerup = ({ clientX }) => {
    stage.onpointerup = null;
    const distance = touch.clientX - clientX;
    if (touch.pointerType === "touch" && Math.abs(distance) > SWIPE) step(Math.sign(distance));
  };
});

viewer.addEventListener("cancel", (event) => {
  event.preventDefault();
  close();
});

const isPlayer = (/** @type {KeyboardEvent} */ { target }) => target instanceof HTMLMediaElement;
onKeys(viewer, {
  Escape: close,
  ArrowLeft: (event) => !isPlayer(event) && step(-1),
  ArrowRight: (event) => !isPlayer(event) && step(1),
  m: () => use("like"),
  l: () => isSearch() && use("unlike"),
  b: pickPart,
  w: toggleWhy,
  i: () => showDetails(details.hidden),
  t: () => {
    showDetails(true);
    details.querySelector("input")?.focus();
  },
});
showDetails(!details.hidden);
