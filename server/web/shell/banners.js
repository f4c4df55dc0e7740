// News of the index above the results: progress, drives that are away, failures, skipped files.

import { button, icon, iconButton, progressBar } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { capital, complaint, counted } from "../lib/format.js";
import { library, onLibrary, rescan } from "../lib/library.js";

/** The server lists at most this many skipped files. */
const MOST_SKIPPED = 100;

const progress = h("div", { class: "banner", hidden: true });
const warnings = h("div", { role: "status" });
export const banners = h("div", { class: "banners" }, progress, warnings);

/** @type {Set<string>} */
const closed = new Set();
let shown = "";

/** @typedef {{sign: import("../lib/controls.js").Icon, text: string, extra?: Node}} Warning */

/** @returns {Generator<Warning>} */
function* currentWarnings() {
  const { trouble, info, indexing } = library;
  if (trouble) yield { sign: "warning", text: trouble };
  if (indexing.error)
    yield { sign: "warning", text: `Indexing stopped. ${complaint(indexing.error)}` };
  for (const { name, files } of info?.folders.filter(({ offline }) => offline) ?? []) {
    const text = `${name} is away. Its ${counted(files, "file")} can still be searched, and seen as previews.`;
    yield { sign: "offline", text, extra: button("Look again", rescan, "refresh") };
  }
  for (const { kind, files, install } of indexing.report?.passed_over ?? [])
    yield { sign: "info", text: `Install ${install} to add ${counted(files, `${kind} file`)}.` };
  const skipped = indexing.report?.skipped ?? [];
  if (skipped.length) {
    const rows = skipped.map(({ name, reason }) => h("li", {}, `${name}: ${reason}`));
    const text = `${skipped.length < MOST_SKIPPED ? "" : "At least "}${counted(skipped.length, "file")} could not be read.`;
    yield {
      sign: "warning",
      text,
      extra: h("details", {}, h("summary", {}, "Which"), h("ul", {}, ...rows)),
    };
  }
}

/** @param {Warning} warning */
function banner({ sign, text, extra }) {
  const close = iconButton("close", "Hide this message", () => {
    closed.add(text);
    showWarnings();
  });
  return h("div", { class: "banner warning" }, icon(sign), h("span", {}, text), extra, close);
}

function showWarnings() {
  const open = [...currentWarnings()].filter(({ text }) => !closed.has(text));
  const texts = open.map(({ text }) => text).join();
  if (texts !== shown) fill(warnings, ...open.map(banner));
  shown = texts;
}

function showProgress() {
  const { running, progress: state } = library.indexing;
  const { stage = "", done = 0, total = 0 } = state ?? {};
  const count = done.toLocaleString() + (total ? ` of ${total.toLocaleString()}` : "");
  const text = h(
    "span",
    {},
    `${capital(stage) || "Starting"}: ${count}. `,
    h("small", {}, "You can search meanwhile."),
  );
  fill(progress, icon("refresh"), text, progressBar(state)).hidden =
    !running || Boolean(library.trouble);
}

onLibrary(showProgress);
onLibrary(showWarnings);
