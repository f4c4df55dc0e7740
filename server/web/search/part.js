// The tool that narrows an example in the query to a box.

import { address, go, hrefOfQuery } from "../lib/address.js";
import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { fitted, framed, toFractions } from "../lib/picture.js";
import { boxPicker } from "./box.js";
import { exampleOfPart, readExample, sizeOf } from "./clues.js";

/**
 * @param {string} name "like" or "unlike"
 * @param {string} clue
 * @returns {import("./panel.js").Tool}
 */
export function partTool(name, clue) {
  const { id } = readExample(clue);
  const isOurs = (/** @type {string} */ other) => readExample(other).id === id;
  const element = h("div", { class: "tool" });
  let showBox = () => {};

  /** @param {string} example */
  function use(example) {
    const clues = address()
      .getAll(name)
      .map((other) => (isOurs(other) ? example : other));
    go(hrefOfQuery({ [name]: clues }));
  }

  sizeOf(id).then((size) => {
    if (!size) {
      fill(
        element,
        h(
          "p",
          { class: "hint" },
          "Only a picture from the library, or added in this tab, has parts to choose.",
        ),
      );
      return;
    }
    const frame = framed(id, size, "The example");
    const picker = boxPicker(frame, (part) => use(exampleOfPart(id, size, part)));
    showBox = () => {
      const { box } = readExample(address().getAll(name).find(isOurs) ?? id);
      picker.show(box && toFractions(box, size));
    };
    const actions = [
      button("Place a box", picker.start, "box"),
      button("Use all of it", () => use(id)),
    ];
    const hint = h("p", { class: "hint" }, "Drag a box around what you are looking for.");
    fill(element, fitted(frame), hint, h("div", { class: "row" }, ...actions));
    showBox();
  });

  return {
    element,
    update() {
      showBox();
      return address().getAll(name).some(isOurs);
    },
  };
}
