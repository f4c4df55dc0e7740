// Examples from outside the page: files that are dropped, pasted or picked.

import { emptyState } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { bytes } from "../lib/format.js";
import { library } from "../lib/library.js";
import { addExamples, uploadExample } from "./clues.js";

const picker = h("input", { type: "file", multiple: true, hidden: true });

export const dropZone = h(
  "div",
  { class: "drop-zone", hidden: true },
  emptyState("image", "Drop to find pictures like it"),
  picker,
);

/** @param {File} file */
async function send(file) {
  const limit = library.info?.limits.upload_bytes ?? Infinity;
  if (file.size > limit) throw new Error(`“${file.name}” is over the limit of ${bytes(limit)}`);
  return uploadExample(file).catch((error) => {
    throw new Error(`cannot search by “${file.name}”: ${error.message}`);
  });
}

/** @param {Iterable<File>} chosen */
async function searchBy([...chosen]) {
  const limit = library.info?.limits.clues ?? Infinity;
  if (chosen.length > limit) throw new Error(`a search takes at most ${limit} pictures`);
  if (chosen.length) await addExamples("like", ...(await Promise.all(chosen.map(send))));
}

export function pickPicture() {
  picker.click();
}

picker.onchange = () => {
  searchBy(picker.files ?? []);
  picker.value = "";
};

addEventListener("paste", (event) => {
  const files = /** @type {ClipboardEvent} */ (event).clipboardData?.files;
  if (!files?.length) return;
  event.preventDefault();
  searchBy(files);
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  dropZone.hidden = false;
});

addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) dropZone.hidden = true;
});

addEventListener("drop", (event) => {
  dropZone.hidden = true;
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  searchBy(event.dataTransfer.files);
});
