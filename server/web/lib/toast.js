// Brief messages. A failure that nothing else catches becomes one.

import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { complaint } from "./format.js";

const SHOWN_FOR = 7000;

export const toasts = h("div", { class: "toasts", role: "status" });
let timer = 0;

/**
 * @param {string} text
 * @param {() => unknown} [undo]
 */
export function toast(text, undo) {
  const clear = () => fill(toasts);
  const action = undo && button("Undo", () => clear() && undo());
  // An open dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(toasts);
  fill(toasts, h("div", { class: "toast" }, h("span", {}, text), action));
  clearTimeout(timer);
  timer = setTimeout(clear, SHOWN_FOR);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(complaint(event.reason));
});
