// Choosing a part of a picture: by dragging, or by moving a box with the arrow keys.

import { drag, h, onKeys, place, pointIn } from "../lib/dom.js";

const LEAST = 0.03;
const STEP = 0.02;
const INSTRUCTIONS = "Arrows move the box, Shift and arrows resize it, Enter searches";

const clamp = (/** @type {number} */ value, low = 0, high = 1) =>
  Math.max(low, Math.min(high, value));

/**
 * @param {{x: number, y: number}} a
 * @param {{x: number, y: number}} b
 */
function boxBetween(a, b) {
  const [x, y] = [clamp(Math.min(a.x, b.x)), clamp(Math.min(a.y, b.y))];
  return { x, y, width: clamp(Math.max(a.x, b.x)) - x, height: clamp(Math.max(a.y, b.y)) - y };
}

/**
 * @param {Box} box
 * @param {number} dx
 * @param {number} dy
 * @param {boolean} resize
 */
function nudged({ x, y, width, height }, dx, dy, resize) {
  return resize
    ? { x, y, width: clamp(width + dx, LEAST, 1 - x), height: clamp(height + dy, LEAST, 1 - y) }
    : { x: clamp(x + dx, 0, 1 - width), y: clamp(y + dy, 0, 1 - height), width, height };
}

/**
 * Boxes are in fractions of the frame.
 * @param {HTMLElement} frame
 * @param {(box: Box) => unknown} onChoose
 * @param {boolean} [swipes] whether a finger is left to swipe until `start` is called
 */
export function boxPicker(frame, onChoose, swipes = false) {
  const outline = h("div", { class: "box", role: "application", "aria-label": INSTRUCTIONS });
  /** @type {Box | undefined} */
  let box;

  /** @param {Box} [next] */
  function show(next) {
    box = next;
    outline.hidden = !box;
    if (box) place(outline, box, "%");
  }

  const choose = () => box && onChoose(box);

  function start() {
    show(box ?? { x: 0.3, y: 0.3, width: 0.4, height: 0.4 });
    outline.focus();
  }

  frame.onpointerdown = (press) => {
    if (press.button || (swipes && press.pointerType === "touch" && !box)) return;
    const [before, corner] = [box, pointIn(press, frame)];
    const finish = () =>
      box && box !== before && Math.min(box.width, box.height) >= LEAST
        ? onChoose(box)
        : show(before);
    press.stopPropagation();
    drag(frame, press, (move) => show(boxBetween(corner, pointIn(move, frame))), finish);
  };

  const arrow =
    (/** @type {number} */ dx, /** @type {number} */ dy) => (/** @type {KeyboardEvent} */ event) =>
      show(box && nudged(box, dx, dy, event.shiftKey));
  onKeys(outline, {
    ArrowLeft: arrow(-STEP, 0),
    ArrowRight: arrow(STEP, 0),
    ArrowUp: arrow(0, -STEP),
    ArrowDown: arrow(0, STEP),
    Enter: choose,
  });

  Object.assign(outline, { tabIndex: 0, hidden: true });
  frame.classList.add("pickable");
  frame.append(outline);
  return { show, start, choose };
}
