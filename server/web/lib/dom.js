// Builds elements. A string always becomes a text node: the page never parses markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties] `class`, `role` and `a-b` become attributes
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined) continue;
    if (/^class$|^role$|-/.test(name)) element.setAttribute(name, String(value));
    else Object.assign(element, { [name]: value });
  }
  return fill(element, ...children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * Replaces what an element holds, leaving out children that are false or empty.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/**
 * As `fill`, but the keyboard stays on the control at the same place.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, ...children) {
  const controls = () => [...parent.querySelectorAll("a, button, input, select")];
  const place = controls().findIndex((control) => control === document.activeElement);
  fill(parent, ...children);
  const heir = controls()
    .slice(0, place + 1)
    .at(-1);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} element
 * @param {Box} box
 * @param {"px" | "%"} unit for "%", the box is in fractions of the parent
 */
export function place(element, box, unit) {
  const [left, top, width, height] = [box.x, box.y, box.width, box.height].map(
    (length) => (unit === "%" ? 100 * length : length) + unit,
  );
  Object.assign(element.style, { left, top, width, height });
}

/**
 * Where the pointer is, in fractions of an element.
 * @param {MouseEvent} event
 * @param {Element} element
 */
export function pointIn(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
}

/**
 * Follows the pointer from a press on `element` until it is let go.
 * @param {HTMLElement} element
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} onMove
 * @param {() => void} [onEnd]
 */
export function drag(element, press, onMove, onEnd) {
  element.setPointerCapture(press.pointerId);
  element.onpointermove = onMove;
  element.onpointerup = element.onpointercancel = () => {
    element.onpointermove = element.onpointerup = element.onpointercancel = null;
    onEnd?.();
  };
}

/**
 * Binds keys, by their `KeyboardEvent.key`. Text fields and the browser's shortcuts keep theirs.
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions return false to pass a key on
 */
export function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const inField = target instanceof Element && target.matches("input, select");
    if (inField && target !== element && key !== "Escape") return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (!actions[key] || actions[key](event) === false) return;
    event.preventDefault();
    event.stopPropagation();
  });
}
