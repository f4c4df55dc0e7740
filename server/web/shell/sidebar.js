// The side of the page: the views, the date filter, the categories, and what a model would add.

import { address, hrefOfQuery, onAddress } from "../lib/address.js";
import { KINDS, icon, iconButton } from "../lib/controls.js";
import { fill, h, onKeys, refill } from "../lib/dom.js";
import { hasMethod, library, onLibrary, rescan } from "../lib/library.js";
import { categoriesWith, categoryIcon } from "../search/suggestions.js";
import { dateFilter } from "./dates.js";

/** Others are reached by typing a part of their name. */
const MOST_CATEGORIES = 40;
const MODELS = [
  ["clip", "find a scene from a description, with no tags"],
  ["dinov2", "match by what is in a picture, not only its look"],
];

const views = h("ul");
const categories = h("ul", { class: "categories" });
const finder = h("input", {
  type: "search",
  placeholder: "Find a category",
  "aria-label": "Find a category",
});
const categorySection = h("section", {}, h("h2", {}, "Categories"), finder, categories);
const models = h("details", { class: "models" });

export const sidebar = h(
  "nav",
  { class: "sidebar", "aria-label": "Library" },
  views,
  h("section", {}, h("h2", {}, "Dates"), dateFilter),
  categorySection,
  models,
);

/** On a narrow screen the sidebar is a drawer. */
export const menuButton = iconButton("menu", "Library", () =>
  setOpen(!sidebar.classList.contains("open")),
);
menuButton.classList.add("menu");

/** @param {boolean} open */
function setOpen(open) {
  sidebar.classList.toggle("open", open);
  menuButton.ariaExpanded = String(open);
  if (open) sidebar.querySelector("a")?.focus();
}

/**
 * @param {Node} sign
 * @param {string} name
 * @param {string} href
 * @param {boolean} isCurrent
 * @param {number} [count]
 */
function link(sign, name, href, isCurrent, count) {
  const properties = {
    href,
    title: name,
    "aria-current": isCurrent,
    onclick: () => setOpen(false),
  };
  return h(
    "li",
    {},
    h("a", properties, sign, h("span", {}, name), h("small", {}, count?.toLocaleString())),
  );
}

/** @param {[kind: string, items: number]} count */
function kindLink([kind, items]) {
  const { sign, plural } = KINDS[kind];
  const isChosen = address().get("kind") === kind;
  return link(icon(sign), plural, hrefOfQuery({ kind: isChosen ? "" : kind }), isChosen, items);
}

function showLinks() {
  const chosen = address().get("category");
  const inDupes = address().get("view") === "dupes";
  refill(
    views,
    link(icon("image"), "Everything", "/", !inDupes && !chosen && !address().has("kind")),
    ...library.kinds.map(kindLink),
    link(icon("copies"), "Duplicates", "/?view=dupes", inDupes),
    h(
      "li",
      {},
      h(
        "button",
        { onclick: rescan, disabled: !library.info?.folders.length },
        icon("refresh"),
        h("span", {}, "Look for changes"),
      ),
    ),
  );
  const links = categoriesWith(finder.value)
    .slice(0, MOST_CATEGORIES)
    .map((category) => {
      const { name, items } = category;
      const href = hrefOfQuery({ category: name === chosen ? "" : name });
      return link(categoryIcon(category), name, href, name === chosen, items);
    });
  refill(categories, ...links);
  finder.hidden = library.categories.length <= MOST_CATEGORIES && !finder.value;
  categorySection.hidden = !library.categories.length;
}

function showModels() {
  const absent = MODELS.filter(([name]) => !hasMethod(name));
  const offers = absent.map(([name, gain]) =>
    h("p", {}, `To ${gain}:`, h("code", {}, `likeness index --model ${name}`)),
  );
  if (models.childElementCount !== offers.length + 1)
    fill(models, h("summary", {}, icon("spark"), "What a model would add"), ...offers);
  models.hidden = !absent.length || !library.info?.items;
}

finder.oninput = showLinks;
onAddress(showLinks);
onLibrary(showLinks);
onLibrary(showModels);
onKeys(sidebar, {
  Escape: () => {
    setOpen(false);
    menuButton.focus();
  },
});
// The drawer's backdrop is part of it.
sidebar.addEventListener("click", ({ clientX }) => clientX > sidebar.offsetWidth && setOpen(false));
setOpen(false);
