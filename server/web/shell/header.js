// The top of the page: the name, the search bar, and the switch between light and dark.

import { address, onAddress } from "../lib/address.js";
import { iconButton } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { bar } from "../search/bar.js";
import { help } from "./help.js";
import { menuButton } from "./sidebar.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Switching back to the system's own scheme follows the system again. */
function switchTheme() {
  const theme = root.style.colorScheme ? "" : systemIsDark.matches ? "light" : "dark";
  localStorage.setItem("theme", (root.style.colorScheme = theme));
}

root.style.colorScheme = localStorage.getItem("theme") ?? "";

onAddress(() => {
  const query = address();
  const subject = query.has("view")
    ? "Duplicates"
    : query.getAll("text").join(" ") || query.get("category");
  document.title = subject ? `${subject} – Likeness` : "Likeness";
});

export const header = h(
  "header",
  { class: "top" },
  h(
    "div",
    { class: "row" },
    menuButton,
    h("a", { class: "brand", href: "/" }, h("img", { src: "/logo.svg", alt: "" }), "Likeness"),
  ),
  bar,
  h(
    "div",
    { class: "row end" },
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("help", "Keys", () => help.showModal()),
  ),
);
