// The tool for searching by a drawing. It searches again and again while the pen moves.

import { address, go, hrefOfQuery } from "../lib/address.js";
import { upload } from "../lib/api.js";
import { button, segments } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { paced } from "../lib/pace.js";
import { drawingPad } from "./canvas.js";
import { withoutWeight } from "./clues.js";
import { PALETTE, palette } from "./palette.js";

/** Browsers refuse to change the address much faster. */
const INTERVAL = 200;
const PEN_WIDTH = 3;
const HINTS = {
  Lines: "Draw the outline of one thing.",
  Paint: "Paint where the colours are. What you leave blank may be anything.",
  Erase: "Rub out a part.",
};

/** @type {Map<string, import("./canvas.js").Stroke[]>} how each uploaded sketch was drawn */
const drawings = new Map();

const sketchInAddress = () => withoutWeight(address().get("sketch") ?? "");

function nibChooser() {
  let mode = "Lines";
  let color = PALETTE.get("blue") ?? "";
  const size = h("input", { type: "range", min: 8, max: 120, value: 56 });
  const sizing = h("label", { class: "row" }, "Size", size);
  const hint = h("p", { class: "hint" });
  const colors = palette((picked) => colors.mark([(color = picked)]));
  const choose = (/** @type {string} */ name) => {
    mode = name;
    hint.textContent = HINTS[/** @type {keyof HINTS} */ (name)];
    colors.element.hidden = mode !== "Paint";
    sizing.hidden = mode === "Lines";
  };
  choose(mode);
  colors.mark([color]);
  return {
    controls: [segments("Tool", Object.keys(HINTS), choose), colors.element, sizing, hint],
    nib: () =>
      mode === "Lines"
        ? { color: "black", width: PEN_WIDTH, erases: false }
        : { color, width: size.valueAsNumber, erases: mode === "Erase" },
  };
}

/** @returns {import("./panel.js").Tool} */
export function sketchTool() {
  const { controls, nib } = nibChooser();
  const pad = drawingPad(nib, paced(search, INTERVAL));
  let sent = "";

  async function search() {
    const [strokes, png] = [pad.strokes(), await pad.toPng()];
    const { id } = png ? await upload(png) : { id: "" };
    // A whole drawing is one step for Back.
    const replace = Boolean(sent) && sent === sketchInAddress();
    if (id) drawings.set(id, strokes);
    sent = id;
    await go(hrefOfQuery({ sketch: id }), replace);
  }

  const undo = button("Undo", () => pad.draw(pad.strokes().slice(0, -1)), "undo");
  const clear = button("Clear", () => pad.draw([]), "close");
  return {
    element: h(
      "div",
      { class: "tool" },
      pad.element,
      ...controls,
      h("div", { class: "row" }, undo, clear),
    ),
    update() {
      if (sketchInAddress() !== sent) pad.show(drawings.get((sent = sketchInAddress())) ?? []);
    },
  };
}
