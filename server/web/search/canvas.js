// A canvas to draw on with a pointer or the keyboard. What is not drawn on stays transparent.

import { drag, h, onKeys, place, pointIn } from "../lib/dom.js";

/** @typedef {{x: number, y: number}} Point in fractions of the canvas */
/** @typedef {{color: string, width: number, erases: boolean}} Nib its width in pixels */
/** @typedef {Nib & {points: Point[]}} Stroke */

const WIDTH = 384;
const HEIGHT = 288;
const KEY_STEP = 12;
const INSTRUCTIONS = "Canvas. Arrows move the pen, and Space lowers or lifts it";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Stroke} stroke
 */
function paint(context, { color, width, erases, points }) {
  context.globalCompositeOperation = erases ? "destination-out" : "source-over";
  Object.assign(context, {
    strokeStyle: color,
    lineWidth: width,
    lineCap: "round",
    lineJoin: "round",
  });
  context.beginPath();
  // A line of no length would leave no dot.
  context.moveTo(points[0].x * WIDTH + 0.01, points[0].y * HEIGHT);
  for (const { x, y } of points) context.lineTo(x * WIDTH, y * HEIGHT);
  context.stroke();
}

/**
 * @param {HTMLElement} pad
 * @param {(point: Point) => void} begin
 * @param {(point: Point) => void} extend
 */
function followKeys(pad, begin, extend) {
  const cursor = pad.appendChild(h("span", { class: "pen" }));
  let at = { x: 0.5, y: 0.5 };
  let down = false;
  const move = (/** @type {number} */ dx, /** @type {number} */ dy) => () => {
    const within = (/** @type {number} */ value) => Math.max(0, Math.min(1, value));
    at = { x: within(at.x + dx / WIDTH), y: within(at.y + dy / HEIGHT) };
    place(cursor, { ...at, width: 0, height: 0 }, "%");
    if (down) extend(at);
  };
  pad.onblur = () => (down = false);
  onKeys(pad, {
    ArrowLeft: move(-KEY_STEP, 0),
    ArrowRight: move(KEY_STEP, 0),
    ArrowUp: move(0, -KEY_STEP),
    ArrowDown: move(0, KEY_STEP),
    " ": () => void ((down = !down) && begin(at)),
  });
}

/**
 * @param {() => Nib} nib
 * @param {() => unknown} onDraw
 */
export function drawingPad(nib, onDraw) {
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  const element = h(
    "div",
    { class: "pad", tabIndex: 0, role: "application", "aria-label": INSTRUCTIONS },
    canvas,
  );
  /** @type {Stroke[]} */
  let strokes = [];

  /** @param {Stroke[]} next */
  function show(next) {
    strokes = next;
    context.clearRect(0, 0, WIDTH, HEIGHT);
    for (const stroke of strokes) paint(context, stroke);
  }

  /** @param {Stroke[]} next */
  function draw(next) {
    show(next);
    onDraw();
  }

  const begin = (/** @type {Point} */ point) => draw([...strokes, { ...nib(), points: [point] }]);
  const extend = (/** @type {Point} */ point) => {
    const last = strokes.at(-1);
    if (last) draw([...strokes.slice(0, -1), { ...last, points: [...last.points, point] }]);
  };
  canvas.onpointerdown = (press) => {
    if (press.button) return;
    begin(pointIn(press, canvas));
    drag(canvas, press, (move) => extend(pointIn(move, canvas)));
  };
  followKeys(element, begin, extend);

  /** @returns {Promise<Blob | null>} null if nothing shows */
  async function toPng() {
    const blank = !context.getImageData(0, 0, WIDTH, HEIGHT).data.some(Boolean);
    return blank ? null : new Promise((resolve) => canvas.toBlob(resolve));
  }

  return { element, show, draw, toPng, strokes: () => strokes };
}
