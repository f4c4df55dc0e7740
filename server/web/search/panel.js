// The panel that holds one tool at a time. It covers no results, so they can be seen to change.

import { onAddress } from "../lib/address.js";
import { iconButton } from "../lib/controls.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { colorTool } from "./colors.js";
import { optionsTool } from "./options.js";
import { partTool } from "./part.js";
import { sketchTool } from "./sketch.js";

/**
 * @typedef {object} Tool
 * @property {HTMLElement} element
 * @property {() => boolean | void} update follows the address; false if the tool has lost its use
 */

/** @type {Record<string, [title: string, make: (...clue: string[]) => Tool]>} */
const TOOLS = {
  color: ["Search by colours", colorTool],
  sketch: ["Search by a sketch", sketchTool],
  options: ["Search options", optionsTool],
  part: ["Search for a part", partTool],
};

export const panel = h("aside", { class: "panel", hidden: true, tabIndex: -1 });

/** @type {Map<string, HTMLElement>} */
const buttons = new Map();
/** @type {{name: string, tool: Tool} | undefined} */
let open;

function showWhichIsOpen() {
  panel.hidden = !open;
  for (const [name, button] of buttons)
    button.setAttribute("aria-expanded", String(name === open?.name));
}

function closePanel() {
  if (open && panel.contains(document.activeElement)) buttons.get(open.name)?.focus();
  open = undefined;
  fill(panel);
  showWhichIsOpen();
}

/**
 * @param {string} name
 * @param {string[]} clue the parameter and its value, for a tool that edits one of several
 */
export function openPanel(name, ...clue) {
  const [title, make] = TOOLS[name];
  open = { name, tool: make(...clue) };
  const heading = h(
    "header",
    {},
    h("h2", {}, title),
    iconButton("close", "Close the panel", closePanel),
  );
  fill(panel, heading, open.tool.element).setAttribute("aria-label", title);
  open.tool.update();
  showWhichIsOpen();
  panel.focus();
}

/** @param {"color" | "sketch" | "options"} name */
export function toolButton(name) {
  const toggle = () => (open?.name === name ? closePanel() : openPanel(name));
  const button = iconButton(name, TOOLS[name][0], toggle);
  buttons.set(name, button);
  showWhichIsOpen();
  return button;
}

onKeys(panel, { Escape: closePanel });
onAddress(() => open?.tool.update() === false && closePanel());
