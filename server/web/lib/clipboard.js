// Copies text, also where the page is served to another machine and so has no Clipboard API.

import { h } from "./dom.js";
import { toast } from "./toast.js";

/** @param {string} text */
function copyBySelection(text) {
  const field = h("textarea", { class: "unseen", value: text });
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (!copied) throw new Error("the browser does not let this page copy");
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else copyBySelection(text);
  toast(`Copied ${what}.`);
}
